"""The messages in the files that a turn wrote."""

import io
import json
from collections.abc import Iterable
from pathlib import PurePosixPath

from core.classifier.cues import asks_for_draft
from core.classifier.output import is_plain_prose, may_be_draft
from core.drafts.find.calls import in_value
from core.drafts.find.grouping import grouped
from core.drafts.find.labels import Wanted, labelled
from core.drafts.find.records import as_text, in_rows
from core.drafts.find.splitting import split
from core.drafts.model import Message, Place


def in_files(written: Iterable[tuple[str, str]], wanted: Wanted) -> list[Message]:
    """`written` is (path, content), oldest first."""
    sections = []
    for path, content in dict(written).items():
        if may_be_draft(wanted.request, path, content):
            found = _in_file(PurePosixPath(path), content.lstrip("\ufeff"), wanted)
            sections.append([_filed(message, path, wanted, len(found) == 1) for message in found])
    return grouped(sections, wanted)


def _in_file(path: PurePosixPath, content: str, wanted: Wanted) -> list[Message]:
    suffix = path.suffix.lower()
    if suffix == ".eml":
        from core.drafts.find.records import in_mime  # The email package is slow to load.

        if message := in_mime(content.encode(errors="replace")):
            return [message]
    if is_plain_prose(path.name):
        return split(content, wanted)
    # Programs have such files too, so they count only when messages were asked for.
    if not (wanted.wants_messages or asks_for_draft(wanted.request)):
        return _letters(split(as_text(content), wanted)) if suffix in ("", ".html", ".htm") else []
    if suffix in (".csv", ".tsv"):
        return _in_spreadsheet(content)
    if suffix == ".json":
        return _letters(_in_json(content))
    found = split(as_text(content), wanted)
    return found if asks_for_draft(wanted.request) else _letters(found)


def _in_spreadsheet(content: str) -> list[Message]:
    import csv

    delimiter = max(",;\t", key=content.partition("\n")[0].count)
    try:
        header, *rows = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter)
    except (csv.Error, ValueError):
        return []
    return in_rows(header, rows)


def _in_json(content: str) -> list[Message]:
    try:
        return in_value(json.loads(content))
    except (ValueError, RecursionError):
        return []


def _letters(messages: list[Message]) -> list[Message]:
    return [message for message in messages if message.is_letter]


def _filed(message: Message, path: str, wanted: Wanted, is_alone: bool) -> Message:
    """The name of a file with one message is that message's heading."""
    if is_alone:
        message = labelled(message, PurePosixPath(path).stem, wanted)
    return message._replace(place=Place.FILE, line=-1, path=path)
