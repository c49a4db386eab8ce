"""Whole-ledger copies. A backup is itself a SQLite ledger, whichever database it came from."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from core.errors import OutcomeError
from core.store import tables
from core.store.ledger import Ledger, database_url

_ROWS_AT_ONCE = 500


def back_up(ledger: Ledger, file: Path) -> dict[str, int]:
    """Write a consistent copy without stopping writers. Returns the rows of each table."""
    if file.exists():
        raise OutcomeError(f"{file} exists already. Choose another name.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".backup-") as scratch:
        draft = Path(scratch) / file.name
        with _opened(draft) as copy, ledger.read() as source, copy.write() as target:
            if not ledger.file:
                source.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            rows = _copy_tables(source, target)
        draft.rename(file)
    return rows


def restore(ledger: Ledger, file: Path) -> dict[str, int]:
    """Replace all that the ledger holds, in one transaction."""
    _require_backup(file)
    with tempfile.TemporaryDirectory() as scratch:
        # An older backup is migrated on a copy, so that the file stays as it was.
        working = Path(scratch) / "ledger.sqlite"
        for suffix in ("", "-wal"):
            if (part := Path(f"{file}{suffix}")).exists():
                shutil.copyfile(part, f"{working}{suffix}")
        with _opened(working) as backup, backup.read() as source, ledger.write() as target:
            for table in reversed(tables.metadata.sorted_tables):
                target.execute(table.delete())
            rows = _copy_tables(source, target)
            if not ledger.file:
                _resume_numbering(target)
    return rows


def holds_history(ledger: Ledger) -> bool:
    with ledger.read() as db:
        kept = (tables.entries, tables.signals, tables.decisions, tables.runs)
        return any(db.scalar(sa.select(table.c.id).limit(1)) for table in kept)


def _opened(file: Path) -> closing[Ledger]:
    return closing(Ledger.open(database_url(None, file)))


def _require_backup(file: Path) -> None:
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as db:
            db.execute("SELECT version_num FROM alembic_version")
            [verdict] = db.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        raise OutcomeError(f"{file} is not a backup of a ledger: {error}.") from error
    if verdict != "ok":
        raise OutcomeError(f"{file} is damaged. Restore another backup.")


def _copy_tables(source: sa.Connection, target: sa.Connection) -> dict[str, int]:
    copied = dict.fromkeys(tables.metadata.tables, 0)
    for table in tables.metadata.sorted_tables:
        at_once = 1 if table is tables.revisions else _ROWS_AT_ONCE  # Snapshots can be large.
        rows = source.execute(table.select(), execution_options={"yield_per": at_once})
        for batch in rows.mappings().partitions(at_once):
            target.execute(table.insert(), [dict(row) for row in batch])
            copied[table.name] += len(batch)
    return copied


def _resume_numbering(db: sa.Connection) -> None:
    for table in tables.metadata.sorted_tables:
        if "id" in table.c:
            sequence = sa.func.pg_get_serial_sequence(table.name, "id")
            following = sa.func.coalesce(sa.func.max(table.c.id), 0) + 1
            db.execute(sa.select(sa.func.setval(sequence, following, False)))
