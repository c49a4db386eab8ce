"""Getting any text back as files, whatever has happened to its skill since."""

import os
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.errors import OutcomeError
from core.files import locked, real_path
from core.skills import catalog, texts
from core.skills.model import Artifact
from core.snapshots import archive, rewriting
from core.snapshots.fingerprint import short
from core.store.tables import revisions


class Stored(NamedTuple):
    """A snapshot that this machine can reach."""

    fingerprint: str
    first_seen: datetime | None
    files: int
    same_as: str | None  # The text that it counts as, if it holds more than that one.


def stored(app: App, artifact: Artifact) -> list[Stored]:
    """Oldest first."""
    columns = revisions.c["fingerprint", "first_seen", "paths", "same_as"]
    query = sa.select(*columns, revisions.c.snapshot.is_not(None).label("shared"))
    with app.ledger.read() as db:
        catalog.get(db, artifact.id, app.viewer)
        rows = db.execute(query.filter_by(artifact_id=artifact.id).order_by(revisions.c.id)).all()
    return [
        Stored(row.fingerprint, row.first_seen, len(row.paths or ()), row.same_as)
        for row in rows
        if row.shared or archive.is_kept(app.home, row.fingerprint)
    ]


def save(app: App, artifact: Artifact, prefix: str, folder: Path) -> list[str]:
    """Write the snapshot whose fingerprint starts so into a new folder, and name its files."""
    known = [snapshot.fingerprint for snapshot in stored(app, artifact)]
    matching = [fingerprint for fingerprint in known if fingerprint.startswith(prefix.lower())]
    if len(matching) != 1:
        problem = "more than one snapshot" if matching else "no snapshot"
        choices = ", ".join(map(short, known[-20:])) or "none"
        raise OutcomeError(f"{artifact.name} has {problem} {prefix[:70]!r}. It has: {choices}.")
    if os.path.lexists(folder):
        raise OutcomeError(f"{folder} exists already. Name a new folder.")
    with app.ledger.read() as db:
        bundle = texts.snapshot_of(db, app.home, artifact.id, matching[0])
    if bundle is None:
        raise OutcomeError(f"The snapshot of text {short(matching[0])} has just been removed.")
    text = bundle.without_withheld()
    with locked(app.home.lock_file("skills")):
        rewriting.carry_out(app.home, [rewriting.creation(real_path(folder), text)])
    return sorted(text.files)
