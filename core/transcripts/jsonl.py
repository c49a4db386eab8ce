"""Reading another program's JSON Lines file from its end, in bounded memory."""

import errno
import json
import math
import os
import re
import stat
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

Row = dict[str, Any]

MAX_ROW_BYTES = 512 << 10  # Parsed, a row can take 25 times its size.
_BLOCK_BYTES = 1 << 16
_FIRST_LINES = 20
_MILLISECONDS_FROM = 1e11  # As seconds, this would be the year 5138.


def rows_backwards(path: Path, *, abridge: bool = False, holding: bytes = b"") -> Iterator[Row]:
    """The file's JSON objects, newest first. Other lines, and those not `holding`, are skipped.

    So is a row over MAX_ROW_BYTES, unless `abridge` is set and its bulk is one string, such as a
    pasted image: then it comes without the middle of that string. Iterating raises OSError if the
    path is not a readable, regular file.
    """
    parse = _quick_parser() if "pydantic_core" in sys.modules else parse_object
    with open_regular(path) as file:
        for lines in _lines_backwards(file, abridge):
            for line in reversed(lines):
                if holding in line and (row := parse(line)) is not None:
                    yield row


def _quick_parser() -> Callable[[bytes], Row | None]:
    """It takes a third of the time, but a hook's worker would not win back its import."""
    from pydantic_core import from_json

    def parse(line: bytes) -> Row | None:
        try:
            value = from_json(line)
        except ValueError:  # It is stricter, as about half an emoji.
            return parse_object(line)
        return value if isinstance(value, dict) else None

    return parse


def first_rows(path: Path) -> Iterator[Row]:
    """The few rows with which a file begins, oldest first. None if it cannot be read."""
    with suppress(OSError), open_regular(path) as file:
        for _ in range(_FIRST_LINES):
            if (row := parse_object(file.readline(MAX_ROW_BYTES))) is not None:
                yield row


def parse_object(data: bytes) -> Row | None:
    try:
        value = json.loads(data.removeprefix(BOM_UTF8).decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def open_regular(path: Path) -> BinaryIO:
    """Open a file for reading. A pipe or a device, which could block for ever, is an OSError."""
    if "\0" in str(path) or not stat.S_ISREG(os.stat(path).st_mode):
        raise OSError(errno.EINVAL, "Not a regular file", str(path))
    return path.open("rb")


def unix_time(value: object) -> float | None:
    """From ISO 8601 (local time if it names no zone), or from epoch seconds or milliseconds."""
    try:
        if isinstance(value, str):
            return datetime.fromisoformat(value).timestamp()
        if isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
            return value / 1000 if value >= _MILLISECONDS_FROM else float(value)
    except (ValueError, OverflowError):
        pass
    return None


def _lines_backwards(file: BinaryIO, abridge: bool) -> Iterator[list[bytes]]:
    """For each block from the last, the lines that begin in it. Only one block is held."""
    line_end = end = file.seek(0, os.SEEK_END)
    while end > 0:
        start = max(0, end - _BLOCK_BYTES)
        lines = _read(file, start, end).split(b"\n")
        if start and len(lines) == 1:
            end = start
            continue
        last_start = end - len(lines.pop())
        if line_end - last_start <= MAX_ROW_BYTES:
            lines.append(_read(file, last_start, line_end))
        else:
            lines.append(_ends_of(file, last_start, line_end) if abridge else b"")
        if start:  # The first began in an earlier block.
            line_end = start + len(lines.pop(0))
        end = start
        yield lines


def _ends_of(file: BinaryIO, start: int, end: int) -> bytes:
    """A line's head and tail, joined so that no escape sequence is cut in half."""
    head = _read(file, start, start + _BLOCK_BYTES)
    tail = _read(file, end - _BLOCK_BYTES, end)
    return re.sub(rb"\\u\w{0,3}\Z", b"", head).rstrip(b"\\") + tail.lstrip(b'\\"')


def _read(file: BinaryIO, start: int, end: int) -> bytes:
    return os.pread(file.fileno(), end - start, start)
