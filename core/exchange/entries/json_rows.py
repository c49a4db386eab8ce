"""Rows of a JSON file: objects one to a line, pretty-printed, or in an array."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from core.errors import OutcomeError
from core.exchange.entries.rows import MAX_ROW_CHARS, ROW_TOO_LONG, BadRow, Row

# An array's punctuation, comment lines, code fences and the marks of files joined end to end.
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]\ufeff]+|(?:#|//|```)[^\n]*")
_DECODER = json.JSONDecoder()


class _Window:
    """A place in a file, with more than the longest row loaded after it."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.text = ""
        self.position = 0
        self.line = 1
        self.column = 0
        self.move_to(0)

    def move_to(self, position: int) -> None:
        passed = self.text[self.position : position]
        _, newline, tail = passed.rpartition("\n")
        self.line += passed.count("\n")
        self.column = len(tail) if newline else self.column + len(tail)
        self.position = position
        running_low = len(self.text) - position <= MAX_ROW_CHARS
        if running_low and (more := self._file.read(2 * MAX_ROW_CHARS)):
            self.text, self.position = self.text[position:] + more, 0


def json_rows(file: TextIO) -> Iterator[Row | BadRow]:
    window = _Window(file)
    while window.position < len(window.text):
        if gap := _BETWEEN_OBJECTS.match(window.text, window.position):
            window.move_to(gap.end())
        elif window.text[window.position] == "{":
            yield _take_object(window)
        else:
            yield _skip_row(window, 'not a JSON object; write each entry as {"timestamp": …}')


def _take_object(window: _Window) -> Row | BadRow:
    try:
        cells, end = _DECODER.raw_decode(window.text, window.position)
    except json.JSONDecodeError as error:
        fault = error.msg.removesuffix(" at").removesuffix(" starting")
        return _skip_row(window, f"not valid JSON ({fault}); mend or remove this object")
    except (RecursionError, ValueError):
        return _skip_row(window, "JSON nested too deeply, or with a huge number; simplify it")
    line, size = window.line, end - window.position
    window.move_to(end)
    if size > MAX_ROW_CHARS:
        return BadRow(line, ROW_TOO_LONG)
    return Row(line, {k: v.strip() if isinstance(v, str) else v for k, v in cells.items()})


def _skip_row(window: _Window, cause: str) -> BadRow:
    """Move on to the next line that isn't the inside or the end of the broken object."""
    line = window.line
    next_row = re.compile(rf'\n[ \t]*(?=\{{)|\n[ \t]{{0,{window.column}}}(?=[^\s"}}])')
    found = next_row.search(window.text, window.position)
    end = found.end() if found else len(window.text)
    if end - window.position > MAX_ROW_CHARS:
        raise OutcomeError(f"line {line}: not valid JSON, or {ROW_TOO_LONG}")
    if re.search(r"\}\s*,\s*\{", window.text[window.position : end]):
        cause += " (any entries after it on the same line were not read)"
    window.move_to(end)
    return BadRow(line, cause)
