"""Rows of a CSV, JSON or SQLite file. Broken syntax refuses the file, and names its line."""

import csv
import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

from core.errors import OutcomeError
from core.exchange.entries.columns import (
    Chosen,
    can_hold_entries,
    check_chosen,
    fold,
    listed,
    match_columns,
)
from core.exchange.entries.dates import looks_like_date
from core.exchange.entries.rows import MAX_ROW_CHARS, BadRow, Footer, Row, unguarded
from core.surfaces import Surface

SQLITE_SIGNATURE = b"SQLite format 3\0"

_TOO_LONG = f"the row is longer than {MAX_ROW_CHARS:,} characters; shorten it"
_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_FOOTER_LINES = 20
_CODE_FENCE = "```"  # Comes along when a table is copied from a chat.
_TOTAL = re.compile(
    r"(?i)(?:grand |sub)?(?:totals?|sum|summe|gesamt\w*|totale|totaal|итого|合計)\b"
)
# An array's punctuation, comment lines, code fences and the marks of files joined end to end.
_BETWEEN_OBJECTS = re.compile(r"(?:[\s,\[\]\ufeff]+|(?:#|//|```)[^\n]*)*")


class _Header:
    def __init__(self, line: int, delimiter: str, cells: list[str], chosen: Chosen) -> None:
        self.line, self.delimiter, self.cells = line, delimiter, cells
        self.names = _unique_names(cells)
        self._columns = match_columns(self.names, chosen)

    def row(self, line: int, cells: list[str]) -> Row | BadRow:
        if len(cells) > len(self.names):
            counts = f"{len(cells)} cells under {len(self.names)} column names"
            return BadRow(line, f"{counts}; put text that holds {self.delimiter!r} in quotes")
        padded = [*map(unguarded, cells), *[""] * (len(self.names) - len(cells))]
        return Row(line, dict(zip(self.names, padded, strict=True)))

    def cell(self, cells: list[str], field: str) -> str:
        return dict(zip(self.names, cells, strict=False)).get(self._columns.get(field, ""), "")

    def could_be_footer(self, cells: list[str], *, stands_apart: bool) -> bool:
        """A total, or words that are set off from the rows or fill only the first cell."""
        first = next(filter(None, cells))
        is_remark = (stands_apart or len(cells) == 1) and any(map(str.isalpha, first))
        is_shaped = is_remark or _TOTAL.match(first)
        return bool(is_shaped) and not looks_like_date(self.cell(cells, "timestamp"))

    def is_row(self, text: str) -> bool:
        """Whether a line inside quotes has a date and a surface just where the header puts them."""
        cells = _split(text, self.delimiter)
        if surface := self.cell(cells, "surface"):
            has_shape = fold(surface) in list(Surface)
        else:
            has_shape = text.count(self.delimiter) >= len(self.names) - 1
        return has_shape and looks_like_date(self.cell(cells, "timestamp"))


def csv_rows(file: TextIO, chosen: Chosen = ()) -> Iterator[Row | BadRow | Footer]:
    """Lines that may be a footer are held back until it is known whether rows follow them."""
    # The csv module has only this process-wide setting, so it is raised and never lowered.
    csv.field_size_limit(max(csv.field_size_limit(), 3 * MAX_ROW_CHARS))
    lines = iter(partial(file.readline, MAX_ROW_CHARS + 1), "")
    header = _find_header(lines, chosen)
    held: list[Row | BadRow] = []
    has_rows = stands_apart = False
    for line, cells in _records(lines, header):
        if cells in ([], [_CODE_FENCE], header.cells):  # Joined files repeat their header.
            stands_apart = True
            continue
        held.append(header.row(line, cells))
        may_wait = has_rows and len(held) <= _FOOTER_LINES
        if not (may_wait and header.could_be_footer(cells, stands_apart=stands_apart)):
            yield from held
            held, has_rows, stands_apart = [], True, False
    if held:
        yield Footer(held[0].line)


def json_rows(file: TextIO) -> Iterator[Row]:
    """Objects one to a line, pretty-printed or in an array. Little more than a row is in memory."""
    decode, text, start, line = json.JSONDecoder().raw_decode, "", 0, 1
    while True:
        if len(text) - start <= MAX_ROW_CHARS and (more := file.read(2 * MAX_ROW_CHARS)):
            text, start = text[start:] + more, 0
        if start == len(text):
            return
        end = gap.end() if (gap := _BETWEEN_OBJECTS.match(text, start)) else start
        if end == start:
            try:
                cells, end = decode(text, start)
            except (ValueError, RecursionError) as error:
                raise OutcomeError(f"line {line}: {_json_fault(error)}") from None
            if not isinstance(cells, dict):
                raise OutcomeError(f'line {line}: not an object; write each row as {{"name": …}}')
            if end - start > MAX_ROW_CHARS:
                raise OutcomeError(f"line {line}: {_TOO_LONG}")
            yield Row(line, {k: v.strip() if isinstance(v, str) else v for k, v in cells.items()})
        line, start = line + text.count("\n", start, end), end


