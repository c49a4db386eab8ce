"""The files that a turn wrote, as they stood when it ended."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from core.classifier.output import is_prose
from core.text import clean
from core.transcripts.jsonl import open_regular
from core.transcripts.steps import Appended, Change, Removed, Replaced, Touched, WrittenFile

MAX_FILES = 10  # Of those that are not prose, which only show that code changed.
MAX_JSON_CHARS = 20_000
MAX_PROSE_FILES = 1_000  # A mail merge is many files, or one long one.
MAX_PROSE_CHARS = 1_000_000
_MAX_READ_CHARS = 4_000_000  # From the disk, for all files together.
_SURELY_WHOLE_CHARS = 10_000  # A very long row of a transcript is read without its middle.
_CLOCK_SLACK_SECONDS = 2  # Some file systems round a file's time down.


def written_files(
    changes: list[Change], cwd: str, since: float, until: float
) -> tuple[WrittenFile, ...]:
    """Replay `changes`, oldest first. Prose leads the result, and then the latest change.

    The disk fills in what they do not show, unless the file has changed after `until`.
    """
    contents = _replayed(changes, cwd, since)
    prose, others, room = [], [], _MAX_READ_CHARS
    for path, content in reversed(contents.items()):
        if not is_prose(path):
            kept = MAX_JSON_CHARS if path.endswith(".json") else 0  # It may be a mail merge.
            others += [WrittenFile(path, content[:kept])] if content else []
            continue
        if room > 0 and (content is None or len(content) > _SURELY_WHOLE_CHARS):
            content = _completed(content or "", _on_disk(path, until))
            room -= len(content)
        if content:
            prose.append(WrittenFile(path, content[:MAX_PROSE_CHARS]))
    return (*prose[:MAX_PROSE_FILES], *others[:MAX_FILES])


def _replayed(changes: list[Change], cwd: str, since: float) -> dict[str, str | None]:
    """None stands for a text that the turn changed and does not show."""
    contents: dict[str, str | None] = {}
    for change in changes:
        path = os.path.normpath(os.path.join(cwd, clean(change.path)))
        if isinstance(change, Touched):
            contents |= dict.fromkeys(islice(_modified(path, since), MAX_PROSE_FILES))
            continue
        before = contents.pop(path, None)
        if isinstance(change, Replaced):
            contents[path] = _edited(before, change)
        elif isinstance(change, Appended):  # What the file held is another day's work.
            contents[path] = (before or "") + change.content
        elif not isinstance(change, Removed):
            contents[path] = change.content
    return contents


def _edited(text: str | None, edit: Replaced) -> str | None:
    if text is None or not edit.old or edit.old not in text:
        return None
    # Capped, so that repeated edits cannot multiply a text beyond the memory that we have.
    times = 1 + MAX_PROSE_CHARS // (1 + len(edit.new)) if edit.everywhere else 1
    return text.replace(edit.old, edit.new, times)[:MAX_PROSE_CHARS]


def _modified(pattern: str, since: float) -> Iterator[str]:
    """Only the file's name may be open, and not its type: any file at all would match."""
    folder, name = os.path.split(pattern)
    if not is_prose(name) or name.endswith("*"):
        return
    with suppress(OSError, ValueError):
        for file in sorted(Path(folder).glob(name)) if "*" in name else [Path(pattern)]:
            if file.stat().st_mtime >= since - _CLOCK_SLACK_SECONDS:
                yield str(file)


def _completed(shown: str, on_disk: str) -> str:
    same_ends = on_disk.startswith(shown[:1000]) and on_disk.endswith(shown[-1000:])
    return on_disk if same_ends else shown


def _on_disk(path: str, until: float) -> str:
    try:
        with open_regular(Path(path)) as file:
            if os.fstat(file.fileno()).st_mtime > until + _CLOCK_SLACK_SECONDS:
                return ""
            return file.read(4 * MAX_PROSE_CHARS).decode("utf-8-sig", "replace")
    except OSError:
        return ""  # Moved or deleted since. The reply still stands for the turn.
