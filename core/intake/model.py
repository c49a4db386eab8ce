"""An entry before it is stored."""

from dataclasses import dataclass, field
from datetime import datetime

from core.drafts.model import DraftId
from core.entries.model import Json, Origin, Outcome, Void
from core.skills.usage import SkillUse
from core.surfaces import Surface


@dataclass(frozen=True, kw_only=True)
class NewEntry:
    key: str  # Names the turn, message or row that it came from, so that it is stored once.
    origin: Origin
    timestamp: datetime
    surface: Surface
    summary: str
    request: str = ""
    output: str = ""
    prediction: str | None = None
    window_days: int | None = None  # None takes the surface's window.
    session_id: str | None = None
    stake_signals: tuple[str, ...] = ()
    classifier_metadata: Json | None = None
    critic_verdict: Json | None = None
    context: Json | None = None
    extra: Json = field(default_factory=dict)  # Imported fields that have no column.
    recipient: str | None = None
    batch: str | None = None  # Shared by the entries that one turn started, if it started several.
    probability: float | None = None  # Of the prediction coming true.
    owner: int | None = None


@dataclass(frozen=True)
class NewDraft:
    """What an agent wrote in one turn for one message."""

    id: DraftId
    entry: NewEntry  # What it becomes, unless it rewords an open entry.
    rewords: DraftId | None = None
    follows: DraftId | None = None  # The draft whose entry's credit carries on to a new entry.


@dataclass(frozen=True)
class Credit:
    """A skill that was loaded for a piece of work."""

    skill: SkillUse
    given: str | None = None  # The text that the model was given, if its folder holds another.


@dataclass(frozen=True, kw_only=True)
class ImportedEntry:
    """An entry that was tracked elsewhere, with what was already known about it."""

    entry: NewEntry
    ref: str | None = None
    outcome: Outcome | None = None
    outcome_marked_at: datetime | None = None
    void: Void | None = None
    note: str | None = None
    skills: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # What `note` joins, if it holds several.
    due_at: datetime | None = None
