"""Keeping a text's record when part of its folder stops counting as text.

Earlier releases took in all of a folder, and a new line in a .gitignore has the same effect on
fingerprints taken before it. The snapshot tells what the text would be called now.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa

from core.errors import OutcomeError
from core.files import real_path
from core.home import Home
from core.skills import catalog, texts
from core.skills.model import REGISTRY, Checkout, Kind
from core.snapshots import archive
from core.snapshots.bundle import Bundle, read_bundle
from core.store.tables import artifacts, revisions, tallies

_INHERITED = ("seen", "first_seen", "parent", "minor", "announced", "is_past")


def examine(db: sa.Connection, home: Home, folders: Mapping[int, Path | None]) -> None:
    """Restate, once, each snapshot of these artifacts that this machine can reach."""
    query = (
        sa.select(
            revisions.c.artifact_id, revisions.c.fingerprint, revisions.c.snapshot.is_not(None)
        )
        .join(artifacts)
        .where(artifacts.c.id.in_(folders), artifacts.c.kind.in_((Kind.SKILL, Kind.PLUGIN)))
        .where(revisions.c.paths.is_(None))
        .order_by(revisions.c.id)
    )
    for artifact_id, fingerprint, is_shared in db.execute(query).all():
        if is_shared or archive.is_kept(home, fingerprint):
            restate(db, home, artifact_id, fingerprint, folders[artifact_id])


def restate(
    db: sa.Connection, home: Home, artifact_id: int, fingerprint: str, folder: Path | None
) -> None:
    """If the snapshot holds more than would be text in `folder`, it becomes a name of the rest."""
    stored = text = None
    # A damaged snapshot is refused when someone asks for it. Without git, secret files still go.
    with suppress(OutcomeError):
        if stored := texts.snapshot_of(db, home, artifact_id, fingerprint):
            text = stored.without_secret_files()
            text = stored.text_in(folder and real_path(folder))
    _note_paths(db, artifact_id, fingerprint, text)
    if not (stored and text) or text.fingerprint == fingerprint:
        return
    _unshare(db, artifact_id, fingerprint, stored.files.keys() - text.files.keys())
    row = db.execute(
        sa.select(*revisions.c[(*_INHERITED, "same_as")]).filter_by(
            artifact_id=artifact_id, fingerprint=fingerprint
        )
    ).one()
    archive.keep(home, text)
    name = text.fingerprint
    if not texts.is_known(db, artifact_id, name):
        texts.insert(db, artifact_id, text.hashes, paths=sorted(text.files), **row._asdict())
    texts.share(db, home, artifact_id, name)
    known = texts.by_name(texts.of_artifact(db, artifact_id))
    if row.same_as is None and known[name] != known[fingerprint]:
        texts.equate(db, artifact_id, fingerprint, known[name].hashes)


def recognise_imported(db: sa.Connection, checkout: Checkout) -> None:
    """Attach imported signals that name a skill by all that its folder holds.

    They come with no snapshot, so here alone such a folder is read whole. Nothing of it is kept.
    """
    for artifact in catalog.in_scopes(db, [checkout.scope_id]):
        known = texts.by_name(texts.of_artifact(db, artifact.id))
        stamps = db.scalars(sa.select(tallies.c.fingerprint).filter_by(artifact_id=artifact.id))
        strangers = set(stamps.all()) - {"", *known}
        if not strangers or artifact.kind is not Kind.SKILL or artifact.checkout_id != checkout.id:
            continue
        for folder, text in artifact.placement.copies.items():
            with suppress(OutcomeError, OSError):
                path, in_registry = Path(checkout.root, folder), folder.startswith(REGISTRY)
                whole = read_bundle(path, in_registry=in_registry, whole=True).hashes
                if strangers & set(whole.names):
                    texts.insert(db, artifact.id, whole, same_as=text, announced=True, paths=[])
                    strangers -= set(whole.names)


def _note_paths(db: sa.Connection, artifact_id: int, fingerprint: str, text: Bundle | None) -> None:
    this = revisions.update().filter_by(artifact_id=artifact_id, fingerprint=fingerprint)
    db.execute(this.values(paths=sorted(text.files) if text else []))


def _unshare(db: sa.Connection, artifact_id: int, fingerprint: str, paths: set[str]) -> None:
    """What is no longer text, such as a file that git now ignores, leaves the ledger's snapshot."""
    identity = {"artifact_id": artifact_id, "fingerprint": fingerprint}
    with suppress(OutcomeError):
        if shared := db.scalar(sa.select(revisions.c.snapshot).filter_by(**identity)):
            rest = archive.pack(archive.unpack(shared, fingerprint).withholding(paths))
            db.execute(revisions.update().filter_by(**identity).values(snapshot=rest))
