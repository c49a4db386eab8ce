"""What a report holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import Enum, auto

from core.entries.history import SIGNAL_VALUES
from core.entries.model import Entry, Outcome
from core.reports.edits import JudgedEdit
from core.scoring.comparison import WinRate
from core.scoring.model import Counts
from core.scoring.score import score
from core.skills.model import Artifact
from core.text import clip, one_line
from core.versions.caveats import Caveats
from core.versions.lineage import Lineage
from core.versions.queries import Past

MAX_DRAFT = 2_000  # Characters.

_MAX_REMARK = 600
_LATEST_NOTES = 3


class Fate(Enum):
    WON = auto()
    DID_NOT_WIN = auto()
    NO_RESULT = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Listed:
    """An entry, cut to what the page shows of it."""

    id: int
    day: date
    summary: str
    recipient: str | None
    outcome: Outcome | None
    fate: Fate
    version: str | None = None  # Of the skill that it is listed under.
    request: str = ""
    draft: str = ""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Skill:
    artifact: Artifact
    past: Past
    outlook: Caveats
    edits: Sequence[JudgedEdit]
    entries: Sequence[Listed]  # Newest first.

    @property
    def lineage(self) -> Lineage:
        return self.past.lineage

    @property
    def rate(self) -> WinRate:
        """Of all its versions."""
        return sum((version.rate for version in self.lineage.versions), WinRate())

    @property
    def misses(self) -> int:
        return self.rate.results - self.rate.wins

    @property
    def checks(self) -> Counts:
        return score(self.artifact, self.past.tallies).checks


@dataclass(frozen=True, kw_only=True)
class Report:
    made_at: datetime
    skills: Sequence[Skill]
    uncredited: Sequence[Listed]
    listed: int
    with_drafts: int
    total: int

    @property
    def most_to_gain(self) -> Skill | None:
        """The skill with the most drafts that did not win."""
        missing = (skill for skill in self.skills if skill.misses)
        return max(missing, key=lambda skill: skill.misses, default=None)

    @property
    def leaning_worse(self) -> list[Skill]:
        return [
            skill
            for skill in self.skills
            if skill.lineage.decline or ((now := skill.lineage.current) and now.leans_worse)
        ]


def listed(entry: Entry, now: datetime, *, with_draft: bool) -> Listed:
    notes = entry.notes[-_LATEST_NOTES:] if with_draft else ()
    return Listed(
        id=entry.id,
        day=entry.timestamp.astimezone(now.tzinfo).date(),
        summary=one_line(entry.summary, 140),
        recipient=entry.recipient and one_line(entry.recipient, 60),
        outcome=entry.outcome,
        fate=_fate(entry, now),
        request=clip(entry.request, _MAX_REMARK) if with_draft else "",
        draft=clip(entry.output or entry.summary, MAX_DRAFT) if with_draft else "",
        notes=tuple(clip(note, _MAX_REMARK) for note in notes),
    )


def _fate(entry: Entry, now: datetime) -> Fate:
    if entry.outcome not in SIGNAL_VALUES or entry.due_at > now:
        return Fate.NO_RESULT
    return Fate.WON if entry.outcome is Outcome.POSITIVE else Fate.DID_NOT_WIN
