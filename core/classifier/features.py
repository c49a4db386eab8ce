"""A turn as numbers: its cues, and the words, concepts and meaning of its request and its reply.

Concepts and meaning come from a lexicon, distilled from a multilingual model, so that languages
share what is learned. Words of like meaning belong to one concept, and agree in most bits of their
codes. The file holds the sorted checksums of the words, and then each word's record: its weight,
its concept and its code. It is mapped and not read, so a turn pays only for the words that it has.
"""

import math
import mmap
from binascii import crc32
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from unicodedata import normalize

from core.classifier.cues import find_cues
from core.classifier.words import english, is_unspaced, runs_of

LEXICON = Path(__file__).with_name("lexicon.bin")
BITS = 192
REQUEST_LIMIT = 1200
REPLY_LIMIT = 4000

_OPENING = 160  # In characters. How a reply starts says much of what kind of text it is.
# Each group of features is scaled to a fixed length, so that a long text cannot outvote the cues.
_REQUEST_LENGTH, _REPLY_LENGTH, _OPENING_LENGTH = 2.0, 3.0, 2.0
_WEIGHT, _CONCEPT, _CODE = 0, slice(1, 3), slice(3, None)
_KEY_BYTES, _RECORD_BYTES = 4, 3 + BITS // 8
_SHORTEST_STEM, _LONGEST_STEM, _LONGEST_UNSPACED_WORD, _LONGEST_WORD = 4, 16, 8, 20


def extract_features(request: str, reply: str) -> dict[str, float]:
    request = normalize("NFKC", both_ends(request, REQUEST_LIMIT))
    reply = normalize("NFKC", both_ends(reply, REPLY_LIMIT))
    return (
        dict.fromkeys(find_cues(request, reply), 1.0)
        | _text_features("q", request, _REQUEST_LENGTH)
        | _text_features("r", reply, _REPLY_LENGTH)
        | _meaning("o", _records_of(reply[:_OPENING]), _OPENING_LENGTH)
    )


def is_cue(feature: str) -> bool:
    return ":" not in feature


def both_ends(text: str, limit: int) -> str:
    """A long text's opening and its close, where a sign-off or a follow-up request is."""
    if len(text) <= limit:
        return text
    tail = limit // 4
    return f"{text[: limit - tail]}\n{text[-tail:]}"


def pack_lexicon(records: Mapping[str, bytes]) -> bytes:
    keyed = {crc32(word.encode()): record for word, record in records.items()}
    keys = sorted(keyed)
    index = b"".join(key.to_bytes(_KEY_BYTES, "little") for key in keys)
    return index + b"".join(keyed[key] for key in keys)


def _text_features(name: str, text: str, length: float) -> dict[str, float]:
    records = _records_of(text)
    words = {word for word in english(text) if len(word) <= _LONGEST_WORD}
    concepts = {f"#{int.from_bytes(record[_CONCEPT])}" for record in records}
    return (
        _bag(name, words, length) | _bag(name, concepts, length) | _meaning(name, records, length)
    )


def _bag(name: str, items: set[str], length: float) -> dict[str, float]:
    return {f"{name}:{item}": length / len(items) ** 0.5 for item in sorted(items)}


def _meaning(name: str, records: Iterable[bytes], length: float) -> dict[str, float]:
    """The direction that the words have in common."""
    # Each bit gets 32 bits to itself, so that one addition of integers sums all the columns.
    columns = total = 0
    for record in records:
        bits = f"{int.from_bytes(record[_CODE]):0{BITS}b}".encode("utf-32-le")
        columns += record[_WEIGHT] * int.from_bytes(bits, "little")
        total += record[_WEIGHT]
    sums = memoryview(columns.to_bytes(4 * BITS, "little")).cast("I")
    vector = [2 * (column - total * ord("0")) - total for column in sums]
    norm = math.hypot(*vector)
    return {f"{name}:{n}": length * part / norm for n, part in enumerate(vector) if part}


def _records_of(text: str) -> set[bytes]:
    """Of the text's words, and of the glossary's English terms for them."""
    records = {_by_stem(word) for word in set(english(text)) if word.isascii()}
    if not text.isascii():
        records.update(_foreign_records(text))
    return set(filter(None, records))


def _foreign_records(text: str) -> Iterator[bytes | None]:
    for run in set(runs_of(text)):
        if is_unspaced(run):
            yield from _by_longest_words(run)
        elif not run.isascii():
            yield _by_stem(run)


def _by_stem(word: str) -> bytes | None:
    """An inflected form has the meaning of its longest known start."""
    sizes = range(min(len(word), _LONGEST_STEM), min(len(word), _SHORTEST_STEM) - 1, -1)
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
    with LEXICON.open("rb") as file:
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    keys_end = len(content) // (_KEY_BYTES + _RECORD_BYTES) * _KEY_BYTES
    return content[:keys_end].cast("I"), content[keys_end:]
