"""Which of a file's columns holds which field of an entry."""

import dataclasses
import unicodedata
from collections.abc import Collection, Mapping
from functools import lru_cache

from core.entries.model import Outcome
from core.errors import OutcomeError
from core.exchange.entries.dates import split_heading
from core.surfaces import Surface
from core.text import one_line

# The user's own choices, as (field, column). A blank column leaves the field unread.
Chosen = tuple[tuple[str, str], ...]

# Other names for each field. Where a file has several, the field's own wins, then the earliest.
_SYNONYMS = {
    "timestamp": ("ts_created", "created_at", "created", "datetime", "date", "ts", "when", "time"),
    "timezone": ("tz",),
    "surface": (),
    "summary": ("title", "decision", "description"),
    "request": ("prompt",),
    "output": ("reply", "draft"),
    "recipient": (),
    "prediction": (),
    "predicted_surface": (),
    "probability": (),
    "window_days": ("expected_outcome_window_days", "outcome_window_days", "window"),
    "due_at": (),
    "outcome": ("result",),
    "outcome_marked_at": ("marked_at", "outcome_date"),
    "void": (),
    "worth": (),
    "currency": (),
    "thread": (),
    "messages": (),
    "note": ("notes", "comment", "comments"),
    "note_lines": (),
    "skills": ("skill",),
    "ref": ("id",),
    "batch": (),
    "owner": (),
    "session_id": ("session",),
    "stake_signals": (),
    "classifier_metadata": (),
    "critic_verdict": ("critic_metadata",),
}
FIELDS = tuple(_SYNONYMS)
_MOST_LISTED = 60


@dataclasses.dataclass(frozen=True)
class Layout:
    """What the user says about a foreign file, so that it needs no editing."""

    columns: Chosen = ()
    # The file's own words for outcomes. If there are any, every other word leaves its entry open.
    outcomes: Mapping[str, Outcome] = dataclasses.field(default_factory=dict)
    surface: Surface | None = None  # For rows that name none.


AS_NAMED = Layout()


def fold(word: str) -> str:
    """A word without its case, spaces and punctuation: `Window (days)` is `window_days`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", word).casefold()))


@lru_cache(maxsize=64)
def match_columns(names: tuple[str, ...], chosen: Chosen = ()) -> Mapping[str, str]:
    """The file's name for each field that it has."""
    spelled = _spellings(names)
    columns = {field: spelled[fold(name)] for field, name in chosen if fold(name) in spelled}
    free = {folded: name for folded, name in spelled.items() if name not in columns.values()}
    for field, synonyms in _SYNONYMS.items():
        if field not in dict(chosen):
            for candidate in map(fold, (field, *synonyms)):
                if candidate in free:
                    columns.setdefault(field, free[candidate])
    return columns


def can_hold_entries(names: tuple[str, ...], chosen: Chosen = ()) -> bool:
    columns = match_columns(names, chosen)
    return "timestamp" in columns and ("summary" in columns or "predicted_surface" in columns)


def check_chosen(names: Collection[str], chosen: Chosen) -> None:
    spelled = _spellings(tuple(names))
    for _, name in chosen:
        if name and fold(name) not in spelled:
            raise OutcomeError(f"it has no column {name!r}; its columns are {listed(names)}")


def listed(names: Collection[str]) -> str:
    shown = [repr(one_line(name, 40)) for name in names if name]
    return ", ".join(shown[:_MOST_LISTED] + ["…"] * (len(shown) > _MOST_LISTED)) or "none"


def _spellings(names: tuple[str, ...]) -> dict[str, str]:
    """`Date (UTC)` also answers to `date`. Of columns that are spelled alike, the first does."""
    without_zones = {fold(split_heading(name)[0]): name for name in reversed(names)}
    spelled = without_zones | {fold(name): name for name in reversed(names)}
    spelled.pop("", None)
    return spelled
