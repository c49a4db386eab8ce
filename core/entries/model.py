"""What an entry is."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from core.surfaces import Surface

Json = Mapping[str, Any]


class Outcome(StrEnum):
    POSITIVE = "positive"
    NEGATIVE = "negative"
    NEUTRAL = "neutral"
    UNKNOWN = "unknown"


class Void(StrEnum):
    """Why an entry will never have an outcome."""

    NEVER_SENT = "never_sent"
    NOT_HIGH_STAKES = "not_high_stakes"


class Origin(StrEnum):
    HOOK = "hook"
    MANUAL = "manual"
    IMPORT = "import"


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: int
    ref: str
    key: str
    revision: int  # Goes up with each review, so that a button can tell that it is out of date.
    origin: Origin
    timestamp: datetime
    project: str | None
    surface: Surface
    summary: str
    request: str
    output: str
    prediction: str | None
    verdict: str | None
    window_days: int
    due_at: datetime
    outcome: Outcome | None
    outcome_marked_at: datetime | None
    void: Void | None
    skills: tuple[str, ...]
    notes: tuple[str, ...]
    can_undo: bool
    session_id: str | None
    stake_signals: tuple[str, ...]
    classifier_metadata: Json | None
    critic_verdict: Json | None
    context: Json | None
    extra: Json
    recipient: str | None = None
    batch: str | None = None
    probability: float | None = None
    owner: int | None = None
    drafts: int = 1

    @property
    def is_open(self) -> bool:
        return self.outcome is None and self.void is None
