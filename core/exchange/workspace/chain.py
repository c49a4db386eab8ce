"""Brigade's hash-chained JSON Lines: each row's digest covers the row and the digest before it."""

import json
import math
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from pydantic_core import from_json, to_json

from core.snapshots.fingerprint import json_digest

Row = dict[str, Any]

MAX_LINE_BYTES = 1 << 20
MAX_DEPTH = 32


class ChainedRow(NamedTuple):
    number: int
    size: int
    row: Row | None  # None if it is not a JSON object.
    edited: bool = False  # It fails its own digest.
    breaks_chain: bool = False  # It does not follow the row before it, as after a merge.
    digest: str | None = None
    content: str | None = None  # The digest of the row without its links, if that came cheaply.


def read_chain(path: Path) -> Iterator[ChainedRow]:
    """Every line that is not blank. A row without a digest is legal, and outside the chain."""
    tip = None
    with path.open("rb") as file:
        for number, (raw, size) in enumerate(_bounded_lines(file), start=1):
            if not raw.isspace():
                line = _intact(number, size, raw, tip) or _examined(number, size, raw, tip)
                yield line
                tip = line.digest or tip


def append(path: Path, rows: Iterable[Row], tip: str | None) -> int:
    """Chain `rows` on to `tip`. A cut-off last line is closed, never removed."""
    written = 0
    with open(path, "a+b", opener=partial(os.open, mode=0o600)) as file:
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


def _intact(number: int, size: int, raw: bytes, tip: str | None) -> ChainedRow | None:
    """The quick way, for the usual line: sorted keys and plain values. Others fail to match."""
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        row = from_json(raw, allow_inf_nan=False)
        digest = row.pop("digest")
        if digest == _quick_digest(row) and not _is_too_deep(raw, row):
            follows = row.pop("prev_digest")
            content = _quick_digest(row)
            row["digest"], row["prev_digest"] = digest, follows
            return ChainedRow(number, size, row, False, follows != tip, digest, content)
    return None


def _examined(number: int, size: int, raw: bytes, tip: str | None) -> ChainedRow:
    row = _parse(raw)
    digest = row.get("digest") if row else None
    if not (row and digest and isinstance(digest, str)):
        return ChainedRow(number, size, row)
    edited, breaks_chain = digest != _digest(row), row.get("prev_digest", tip) != tip
    return ChainedRow(number, size, row, edited, breaks_chain, digest)


def _quick_digest(row: Row) -> str:
    return sha256(to_json(row, inf_nan_mode="null")).hexdigest()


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
    return row if isinstance(row, dict) and not _is_too_deep(raw, row) else None


def _is_too_deep(raw: bytes, row: Row) -> bool:
    """Counting brackets is quick, and clears nearly every row without a walk."""
    return raw.count(b"{") + raw.count(b"[") > MAX_DEPTH and _is_deeper(row, MAX_DEPTH)


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(child, levels - 1) for child in children)


def _finite(text: str) -> float:
    """Python reads NaN and 1e999, but cannot write them as JSON that a database takes."""
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)
