"""What each file format yields, and the limits that they share."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.text import one_line

MAX_FILE_BYTES = 250_000_000
MAX_ROW_CHARS = 1_000_000
ROW_TOO_LONG = f"the row is longer than {MAX_ROW_CHARS:,} characters; shorten it"


@dataclass(frozen=True)
class Row:
    line: int  # Where the row starts. In SQLite, its position in the table.
    cells: Mapping[str, object]  # By the file's own column names.


@dataclass(frozen=True)
class BadRow:
    line: int
    cause: str


class BadValueError(ValueError):
    """One cell can't be read. The message quotes it and names the fix."""

    def __init__(self, value: object, problem: str) -> None:
        super().__init__(f"{one_line(str(value), 60)!r} {problem}")
