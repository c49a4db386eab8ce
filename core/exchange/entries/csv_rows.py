"""Rows of a CSV file, as spreadsheets save it and people type it."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import TextIO

from core.errors import OutcomeError
from core.exchange.entries import formula_guard
from core.exchange.entries.columns import (
    Chosen,
    can_hold_entries,
    check_chosen,
    fold,
    listed,
    match_columns,
)
from core.exchange.entries.dates import looks_like_date
from core.exchange.entries.rows import MAX_ROW_CHARS, ROW_TOO_LONG, BadRow, Row
from core.surfaces import Surface

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_CODE_FENCE = "```"  # Comes along when a table is copied from a chat.
_BAD_QUOTE = 'a quote is not closed; end the cell with " and write any " inside it as ""'


class _Lines:
    """A file's lines, counted, of which some can be put back and read again."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._returned: deque[str] = deque()
        self.number = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        returned = self._returned
        line = returned.popleft() if returned else self._file.readline(MAX_ROW_CHARS + 1)
        if not line:
            raise StopIteration
        self.number += 1
        if len(line) > MAX_ROW_CHARS:
            raise OutcomeError(f"line {self.number}: {ROW_TOO_LONG}")
        return line

    def put_back(self, lines: list[str]) -> None:
        self._returned.extendleft(reversed(lines))
        self.number -= len(lines)


@dataclass(frozen=True)
class _Header:
    delimiter: str
    cells: list[str]
    names: tuple[str, ...]  # The cells, made unique and never blank.
    columns: Mapping[str, str]  # The name for each field.


def csv_rows(file: TextIO, chosen: Chosen = ()) -> Iterator[Row | BadRow]:
    # The csv module has only this process-wide setting, so it is raised and never lowered.
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_ROW_CHARS))
    lines = _Lines(file)
    header = _find_header(lines, chosen)
    for first in lines:
        number, taken = lines.number, [first]
        cells = _split(_continuing(taken, lines), header.delimiter)
        if fault := _quoting_fault(taken, cells, header):
            lines.put_back(taken[1:])
            yield BadRow(number, fault)
        elif len(cells) > len(header.names):
            counts = f"{len(cells)} cells under {len(header.names)} column names"
            yield BadRow(number, f"{counts}; put text that holds {header.delimiter!r} in quotes")
        elif cells not in ([], [_CODE_FENCE], header.cells):  # Joined files repeat their header.
            unguarded = map(formula_guard.remove, cells)
            padding = [""] * (len(header.names) - len(cells))
            yield Row(number, dict(zip(header.names, [*unguarded, *padding], strict=True)))


def _find_header(lines: _Lines, chosen: Chosen) -> _Header:
    """The first line that names the needed columns. It also settles the delimiter."""
    widest: list[str] = []
    for line in islice(lines, _HEADER_WITHIN_LINES):
        for delimiter in _DELIMITERS:
            cells = _split(iter([line]), delimiter)
            if can_hold_entries(tuple(cells), chosen):
                check_chosen(cells, chosen)
                names = _unique_names(cells)
                return _Header(delimiter, cells, names, match_columns(names, chosen))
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


def _continuing(taken: list[str], lines: _Lines) -> Iterator[str]:
    """A row's first line, then as many more as its quotes ask for, noted in `taken`."""
    size = len(taken[0])
    yield taken[0]
    while size <= MAX_ROW_CHARS and (line := next(lines, "")):
        taken.append(line)
        size += len(line)
        yield line


def _split(lines: Iterator[str], delimiter: str) -> list[str]:
    """One row's trimmed cells, without the blank ones at its end."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    cells = [cell.strip() for cell in next(reader)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _quoting_fault(taken: list[str], cells: list[str], header: _Header) -> str | None:
    text = "".join(taken)
    if '"' not in text:
        return None
    if len(text) > MAX_ROW_CHARS:
        return f"{ROW_TOO_LONG}, or close its quote"
    # Strict mode also objects to spaces after a closing quote, which do no harm.
    tight = re.sub(rf'" +(?=[{header.delimiter}\r\n]|\Z)', '"', text)
    try:
        next(csv.reader([tight], delimiter=header.delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return _BAD_QUOTE
    # A later inch mark can close a stray quote and make valid CSV of the rows between them.
    quoted = (line for cell in cells if "\n" in cell or "\r" in cell for line in cell.splitlines())
    return _BAD_QUOTE if any(_is_own_row(line, header) for line in quoted) else None


def _is_own_row(line: str, header: _Header) -> bool:
    """Whether a line inside quotes has a date and a surface just where the header puts them."""
    columns = header.columns
    cells = dict(zip(header.names, _split(iter([line]), header.delimiter), strict=False))
    if surface := cells.get(columns.get("surface", "")):
        has_shape = fold(surface) in list(Surface)
    else:
        has_shape = line.count(header.delimiter) >= len(header.names) - 1
    return has_shape and looks_like_date(cells.get(columns["timestamp"], ""))
