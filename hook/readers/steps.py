"""What happens in a transcript, in terms that every harness shares."""

from typing import NamedTuple

from hook.jsonl import Row
from hook.turn import LoadedSkill, WrittenFile


class Prompt(NamedTuple):
    """Something that the user asked for."""

    id: str
    text: str
    cwd: str = ""


class Said(NamedTuple):
    """A message of the agent. Either field is empty where the row does not give it."""

    text: str
    model: str = ""


class Invoked(NamedTuple):
    """A skill's full name, for a harness that reports its folder in another row."""

    name: str


class Edit(NamedTuple):
    path: str
    old: str
    new: str
    everywhere: bool = False


class Removed(NamedTuple):
    path: str


Change = WrittenFile | Edit | Removed
Step = Prompt | Said | Invoked | LoadedSkill | Change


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
    texts = [text_in(row, key), *(text_in(block, "text") for block in objects_in(row, key))]
    return [text.strip() for text in texts if text.strip()]


def tagged(text: str, tag: str) -> str:
    """What stands between the first `<tag>` and the `</tag>` after it."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()
