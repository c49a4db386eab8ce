"""Keeping a text's record when part of its folder stops counting as text.

Earlier releases took in all of a folder, and a new line in a .gitignore has the same effect on
fingerprints taken before it. The snapshot tells what the text would be called now.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from core.artifacts import snapshots, texts
from core.artifacts.bundle import Bundle
from core.artifacts.model import Kind
from core.errors import OutcomeError
from core.home import Home
from core.store.tables import artifacts, revisions

_INHERITED = ("seen", "first_seen", "parent", "minor", "announced")


def examine(db: sa.Connection, home: Home, folders: Mapping[int, Path | None]) -> None:
    """Restate, once, each snapshot of these artifacts that this machine can reach."""
    query = (
        sa.select(
            revisions.c.artifact_id, revisions.c.fingerprint, revisions.c.snapshot.is_not(None)
        )
        .join(artifacts)
        .where(artifacts.c.id.in_(folders), artifacts.c.kind != Kind.CARD)
        .where(revisions.c.paths.is_(None))
        .order_by(revisions.c.id)
    )
    for artifact_id, fingerprint, is_shared in db.execute(query).all():
        if is_shared or snapshots.is_kept(home, fingerprint):
            restate(db, home, artifact_id, fingerprint, folders[artifact_id])


def restate(
    db: sa.Connection, home: Home, artifact_id: int, fingerprint: str, folder: Path | None
) -> None:
    """If the snapshot holds more than would be text in `folder`, it becomes a name of the rest."""
    stored = None
    with suppress(OutcomeError):  # A damaged snapshot is refused when someone asks for it.
        stored = texts.snapshot_of(db, home, artifact_id, fingerprint)
    text = stored and stored.text_in(folder)
    _note_paths(db, artifact_id, fingerprint, text)
    if not text or text.revision.fingerprint == fingerprint:
        return
    row = db.execute(
        sa.select(*revisions.c[(*_INHERITED, "same_as")]).filter_by(
            artifact_id=artifact_id, fingerprint=fingerprint
        )
    ).one()
    snapshots.keep(home, text)
    name = text.revision.fingerprint
    if not texts.is_known(db, artifact_id, name):
        texts.insert(db, artifact_id, text.revision, **row._asdict())
        _note_paths(db, artifact_id, name, text)
    texts.share(db, home, artifact_id, name)
    known = texts.by_name(texts.of_artifact(db, artifact_id))
    if row.same_as is None and known[name] != known[fingerprint]:
        texts.equate(db, artifact_id, fingerprint, known[name].revision)


def _note_paths(db: sa.Connection, artifact_id: int, fingerprint: str, text: Bundle | None) -> None:
    this = revisions.update().filter_by(artifact_id=artifact_id, fingerprint=fingerprint)
    db.execute(this.values(paths=sorted(text.files) if text else []))