def sqlite_rows(path: Path, chosen: Chosen = ()) -> Iterator[Row | BadRow]:
    """Of a reality-feedback database, in its `entries` or its `outcomes` schema."""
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
                    yield BadRow(position, _TOO_LONG)
                else:
                    yield Row(position, dict(zip(names, cells, strict=True)))
    except sqlite3.Error as error:
        raise OutcomeError(
            f"SQLite says: {error}; import an intact copy from a folder that you can write to"
        ) from error


def _find_header(lines: Iterable[str], chosen: Chosen) -> _Header:
    """The first line that names the needed columns. It also settles the delimiter."""
    widest: list[str] = []
    for number, line in enumerate(islice(lines, _HEADER_WITHIN_LINES), 1):
        for delimiter in _DELIMITERS:
            cells = _split(line, delimiter)
            if can_hold_entries(tuple(cells), chosen):
                check_chosen(cells, chosen)
                return _Header(number, delimiter, cells, chosen)
            widest = max(widest, cells, key=len)
    check_chosen(widest, chosen)
    raise OutcomeError(
        f"no header with a timestamp and a summary column in the first {_HEADER_WITHIN_LINES} "
        "lines; start the file with a line such as timestamp,surface,summary, or pass "
        f"--map timestamp=COLUMN --map summary=COLUMN. Its columns seem to be {listed(widest)}"
    )


def _unique_names(cells: list[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for position, cell in enumerate(cells, 1):
        name = cell
        while not name or name in names:
            name = f"{name} (column {position})".lstrip()
        names[name] = None
    return tuple(names)


def _records(lines: Iterable[str], header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, with the line that it starts on."""
    number, text = header.line + 1, ""

    def noting() -> Iterator[str]:
        nonlocal text
        for line in lines:
            text += line
            if len(text) > MAX_ROW_CHARS:
                raise OutcomeError(f"line {number}: {_TOO_LONG}, or close its quote")
            yield line

    reader = csv.reader(noting(), delimiter=header.delimiter, skipinitialspace=True)
    for cells in reader:
        if '"' in text and _has_stray_quote(text, cells, header):
            raise OutcomeError(
                f'line {number}: a quote is not closed; end the cell with " and write any "'
                ' inside it as ""'
            )
        yield number, _trimmed(cells)
        number, text = header.line + reader.line_num + 1, ""


def _has_stray_quote(text: str, cells: list[str], header: _Header) -> bool:
    # Strict mode also objects to spaces after a closing quote, which do no harm.
    tight = re.sub(rf'" +(?=[{header.delimiter}\r\n]|\Z)', '"', text)
    try:
        next(csv.reader([tight], delimiter=header.delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    # A later inch mark can close a stray quote and make valid CSV of the rows between them.
    quoted = (line for cell in cells if "\n" in cell or "\r" in cell for line in cell.splitlines())
    return any(map(header.is_row, quoted))


def _split(line: str, delimiter: str) -> list[str]:
    return _trimmed(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))


def _trimmed(cells: list[str]) -> list[str]:
    """Without spaces around them, and without the blank ones at the end."""
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _json_fault(error: Exception) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "JSON nested too deeply, or with a huge number; simplify it"
    if error.msg.startswith("Unterminated") and len(error.doc) - error.pos > MAX_ROW_CHARS / 2:
        return _TOO_LONG
    fault = error.msg.removesuffix(" at").removesuffix(" starting")
    return f"not valid JSON ({fault}); mend or remove what starts there"


def _table(database: sqlite3.Connection) -> str:
    listing = database.execute("SELECT lower(name) FROM sqlite_master WHERE type = 'table'")
    tables = {name for (name,) in listing}
    for table in ("entries", "outcomes"):
        if table in tables:
            return table
    raise OutcomeError("it has no table named entries or outcomes; export its rows as CSV")


def _decoded(value: object) -> object:
    return value.decode(errors="backslashreplace").strip() if isinstance(value, bytes) else value
