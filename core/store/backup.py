"""Whole-ledger copies. A backup is itself a SQLite ledger, whichever database it came from."""

import json
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa

from core.errors import OutcomeError
from core.files import locked, write_atomically
from core.home import Home
from core.store import tables
from core.store.damage import find_damage
from core.store.engines import copy_sqlite
from core.store.ledger import Ledger, database_url

RowCounts = dict[str, int]  # By table.

_ROWS_AT_ONCE = 500


def write(source: sa.Connection, file: Path) -> RowCounts:
    """The file appears whole or not at all."""
    if file.exists():
        raise OutcomeError(f"{file} exists already. Choose another name.")
    if damage := find_damage(source):
        raise OutcomeError(f"The ledger is damaged: {damage}. Run: outcome doctor")
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".backup-") as scratch:
        draft = Path(scratch).absolute() / "ledger.sqlite"
        with _opened(draft) as copy, copy.write() as target:
            rows = _copy_tables(source, target)
        with closing(sqlite3.connect(draft)) as db:
            db.execute("PRAGMA journal_mode = DELETE")  # One file, readable from a read-only disk.
        draft.rename(file)
    return rows


def remember(home: Home, file: Path) -> None:
    """So that `forget` can name the backups that still hold a person's words."""
    with locked(home.lock_file("backups")):
        if file.parent != home.backups:
            files = dict.fromkeys((*_elsewhere(home), str(file)))
            write_atomically(_list_of(home), json.dumps(list(files)).encode())


def known(home: Home) -> list[Path]:
    """The backups that this machine has made, and that are still in their places."""
    elsewhere = map(Path, filter(os.path.exists, _elsewhere(home)))
    return [*sorted(home.backups.glob("*.sqlite")), *elsewhere]


@contextmanager
def reading(file: Path) -> Iterator[sa.Connection]:
    """An older backup is migrated on a copy, so that the file stays as it was."""
    with tempfile.TemporaryDirectory() as scratch:
        working = Path(scratch) / "ledger.sqlite"
        _copy_if_ledger(file, working)
        with _opened(working) as backup, backup.read() as db:
            if damage := find_damage(db):
                raise OutcomeError(f"{file} is damaged: {damage}. Restore another backup.")
            yield db


def replace_all(target: sa.Connection, source: sa.Connection) -> RowCounts:
    for table in reversed(tables.metadata.sorted_tables):
        target.execute(table.delete())
    rows = _copy_tables(source, target)
    if target.dialect.name == "postgresql":
        _resume_numbering(target)
    return rows


def holds_history(db: sa.Connection) -> bool:
    kept = (tables.entries, tables.signals, tables.decisions, tables.runs, tables.revisions)
    return any(db.scalar(sa.select(table.c.id).limit(1)) for table in kept)


def _elsewhere(home: Home) -> list[str]:
    return list(json.loads(_list_of(home).read_bytes())) if _list_of(home).exists() else []


def _list_of(home: Home) -> Path:
    return home.path / "backups-elsewhere.json"


def _opened(file: Path) -> closing[Ledger]:
    return closing(Ledger.open(database_url(None, file)))


def _copy_if_ledger(file: Path, copy: Path) -> None:
    try:
        copy_sqlite(file, copy)
        with closing(sqlite3.connect(copy)) as db:
            db.execute("SELECT version_num FROM alembic_version, tallies")
    except sqlite3.Error as error:
        raise OutcomeError(f"{file} is not a whole backup of a ledger: {error}.") from error


def _copy_tables(source: sa.Connection, target: sa.Connection) -> RowCounts:
    copied = dict.fromkeys(tables.metadata.tables, 0)
    for table in tables.metadata.sorted_tables:
        holds_files = any(isinstance(column.type, sa.LargeBinary) for column in table.c)
        at_once = 1 if holds_files else _ROWS_AT_ONCE
        query = table.select().order_by(*table.primary_key)
        with source.execute(query, execution_options={"yield_per": at_once}) as rows:
            for batch in rows.mappings().partitions(at_once):
                target.execute(table.insert(), [dict(row) for row in batch])
                copied[table.name] += len(batch)
    return copied


def _resume_numbering(db: sa.Connection) -> None:
    """Only ever forwards, as a rollback does not undo `setval`."""
    for table in tables.metadata.sorted_tables:
        if "id" in table.c:
            sequence = sa.func.pg_get_serial_sequence(table.name, "id")
            last = sa.select(sa.func.max(table.c.id)).scalar_subquery()
            following = sa.func.greatest(last + 1, sa.func.nextval(sequence))
            db.execute(sa.select(sa.func.setval(sequence, following, False)))
