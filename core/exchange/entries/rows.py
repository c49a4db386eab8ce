"""What a file's rows are read as, and how a cell is kept from running as a formula."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from core.entries.model import Outcome, Void, Worth
from core.intake.model import NewEntry
from core.text import one_line

MAX_ROW_CHARS = 1_000_000

# A text that itself looks guarded is guarded again, so that the guard always comes off exactly.
_RISKY = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


@dataclass(frozen=True)
class Row:
    line: int  # Where the row starts. In SQLite, its position in the table.
    cells: Mapping[str, object]  # By the file's own column names.


@dataclass(frozen=True)
class BadRow:
    line: int
    cause: str


@dataclass(frozen=True)
class Footer:
    """The totals and the small print under a report's rows."""

    line: int


@dataclass(frozen=True, kw_only=True)
class ImportedEntry:
    """An entry that was tracked elsewhere, with what was already known about it."""

    line: int = field(default=0, compare=False)
    entry: NewEntry
    other_key: str = field(default="", compare=False)  # Which an earlier import may have given it.
    ref: str | None = None
    outcome: Outcome | None = None
    outcome_marked_at: datetime | None = None
    void: Void | None = None
    worth: Worth | None = None
    notes: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    due_at: datetime | None = None
    thread: str | None = None  # The file's name for it, if it has several messages.
    is_follow_up: bool = False
    remarks: tuple[str, ...] = ()  # What could not be read, and was kept only as text.


class BadValueError(ValueError):
    """One cell can't be read. The message quotes it and names the fix."""

    def __init__(self, value: object, problem: str) -> None:
        super().__init__(f"{one_line(str(value), 60)!r} {problem}")


def guarded(cell: str) -> str:
    return "'" + cell if _RISKY.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _RISKY.match(cell) else cell
