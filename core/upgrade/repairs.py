"""What a machine puts right once, when it first runs this release. Each part can run twice."""

import json
import os
import shutil
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import sqlalchemy as sa

from core.app import App
from core.errors import OutcomeError
from core.files import locked, write_atomically
from core.home import Home
from core.projects import registry
from core.review import teaching
from core.skills import aliases, catalog, scopes, texts
from core.skills.model import Artifact, Kind
from core.skills.publish import publish_known
from core.store import tables
from core.store.tables import artifacts, checkouts, revisions
from core.upgrade import scrubbing
from core.upgrade.scrubbing import Exposure

_STAGING = ".outcome-staging"  # Where the first release built a whole folder before swapping it in.
_WORTH_A_WORD = timedelta(days=30)


def repair_once(app: App) -> None:
    """Ever after, it costs one look at the disk. If it fails, the next command tries again."""
    if not _record(app.home).exists() and app.home.is_writable:
        # The command may be the very one that finds or mends what is wrong.
        with locked(app.home.lock_file("upgrade")), suppress(OutcomeError):
            if not _record(app.home).exists():
                _repair(app)


def repair_again(app: App) -> None:
    """For a ledger that an old backup has just filled."""
    _record(app.home).unlink(missing_ok=True)
    repair_once(app)


def _repair(app: App) -> None:
    with locked(app.home.lock_file("skills")):
        for root in (app.home.user, *registry.roots(app.home)):
            _finish_swaps(root)
    registry.respell_remotes(app.home)
    removed = scrubbing.scrub(app)
    scrubbing.withhold_records(app)
    _reunite_plugins(app)
    teaching.train_again_if_outdated(app)
    record = {"at": app.now().isoformat(), "scrubbed": removed}
    write_atomically(_record(app.home), json.dumps(record).encode())


def lately_scrubbed(app: App) -> list[Exposure]:
    """Earlier backups still hold these secret files, and others may have read them."""
    if not (file := _record(app.home)).exists():
        return []
    record = json.loads(file.read_bytes())
    is_recent = app.now() - datetime.fromisoformat(record["at"]) < _WORTH_A_WORD
    return [Exposure(*exposure) for exposure in record["scrubbed"]] if is_recent else []


def _record(home: Home) -> Path:
    return home.path / "repaired.json"


def _finish_swaps(root: Path) -> None:
    """A swap of whole folders that was cut off may have left a skill standing aside."""
    with suppress(OSError):  # Such as a project that is gone, or is read-only now.
        for area in [area for area in root.glob(f".*/skills/{_STAGING}") if not area.is_symlink()]:
            for aside in area.glob("*.old"):
                if not os.path.lexists(place := area.parent / aside.stem):
                    aside.rename(place)
            shutil.rmtree(area)


def _reunite_plugins(app: App) -> None:
    """The first release took a skill for a plugin's if it was in a category or behind a link."""
    with app.ledger.read() as db:
        if not _doubtful_plugins(db, app.home):
            return
    publish_known(app)
    with app.ledger.write() as db:
        here = sa.select(checkouts.c.scope_id).filter_by(machine_id=app.home.machine_id)
        for plugin in _doubtful_plugins(db, app.home):
            aliases.examine(db, app.home, {plugin.id: None})
            names = texts.by_name(texts.of_artifact(db, plugin.id))
            twins = (
                sa.select(artifacts.c.id)
                .join(revisions)
                .where(artifacts.c.scope_id.in_(here), artifacts.c.kind == Kind.SKILL)
                .where(revisions.c.fingerprint.in_(names))
            )
            if twin := db.scalar(twins.order_by(artifacts.c.id).limit(1)):
                scopes.merge_artifact(db, plugin.id, twin)


def _doubtful_plugins(db: sa.Connection, home: Home) -> list[Artifact]:
    """Only that release left a text without a date."""
    own = sa.select(tables.scopes.c.id).filter_by(machine_id=home.machine_id)
    return [
        artifact
        for artifact in catalog.in_scopes(db, db.scalars(own).all())
        if artifact.kind is Kind.PLUGIN and ":" not in artifact.name
        if not any(text.first_seen for text in texts.of_artifact(db, artifact.id))
    ]
