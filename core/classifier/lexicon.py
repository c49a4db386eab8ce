"""What words mean, in any language: a short code for each, distilled from a multilingual model.

Words of like meaning agree in most bits of their codes. The file holds the sorted checksums of the
words, and then for each word a byte for its weight and its code. It is mapped and not read, so a
turn pays only for the words that it has.
"""

import math
import mmap
from binascii import crc32
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from core.classifier.words import is_unspaced, runs_of

FILE = Path(__file__).with_name("lexicon.bin")
BITS = 192
_KEY_BYTES, _RECORD_BYTES = 4, 1 + BITS // 8
_SHORTEST_STEM, _LONGEST_WORD, _LONGEST_UNSPACED_WORD = 4, 16, 8


def meaning(text: str, english: Iterable[str]) -> list[float]:
    """The direction that the text's words, and the `english` terms for them, have in common."""
    records = {_by_stem(word) for word in set(english) if word.isascii()}
    if not text.isascii():
        records.update(_foreign_records(text))
    # Each bit gets 32 bits to itself, so that one addition of integers sums all the columns.
    columns = total = 0
    for record in filter(None, records):
        bits = f"{int.from_bytes(record[1:]):0{BITS}b}".encode("utf-32-le")
        columns += record[0] * int.from_bytes(bits, "little")
        total += record[0]
    sums = memoryview(columns.to_bytes(4 * BITS, "little")).cast("I")
    vector = [2 * (column - total * ord("0")) - total for column in sums]
    length = math.hypot(*vector)
    return [value / length for value in vector] if length else []


def pack(records: Mapping[str, bytes]) -> bytes:
    """The file's content, from each word's weight and code."""
    keyed = {crc32(word.encode()): record for word, record in records.items()}
    keys = sorted(keyed)
    index = b"".join(key.to_bytes(_KEY_BYTES, "little") for key in keys)
    return index + b"".join(keyed[key] for key in keys)


def _foreign_records(text: str) -> Iterator[bytes | None]:
    for run in set(runs_of(text)):
        if is_unspaced(run):
            yield from _by_longest_words(run)
        elif not run.isascii():
            yield _by_stem(run)


def _by_stem(word: str) -> bytes | None:
    """An inflected form has the meaning of its longest known start."""
    sizes = range(min(len(word), _LONGEST_WORD), min(len(word), _SHORTEST_STEM) - 1, -1)
    for size in sizes:
        if record := _record(word[:size]):
            return record
    return None


def _by_longest_words(run: str) -> Iterator[bytes]:
    start = 0
    while start < len(run):
        for end in range(min(len(run), start + _LONGEST_UNSPACED_WORD), start, -1):
            if record := _record(run[start:end]):
                yield record
                break
        start = end


def _record(word: str) -> bytes | None:
    keys, records = _table()
    key = crc32(word.encode())
    place = bisect_left(keys, key)
    if place == len(keys) or keys[place] != key:
        return None
    return bytes(records[place * _RECORD_BYTES :][:_RECORD_BYTES])


@cache
def _table() -> tuple[memoryview, memoryview]:
    with FILE.open("rb") as file:
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    keys_end = len(content) // (_KEY_BYTES + _RECORD_BYTES) * _KEY_BYTES
    return content[:keys_end].cast("I"), content[keys_end:]
