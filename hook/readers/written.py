"""The files that a turn wrote, as they stood when it ended."""

import os
from pathlib import Path

from core.stakes.output import is_prose
from core.text import clean
from hook.jsonl import open_regular
from hook.readers.steps import Change, Edit, Removed
from hook.turn import WrittenFile

MAX_FILES = 10
MAX_FILE_CHARS = 20_000


def written_files(changes: list[Change], cwd: str) -> tuple[WrittenFile, ...]:
    """Replay `changes`, oldest first. Prose leads the result, and then the latest change."""
    contents: dict[str, str | None] = {}  # None: edited, from a text that the turn does not show.
    for change in changes:
        path = os.path.normpath(os.path.join(cwd, clean(change.path)))
        before = contents.pop(path, None)
        if isinstance(change, Edit):
            contents[path] = _edited(before, change)
        elif not isinstance(change, Removed):
            contents[path] = change.content

    files = []
    latest_first = reversed(contents)
    for path in sorted(latest_first, key=is_prose, reverse=True)[:MAX_FILES]:
        content = contents[path]
        if content is None and is_prose(path):
            content = _on_disk(path)
        if content:
            files.append(WrittenFile(path, content[:MAX_FILE_CHARS]))
    return tuple(files)


def _edited(text: str | None, edit: Edit) -> str | None:
    if text is None or not edit.old or edit.old not in text:
        return None
    # Capped, so that repeated edits cannot multiply a text beyond the memory that we have.
    times = 1 + MAX_FILE_CHARS // (1 + len(edit.new)) if edit.everywhere else 1
    return text.replace(edit.old, edit.new, times)


def _on_disk(path: str) -> str | None:
    try:
        with open_regular(Path(path)) as file:
            return file.read(4 * MAX_FILE_CHARS).decode("utf-8-sig", "replace")
    except OSError:
        return None  # Moved or deleted since. The reply still stands for the turn.
