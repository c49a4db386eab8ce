"""Telling a skill's own record keeping, such as a row in sent.csv, from an edit of its text.

Nothing on the disk says who wrote a file, so it takes two signs of these: the file is a table, it
is named like a log, SKILL.md tells the agent to write to it, it has only grown. A name such as
prices.csv counts against, since that is a table which people keep and the skill reads.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import PurePosixPath

from core.snapshots.fingerprint import SKILL_FILE

Files = Mapping[str, bytes]  # By path.

_ENOUGH = 2
_SIGNS_BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".xlsx"), 1),
    **dict.fromkeys((".log", ".db", ".sqlite", ".sqlite3"), _ENOUGH),
}
_LOG_NAME = re.compile(
    r"\A(sent|seen)(?![a-z])|\A\W?state\Z"
    r"|(?<![a-z])(logs?|history|journal|sent|seen|cache)[\W\d_]*\Z"
)
_REFERENCE_NAME = re.compile(
    r"""(?x) (?<![a-z])
    (?: price(?:list)?|pricing|rate|tariff|discount|product|catalog(?:ue)?|plan|term|faq|example
      | sample|template|snippet|glossary|objection|testimonial|rule|config|setting|schema )
    s? (?![a-z])"""
)
# "Log each mail in sent.csv" is one, and "Save the quote with the prices in list.csv" is none.
_ORDER_TO_WRITE = re.compile(
    r"""(?ix)
    \b(?: (?:update|append|overwrite|maintain)
        | (?: (?:log|append|record|save|store|update|track) | (?P<vague> write|add ) )
          (?: [ ](?!(?:with|using|from|based|according|as|like)\b) \S{1,40}(?<![.;!?]) ){0,12}?
          [ ](?: to|into | (?(vague)(?!)|in) ) )
    (?:[ ]the)? (?:[ ]file)? [ ][`"'*\[]* (?:\S{0,200}/)? (?P<file> [\w.-]{1,200}\.\w+ )"""
)


def records_among(paths: Iterable[str], text: Files) -> set[str]:
    """The files that a skill with that text writes, as is plain before any of them has changed."""
    return {path for path in paths if _signs(path, text) >= _ENOUGH}


def data_files(new: Files, old: Files) -> set[str]:
    """The files that differ only by what the skill has written."""
    differing = {path for path in {*new, *old} if new.get(path) != old.get(path)}
    grown = (
        path for path in differing & new.keys() & old.keys() if _has_grown(new[path], old[path])
    )
    return records_among(differing, new) | {p for p in grown if _signs(p, new) + 1 >= _ENOUGH}


def without_new_data(new: Files, old: Files) -> Files:
    """`new` as it would be had the skill written nothing since `old`."""
    data = data_files(new, old)
    return {p: new[p] for p in new.keys() - data} | {p: old[p] for p in old.keys() & data}


def _signs(path: str, text: Files) -> int:
    if path == SKILL_FILE:
        return 0
    file = PurePosixPath(path.lower())
    by_name = bool(_LOG_NAME.search(file.stem)) - bool(_REFERENCE_NAME.search(file.stem))
    is_ordered = file.name in _written_to(text.get(SKILL_FILE, b""))
    return _SIGNS_BY_SUFFIX.get(file.suffix, 0) + by_name + is_ordered


@lru_cache(maxsize=8)
def _written_to(skill_file: bytes) -> frozenset[str]:
    words = " ".join(skill_file.decode(errors="replace").lower().split())
    return frozenset(order["file"] for order in _ORDER_TO_WRITE.finditer(words))


def _has_grown(new: bytes, old: bytes) -> bool:
    """At its end, which in JSON lies before the closing brackets."""
    start = old.rstrip(b"]} \t\r\n")
    is_new_record = start[-1:] in b"[{" or new[len(start) : len(start) + 1] in b",]} \r\n"
    return len(new) > len(old) and new.startswith(start) and is_new_record
