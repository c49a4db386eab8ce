"""The file changes in the two kinds of diff that Codex writes."""

import re
from collections.abc import Iterator

from core.transcripts.jsonl import Row
from core.transcripts.steps import Change, Removed, Replaced, WrittenFile, object_in, text_in

_FILE_HEADER = r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)\n"
_MOVE = "*** Move to: "


def changes_in_patch(patch: str) -> Iterator[Change]:
    """From the input of the `apply_patch` tool."""
    _, *parts = re.split(_FILE_HEADER, patch.partition("\n*** End Patch")[0] + "\n")
    for action, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        path = name.strip()
        if action == "Add":
            yield WrittenFile(path, _side(body, "+"))
        elif action == "Delete":
            yield Removed(path)
        else:
            moved_to = body.partition("\n")[0][len(_MOVE) :] if body.startswith(_MOVE) else ""
            yield from _changes_in_diff(path, body, moved_to.strip())


def changes_reported(changes: Row) -> Iterator[Change]:
    """From the event that follows a patch."""
    for path in changes:
        change = object_in(changes, path)
        match change.get("type"):
            case "add":
                yield WrittenFile(path, text_in(change, "content"))
            case "delete":
                yield Removed(path)
            case "update":
                diff, moved_to = text_in(change, "unified_diff"), text_in(change, "move_path")
                yield from _changes_in_diff(path, diff, moved_to)


def _changes_in_diff(path: str, diff: str, moved_to: str) -> Iterator[Change]:
    """From the hunks that update one file."""
    if moved_to:
        yield Removed(path)
        yield Replaced(moved_to, "", "")  # Touched, even if no hunk follows.
    for hunk in re.split(r"(?m)^@@.*\n", diff):
        old, new = _side(hunk, " -"), _side(hunk, " +")
        if old != new:
            yield Replaced(moved_to or path, old, new)


def _side(hunk: str, marks: str) -> str:
    """The lines that start with one of `marks`. A blank line is context that lost its space."""
    lines = (line or " " for line in hunk.split("\n")[:-1])
    return "".join(f"{line[1:]}\n" for line in lines if line[0] in marks)
