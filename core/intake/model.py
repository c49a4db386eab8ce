"""An entry before it is stored."""

from dataclasses import dataclass, field
from datetime import datetime

from core.drafts.model import DraftId
from core.entries.model import Json, Origin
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
    machine_id: str | None = None  # The one that wrote it.
    position: int = 0  # Among the drafts of its turn.
    rewords: DraftId | None = None  # If that one's entry is open, this is only its next draft.
    correction: str = ""  # What the person asked of that draft, in their own words.
    follows: DraftId | None = None  # The draft whose entry's credit carries on to this one.
    follows_up: bool = False  # On a message of any session.
    step_of: DraftId | None = None  # The step before it, in a sequence that one turn wrote.

    @property
    def draft(self) -> DraftId:
        return DraftId(self.key, self.position)


@dataclass(frozen=True)
class Credit:
    """A skill that was loaded for a piece of work."""

    skill: SkillUse
    given: str | None = None  # The text that the model was given, if its folder holds another.
