"""Which of a file's columns holds which field of an entry."""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache

# Other names for each field. Where a file has several, the field's own wins, then the earliest.
_SYNONYMS = {
    "timestamp": ("ts_created", "created_at", "created", "datetime", "date", "ts", "when", "time"),
    "surface": (),
    "summary": ("title", "decision", "description"),
    "request": ("prompt",),
    "output": ("reply", "draft"),
    "prediction": (),
    "predicted_surface": (),
    "window_days": ("expected_outcome_window_days", "outcome_window_days", "window"),
    "outcome": ("result",),
    "outcome_marked_at": ("marked_at", "outcome_date"),
    "void": (),
    "note": ("notes", "comment", "comments"),
    "skills": ("skill",),
    "ref": ("id",),
    "session_id": ("session",),
    "stake_signals": (),
    "classifier_metadata": (),
    "critic_verdict": ("critic_metadata",),
}


def fold(word: str) -> str:
    """A word without its case, spaces and punctuation: `Window (days)` is `window_days`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", word).casefold()))


@lru_cache(maxsize=64)
def match_columns(names: tuple[str, ...]) -> Mapping[str, str]:
    """The file's name for each field that it has."""
    spelled = {fold(name): name for name in reversed(names)}
    columns: dict[str, str] = {}
    for field, synonyms in _SYNONYMS.items():
        for candidate in map(fold, (field, *synonyms)):
            if candidate in spelled:
                columns.setdefault(field, spelled[candidate])
    return columns


def can_hold_entries(names: tuple[str, ...]) -> bool:
    columns = match_columns(names)
    return "timestamp" in columns and ("summary" in columns or "predicted_surface" in columns)
