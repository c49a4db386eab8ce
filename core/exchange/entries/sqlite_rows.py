"""Rows of a reality-feedback database, in its `entries` or its `outcomes` schema."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from core.errors import OutcomeError
from core.exchange.entries.columns import Chosen, can_hold_entries, check_chosen
from core.exchange.entries.rows import MAX_ROW_CHARS, ROW_TOO_LONG, BadRow, Row

SQLITE_SIGNATURE = b"SQLite format 3\0"


def sqlite_rows(path: Path, chosen: Chosen = ()) -> Iterator[Row | BadRow]:
    try:
        # Not `immutable`, which would miss the rows that are still in the write-ahead log.
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            cursor = database.execute(f"SELECT * FROM {_table(database)}")
            database.text_factory = bytes  # Or one damaged cell would end the whole read.
            names = tuple(column[0] for column in cursor.description)
            check_chosen(names, chosen)
            if not can_hold_entries(names, chosen):
                raise OutcomeError("its table needs timestamp and summary columns")
            for position, values in enumerate(cursor, 1):
                cells = [_decoded(value) for value in values]
                if sum(len(cell) for cell in cells if isinstance(cell, str)) > MAX_ROW_CHARS:
                    yield BadRow(position, ROW_TOO_LONG)
                else:
                    yield Row(position, dict(zip(names, cells, strict=True)))
    except sqlite3.Error as error:
        raise OutcomeError(
            f"SQLite says: {error}; import an intact copy from a folder that you can write to"
        ) from error


def _table(database: sqlite3.Connection) -> str:
    listing = database.execute("SELECT lower(name) FROM sqlite_master WHERE type = 'table'")
    tables = {name for (name,) in listing}
    for table in ("entries", "outcomes"):
        if table in tables:
            return table
    raise OutcomeError("it has no table named entries or outcomes; export its rows as CSV")


def _decoded(value: object) -> object:
    return value.decode(errors="backslashreplace").strip() if isinstance(value, bytes) else value
