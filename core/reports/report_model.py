"""What a report holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from enum import Enum, auto

from core.decisions.rules import Case
from core.entries.history import SIGNAL_VALUES, Thread
from core.entries.model import Entry, Outcome, Worth
from core.lessons.model import Corrected
from core.reports.edits import JudgedEdit
from core.review.statistics import Returns
from core.scoring.comparison import Advice
from core.skills.model import Artifact
from core.text import clip, one_line
from core.versions.caveats import Caveats
from core.versions.lineage import Lineage

MAX_DRAFT = 2_000  # Characters.

_MAX_REMARK = 600
_LATEST_REMARKS = 3


class Fate(Enum):
    WON = auto()
    DID_NOT_WIN = auto()
    NO_RESULT = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Listed:
    """A thread, by one of its entries, cut to what the page shows of it."""

    id: int
    day: date
    summary: str
    recipient: str | None
    outcome: Outcome | None
    fate: Fate
    messages: int
    worth: Worth | None
    version: str | None = None  # Of the skill that it is listed under.
    request: str = ""
    draft: str = ""
    follow_ups: tuple[str, ...] = ()
    reply: str = ""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Skill:
    case: Case
    caveats: Caveats
    corrected: Sequence[tuple[str, Corrected]]  # The version in use, then the one before it.
    edits: Sequence[JudgedEdit]
    entries: Sequence[Listed]  # Newest first.

    @property
    def artifact(self) -> Artifact:
        return self.case.artifact

    @property
    def lineage(self) -> Lineage:
        return self.case.lineage

    @property
    def in_use(self) -> Corrected:
        return self.corrected[0][1] if self.corrected else Corrected()

    @property
    def results(self) -> int:
        """Of all its versions."""
        return sum(version.rate.results for version in self.lineage.versions)

    @property
    def misses(self) -> int:
        """Those that an edit could learn from: of the version in use, once it has been judged."""
        current = self.lineage.current
        if not current or current.is_being_judged or current.is_young:
            return 0
        return current.rate.results - current.rate.wins


@dataclass(frozen=True, kw_only=True)
class Report:
    made_at: datetime
    returns: Returns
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
    def doing_worse(self) -> list[Skill]:
        return [
            skill
            for skill in self.skills
            if (current := skill.lineage.current)
            if skill.lineage.decline or current.advice is Advice.GO_BACK
        ]

    @property
    def with_lessons(self) -> list[Skill]:
        return [skill for skill in self.skills if skill.in_use.lessons]


def listed(entry: Entry, thread: Thread, now: datetime, *, with_draft: bool) -> Listed:
    brief = Listed(
        id=entry.id,
        day=entry.timestamp.astimezone(now.tzinfo).date(),
        summary=one_line(entry.summary, 140),
        recipient=thread.recipient and one_line(thread.recipient, 60),
        outcome=entry.outcome,
        fate=_fate(entry, now),
        messages=entry.messages,
        worth=entry.worth,
    )
    if not with_draft:
        return brief
    later, reply = thread.entries[thread.entries.index(entry) + 1 :], thread.mail.reply
    return replace(
        brief,
        request=clip(entry.request, _MAX_REMARK),
        draft=clip(entry.output or entry.summary, MAX_DRAFT),
        follow_ups=tuple(clip(one.output, _MAX_REMARK) for one in later[-_LATEST_REMARKS:]),
        reply=clip(reply.text, _MAX_REMARK) if reply else "",
        notes=tuple(clip(note.value, _MAX_REMARK) for note in thread.notes[-_LATEST_REMARKS:]),
    )


def _fate(entry: Entry, now: datetime) -> Fate:
    if entry.outcome not in SIGNAL_VALUES or entry.due_at > now:
        return Fate.NO_RESULT
    return Fate.WON if entry.outcome is Outcome.POSITIVE else Fate.DID_NOT_WIN
