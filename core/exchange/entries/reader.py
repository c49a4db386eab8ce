"""Opening a file of entries, and refusing one that can't be read at all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, tzinfo
from pathlib import Path
from stat import S_ISREG

from core.errors import OutcomeError
from core.exchange.entries.building import EntryBuilder, date_cells
from core.exchange.entries.columns import Chosen, check_chosen
from core.exchange.entries.csv_rows import csv_rows
from core.exchange.entries.dates import settle_day_first
from core.exchange.entries.json_rows import json_rows
from core.exchange.entries.layout import AS_NAMED, Layout
from core.exchange.entries.rows import MAX_FILE_BYTES, BadRow, Row
from core.exchange.entries.sqlite_rows import SQLITE_SIGNATURE, sqlite_rows
from core.intake.model import ImportedEntry

MAX_MALFORMED_ROWS = 1000
_CSV_SUFFIXES = (".csv", ".tsv", ".txt")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


def read_entries(
    path: Path,
    *,
    zone: tzinfo,
    day_first: bool | None = None,
    encoding: str = "utf-8-sig",
    layout: Layout = AS_NAMED,
) -> Iterator[ImportedEntry | BadRow]:
    """Each row of a CSV, JSON or SQLite file, in order, as an entry or the reason it is none.

    The file is streamed twice. The first pass settles the order of day and month, and raises
    OutcomeError for a file that can't be read before anything from it has been yielded.
    """
    with _refusing(path, encoding):
        _check_size(path)
        is_sqlite, chosen = _is_sqlite(path), layout.columns

        def rows() -> Iterator[Row | BadRow]:
            return sqlite_rows(path, chosen) if is_sqlite else _text_rows(path, encoding, chosen)

        settled = settle_day_first(_dates(rows(), chosen))
        builder = EntryBuilder(
            UTC if is_sqlite else zone, settled if day_first is None else day_first, layout
        )
        for row in rows():
            yield builder.build(row) if isinstance(row, Row) else row


@contextmanager
def _refusing(path: Path, encoding: str) -> Iterator[None]:
    try:
        yield
    except OutcomeError as error:
        raise OutcomeError(f"Can't import {path}: {error}.") from error
    except OSError as error:
        raise OutcomeError(f"Can't import {path}: {error.strerror}; check the path.") from error
    except UnicodeError as error:
        raise OutcomeError(
            f"Can't import {path}: it is not {encoding.removesuffix('-sig')} text; save it as "
            "UTF-8, or pass --encoding NAME (such as cp1252 or utf-16)."
        ) from error


def _check_size(path: Path) -> None:
    status = path.stat()
    if not S_ISREG(status.st_mode):
        raise OutcomeError("it is not a regular file; save the entries to one")
    if status.st_size == 0:
        raise OutcomeError("it is empty; export it again")
    if status.st_size > MAX_FILE_BYTES:
        raise OutcomeError(f"it is larger than {MAX_FILE_BYTES // 1_000_000} MB; split it")


def _is_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(SQLITE_SIGNATURE)) == SQLITE_SIGNATURE


def _text_rows(path: Path, encoding: str, chosen: Chosen) -> Iterator[Row | BadRow]:
    suffix = path.suffix.lower()
    if suffix not in _CSV_SUFFIXES + _JSON_SUFFIXES:
        suffixes = ", ".join(_CSV_SUFFIXES + _JSON_SUFFIXES)
        raise OutcomeError(f"it is not a SQLite database; save it as one of {suffixes}")
    is_csv = suffix in _CSV_SUFFIXES
    try:
        file = path.open(encoding=encoding, newline="" if is_csv else None)
    except LookupError as error:
        raise OutcomeError(
            f"{encoding!r} is not a text encoding; give --encoding a name such as cp1252"
        ) from error
    with file:
        yield from csv_rows(file, chosen) if is_csv else json_rows(file)


def _dates(rows: Iterable[Row | BadRow], chosen: Chosen) -> Iterator[str]:
    """Every date in the file. Finding the row after a malformed one is slow, hence the limit."""
    malformed: list[BadRow] = []
    columns: dict[str, None] = {}  # A JSON object may leave out some.
    for row in rows:
        if isinstance(row, Row):
            columns |= dict.fromkeys(row.cells if chosen else ())
            yield from date_cells(row, chosen)
            continue
        malformed.append(row)
        if len(malformed) > MAX_MALFORMED_ROWS:
            raise OutcomeError(
                f"more than {MAX_MALFORMED_ROWS:,} rows are malformed, the first on "
                f"line {malformed[0].line}: {malformed[0].cause}"
            )
    if columns:
        check_chosen(columns, chosen)
