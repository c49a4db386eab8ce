"""Backing up and restoring: where the files go, and that a restore never loses history."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from core import team
from core.app import App
from core.errors import OutcomeError
from core.forgetting import traces
from core.forgetting.erasing import staying_forgotten
from core.store import backup, state
from core.store.backup import RowCounts
from core.upgrade import moving, repairs


@dataclass(frozen=True)
class Saved:
    file: Path
    rows: RowCounts


@dataclass(frozen=True)
class Restored:
    rows: RowCounts
    replaced: Path | None  # The backup of the history that the ledger held, if it held any.
    succeeds: str | None  # The name of the machine whose place this one has taken.


def save(app: App, path: Path | None = None) -> Saved:
    """`path` is the file to write, or a folder to write a dated file into."""
    file = path if path and not path.is_dir() else _dated(app, path or app.home.backups, "ledger")
    with app.ledger.snapshot() as db:
        team.check_keeps_ledger(db, app.ledger, app.viewer)
        saved = Saved(file.absolute(), backup.write(db, file))
    backup.remember(app.home, saved.file)
    return saved


def restore(app: App, file: Path, *, replace: bool = False) -> Restored:
    """One transaction, so a tap that comes meanwhile is in the old history or on top of the new."""
    with backup.reading(file) as source, app.ledger.write() as db:
        replaced = None
        if backup.holds_history(db):
            team.check_keeps_ledger(db, app.ledger, app.viewer)
            if not replace:
                raise OutcomeError(
                    "The ledger is not empty. Add --replace to back it up and then replace it."
                )
            replaced = _dated(app, app.home.backups, "before-restore")
            backup.write(db, replaced)
        with team.keeping_access(db):
            with staying_forgotten(db, app.now()):
                rows = backup.replace_all(db, source)
            old_home = moving.succeed(db, app)
        # From now on the bot trusts only the buttons that this ledger has drawn.
        state.put(db, state.Name.RESTORED_AT, app.now().isoformat())
    traces.wipe(app.ledger)
    repairs.repair_again(app)
    return Restored(rows, replaced, old_home.machine_name if old_home else None)


def _dated(app: App, folder: Path, prefix: str) -> Path:
    stem = f"{prefix}-{app.now():%Y%m%dT%H%M%SZ}"
    files = (folder / (f"{stem}-{n}.sqlite" if n else f"{stem}.sqlite") for n in count())
    return next(file for file in files if not file.exists())
