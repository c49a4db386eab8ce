"""What happens in a transcript, in terms that every harness shares."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from core.transcripts.jsonl import Row

ModelCall = tuple[str, str]  # What tells it from a call with the same input, and that input.


class Prompt(NamedTuple):
    """Something that the user asked for. In a subagent's transcript, its brief."""

    id: str
    text: str
    cwd: str = ""


class Added(NamedTuple):
    """What the user said while the agent was at work."""

    text: str


class Woken(NamedTuple):
    """The harness, and not the user, sent the agent on."""

    id: str
    call: str = ""  # The call that launched the background task whose end this reports.


class Interrupted(NamedTuple):
    """The user broke in, so the hook did not fire for the work so far."""


class Ended(NamedTuple):
    """The agent stopped, and the hook fired."""


class Rewound(NamedTuple):
    """Stands in for a prompt that the user went back over, and for all that it led to."""

    id: str


class Said(NamedTuple):
    """A message of the agent. Either field is empty where the row does not give it."""

    text: str
    model: str = ""


class Launched(NamedTuple):
    """A tool call, which may go on in the background."""

    call: str


class Reported(NamedTuple):
    """A subagent finished. Its id is part of its transcript's name."""

    subagent: str


class Invoked(NamedTuple):
    """A skill's full name, for a harness that reports its folder in another row."""

    name: str


class LoadedSkill(NamedTuple):
    name: str  # As the turn invoked it: `cold-email`, or `sales:cold-email` from a plugin.
    folder: str  # Or the file, for a skill that is only one.
    text: str | None = None  # What the model was given, if the transcript shows all of it.


class Instructions(NamedTuple):
    """A file such as CLAUDE.md, as the model was given it."""

    path: str  # Empty for the project's, if the transcript does not name it.
    text: str


class Opened(NamedTuple):
    """A skill that was read like any file: to follow it, or to work on it."""

    skill: LoadedSkill


class Studied(NamedTuple):
    """The agent looked up a skill's results, or changed a skill in the shell."""


class ToolCall(NamedTuple):
    """A call that succeeded, of a tool that is not the harness's own, such as an MCP server's."""

    name: str
    arguments: Mapping[str, object]


class WrittenFile(NamedTuple):
    path: str
    content: str


class Replaced(NamedTuple):
    path: str
    old: str
    new: str
    everywhere: bool = False


class Appended(NamedTuple):
    path: str
    content: str


class Touched(NamedTuple):
    """A command may have written the files that match, and only the disk can tell what."""

    path: str  # With `*` for what the shell filled in.


class Removed(NamedTuple):
    path: str


Change = WrittenFile | Replaced | Appended | Touched | Removed
Step = (
    (Prompt | Added | Woken | Interrupted | Ended | Rewound)
    | (Said | Launched | Reported | ToolCall | Change)
    | (Invoked | LoadedSkill | Opened | Studied)
)


class Event(NamedTuple):
    at: float | None
    step: Step
    by_subagent: bool = False


# The harnesses promise no format, so a field of an unexpected type counts as absent.


def text_in(row: Row, key: str) -> str:
    value = row.get(key)
    return value if isinstance(value, str) else ""


def object_in(row: Row, key: str) -> Row:
    value = row.get(key)
    return value if isinstance(value, dict) else {}


def objects_in(row: Row, key: str) -> list[Row]:
    value = row.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def texts_in(row: Row, key: str) -> list[str]:
    """The text of a field that is either a string or a list of blocks."""
    texts = [text_in(block, "text") for block in objects_in(row, key)] or [text_in(row, key)]
    return [kept for text in texts if (kept := text.strip())]


def tagged(text: str, tag: str) -> str:
    """What stands between the first `<tag>` and the `</tag>` after it."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def untagged(text: str, *tags: str) -> str:
    """The text without these elements, in which a harness adds context to the user's words."""
    for tag in tags if "<" in text else ():
        kept, *elements = re.split(f"<{tag}[ >]", text)
        text = kept + "".join(rest.rpartition(f"</{tag}>")[2] for rest in elements)
    return text.strip()
