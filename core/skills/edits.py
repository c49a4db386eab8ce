"""Telling an edit of a skill from changes that are none: white space, added files and data."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from core.snapshots.fingerprint import SKILL_FILE

Files = Mapping[str, bytes]  # By path.

_ALWAYS_DATA = {".log", ".db", ".sqlite", ".sqlite3"}
_OFTEN_DATA = {".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".xlsx"}
_RECORD_NAME = re.compile(r"(?i)(?<![a-z])(logs?|history|journal|sent|state|seen|cache)(?![a-z])")
_ORDER_TO_WRITE = re.compile(r"(?i)\b(log|append|record|save|store|update)\b")
_SENTENCE_END = re.compile(r"[.;!?]\s|\n")


def data_files(new: Files, old: Files) -> set[str]:
    """The files whose change is the skill's own record keeping, such as a row in sent.csv.

    Nothing on the disk says who wrote a file, so it takes two of three signs: it is a table or is
    named like a log, it has only grown, or SKILL.md tells the agent to write to it.
    """
    changed = [p for p in new.keys() & old.keys() if new[p] != old[p] and p != SKILL_FILE]
    orders = _orders_to_write(new.get(SKILL_FILE, b"")) if changed else ""

    def is_data(path: PurePosixPath, has_grown: bool) -> bool:
        suffix = path.suffix.lower()
        looks_it = suffix in _OFTEN_DATA or bool(_RECORD_NAME.search(path.stem))
        return suffix in _ALWAYS_DATA or looks_it + has_grown + (path.name in orders) >= 2

    return {p for p in changed if is_data(PurePosixPath(p), _has_grown(new[p], old[p]))}


def without_new_data(new: Files, old: Files) -> Files:
    """`new` as it would be had the skill written nothing since `old`."""
    return {**new, **{path: old[path] for path in data_files(new, old)}}


def minor_edit_of(new: Files, before: Files, earlier: Iterable[tuple[str, Files]]) -> str | None:
    """The earlier text that `new` repeats, but for white space, added files and data.

    `before` is the text that was edited. A file that `new` has on top must be new or untouched,
    as those are that a rollback leaves: otherwise rewriting an added file would pass for adding it.
    Of several texts the fullest wins, and then the first.
    """
    now, edited = _squeezed(without_new_data(new, before)), _squeezed(before)
    rewritten = {path for path in now.keys() & edited.keys() if now[path] != edited[path]}
    sizes = {
        fingerprint: len(files)
        for fingerprint, files in earlier
        if rewritten <= files.keys() <= now.keys()
        if _squeezed(files).items() <= _squeezed(without_new_data(new, files)).items()
    }
    return max(sizes, key=sizes.__getitem__, default=None)


def _has_grown(new: bytes, old: bytes) -> bool:
    """At its end, which in JSON lies before the closing brackets."""
    start = old.rstrip(b"]} \t\r\n")
    is_new_record = start[-1:] in b"[{" or new[len(start) : len(start) + 1] in b",]} \r\n"
    return len(new) > len(old) and new.startswith(start) and is_new_record


def _orders_to_write(skill_file: bytes) -> str:
    """What follows such a verb in each sentence."""
    sentences = _SENTENCE_END.split(skill_file.decode(errors="replace"))
    return "\n".join(s[verb.end() :] for s in sentences if (verb := _ORDER_TO_WRITE.search(s)))


def _squeezed(files: Files) -> dict[str, str | bytes]:
    return {path: _without_white_space(data) for path, data in files.items()}


def _without_white_space(data: bytes) -> str | bytes:
    try:
        return data if b"\0" in data else "".join(data.decode("utf-8-sig").split())
    except UnicodeDecodeError:
        return data
