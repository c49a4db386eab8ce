"""Removing from old snapshots what is no longer stored: secret files, and a skill's records."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.errors import OutcomeError
from core.files import locked
from core.home import Home
from core.skills import aliases, catalog
from core.skills.publish import publish_known
from core.snapshots import archive
from core.store import schema
from core.store.tables import artifacts, revisions


class Exposure(NamedTuple):
    """One old snapshot that held secret files."""

    artifact_id: int
    name: str
    fingerprint: str
    files: tuple[str, ...]
    in_ledger: bool  # Otherwise it was only on this machine.


def find(app: App) -> list[Exposure]:
    with app.ledger.read() as db:
        return list(_exposures(db, app.home))


def scrub(app: App) -> list[Exposure]:
    """Each such text keeps its signals, and a snapshot of all that is still text.

    Everyone's snapshots are cleared, and the viewer's own are returned.
    """
    for copy in schema.copies(app.ledger.file) if app.ledger.file else ():
        _scrub_copy(copy)
    if not (found := find(app)):
        return []
    publish_known(app)
    with locked(app.home.lock_file("skills")):
        with app.ledger.write() as db:
            for exposure in found:
                _replace(db, app.home, exposure)
            own = catalog.with_ids(db, [exposure.artifact_id for exposure in found], app.viewer)
        for exposure in found:
            archive.discard(app.home, exposure.fingerprint)
    app.ledger.wipe([revisions.name])
    return [exposure for exposure in found if exposure.artifact_id in {one.id for one in own}]


def withhold_records(app: App) -> None:
    """Only from the ledger. A machine's own may hold rows that a rollback once took away."""
    stored = sa.select(*revisions.c["snapshot", "fingerprint"])
    with app.ledger.write() as db:
        ids = db.scalars(sa.select(revisions.c.id).where(revisions.c.snapshot.is_not(None))).all()
        has_changed = False
        for one in ids:
            with suppress(OutcomeError):  # A damaged one is refused when someone asks for it.
                bundle = archive.unpack(*db.execute(stored.filter_by(id=one)).one())
                if (text := bundle.withholding()).contents != bundle.contents:
                    this = revisions.update().filter_by(id=one)
                    db.execute(this.values(snapshot=archive.pack(text)))
                    has_changed = True
    if has_changed:
        app.ledger.wipe([revisions.name])


def _exposures(db: sa.Connection, home: Home) -> Iterator[Exposure]:
    """A snapshot that was examined, and found to be a text of its own, holds nothing else."""
    suspects = (
        sa.select(
            revisions.c.id, revisions.c.artifact_id, revisions.c.fingerprint, artifacts.c.name
        )
        .join(artifacts)
        .where(revisions.c.same_as.is_not(None) | revisions.c.paths.is_(None))
        .order_by(artifacts.c.name, revisions.c.id)
    )
    for row in db.execute(suspects).all():
        shared = db.scalar(sa.select(revisions.c.snapshot).filter_by(id=row.id))
        if files := archive.secret_files(shared or archive.local(home, row.fingerprint) or b""):
            yield Exposure(row.artifact_id, row.name, row.fingerprint, tuple(files), bool(shared))


def _replace(db: sa.Connection, home: Home, exposure: Exposure) -> None:
    of_artifact = revisions.update().filter_by(artifact_id=exposure.artifact_id)
    aliases.restate(db, home, exposure.artifact_id, exposure.fingerprint, None)
    db.execute(of_artifact.filter_by(fingerprint=exposure.fingerprint).values(snapshot=None))
    # The machine with the folder knows what git ignores there, so it is asked to look again.
    db.execute(of_artifact.where(revisions.c.snapshot.is_not(None)).values(paths=None))


def _scrub_copy(file: Path) -> None:
    """The copy of the ledger that an upgrade made beside it."""
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        db.create_function("is_exposed", 1, lambda data: bool(archive.secret_files(data or b"")))
        if db.execute("UPDATE revisions SET snapshot = NULL WHERE is_exposed(snapshot)").rowcount:
            db.execute("VACUUM")
