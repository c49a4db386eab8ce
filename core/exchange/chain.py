"""Brigade's hash-chained JSON Lines: each row's digest covers the row and the digest before it."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from core.artifacts.fingerprint import json_digest

Row = dict[str, Any]

MAX_LINE_BYTES = 1 << 20


@dataclass(frozen=True)
class Line:
    number: int
    size: int
    row: Row | None  # None if it is not a JSON object.
    edited: bool = False  # It fails its own digest.
    breaks_chain: bool = False  # It does not follow the row before it, as after a merge.

    @property
    def digest(self) -> str | None:
        digest = (self.row or {}).get("digest")
        return digest if isinstance(digest, str) else None


def read_chain(path: Path) -> Iterator[Line]:
    """Every line that is not blank. A row without a digest is legal, and outside the chain."""
    tip = None
    with path.open("rb") as file:
        for number, (raw, size) in enumerate(_bounded_lines(file), start=1):
            if not raw.strip():
                continue
            row = _parse(raw)
            if row is None or "digest" not in row:
                yield Line(number, size, row)
                continue
            edited = row["digest"] != _digest(row)
            yield Line(number, size, row, edited, row.get("prev_digest", tip) != tip)
            tip = row["digest"]


def append(path: Path, rows: Iterable[Row], tip: str | None) -> int:
    """Chain `rows` on to `tip`. A cut-off last line is closed, never removed."""
    written = 0
    with path.open("a+b") as file:
        size = file.seek(0, os.SEEK_END)
        cut_off = size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
        for row in rows:
            linked = row | {"prev_digest": tip}
            tip = _digest(linked)
            line = json.dumps(linked | {"digest": tip}, sort_keys=True).encode() + b"\n"
            file.write(b"\n" + line if cut_off and not written else line)
            written += 1
        file.flush()
        os.fsync(file.fileno())
    return written


def _digest(row: Row) -> str:
    return json_digest({name: value for name, value in row.items() if name != "digest"})


def _bounded_lines(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """A line over the limit comes cut short, and so fails to parse."""
    while line := file.readline(MAX_LINE_BYTES):
        size, rest = len(line), line
        while len(rest) == MAX_LINE_BYTES and not rest.endswith(b"\n"):
            rest = file.readline(MAX_LINE_BYTES)
            size += len(rest)
        yield line, size


def _parse(raw: bytes) -> Row | None:
    try:
        row = _DECODER.decode(raw.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)
