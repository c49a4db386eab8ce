"""Opening a file of entries, and refusing one that can't be read at all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, tzinfo
from itertools import islice
from pathlib import Path
from stat import S_ISREG

from core.errors import OutcomeError
from core.exchange.entries.building import EntryBuilder, date_cells
from core.exchange.entries.columns import AS_NAMED, Chosen, Layout, check_chosen
from core.exchange.entries.dates import settle_day_first
from core.exchange.entries.formats import SQLITE_SIGNATURE, csv_rows, json_rows, sqlite_rows
from core.exchange.entries.rows import BadRow, Footer, ImportedEntry, Row
from core.secrets import mask

MAX_FILE_BYTES = 250_000_000
MAX_BAD_ROWS = 1000
_CSV_SUFFIXES = (".csv", ".tsv", ".txt")
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


def read_entries(
    path: Path,
    *,
    zone: tzinfo,
    day_first: bool | None = None,
    encoding: str = "utf-8-sig",
    layout: Layout = AS_NAMED,
) -> Iterator[ImportedEntry | BadRow | Footer]:
    """Each row of a CSV, JSON or SQLite file, in order, as an entry or the reason it is none.

    The file is streamed more than once: to settle the order of day and month, and to raise
    OutcomeError for a file that can't be used before anything from it has been yielded.
    """
    with _refusing(path, encoding):
        _check_size(path)
        is_sqlite, chosen = _is_sqlite(path), layout.columns

        def rows() -> Iterator[Row | BadRow | Footer]:
            return sqlite_rows(path, chosen) if is_sqlite else _text_rows(path, encoding, chosen)

        def built() -> Iterator[ImportedEntry | BadRow | Footer]:
            builder = EntryBuilder(UTC if is_sqlite else zone, order, layout)
            return (builder.build(row) if isinstance(row, Row) else row for row in rows())

        settled = settle_day_first(_dates(rows(), chosen))
        order = settled if day_first is None else day_first
        _check_few_are_bad(row for row in built() if isinstance(row, BadRow))
        yield from built()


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


def _check_few_are_bad(bad_rows: Iterable[BadRow]) -> None:
    first = list(islice(bad_rows, MAX_BAD_ROWS + 1))
    if len(first) > MAX_BAD_ROWS:
        raise OutcomeError(
            f"more than {MAX_BAD_ROWS:,} rows can't be read, the first on line {first[0].line}:"
            f" {mask(first[0].cause)}"
        )


def _is_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(SQLITE_SIGNATURE)) == SQLITE_SIGNATURE


def _text_rows(path: Path, encoding: str, chosen: Chosen) -> Iterator[Row | BadRow | Footer]:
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


def _dates(rows: Iterable[object], chosen: Chosen) -> Iterator[str]:
    """Every date in the file."""
    columns: dict[str, None] = {}  # A JSON object may leave out some.
    for row in rows:
        if isinstance(row, Row):
            columns |= dict.fromkeys(row.cells if chosen else ())
            yield from date_cells(row, chosen)
    if columns:
        check_chosen(columns, chosen)
