"""One page of everything, for the big screen. It needs no network and no server."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from enum import Enum, auto
from pathlib import Path

import sqlalchemy as sa

from core.app import App
from core.decisions import cases
from core.decisions.model import Action, Execution, Record
from core.decisions.rules import Case
from core.entries import loading, queries
from core.entries.history import SIGNAL_VALUES, Thread
from core.entries.model import Entry, Outcome, Worth
from core.entries.visibility import visible
from core.errors import OutcomeError
from core.files import real_path, write_atomically
from core.lessons import queries as lessons
from core.lessons import wording as lesson_wording
from core.lessons.model import Corrected
from core.reports.edits import JudgedEdit, edits_of
from core.review import statistics
from core.review.statistics import Returns
from core.scoring.comparison import Advice, percent
from core.skills import catalog
from core.skills.model import Artifact
from core.store.tables import entries, entry_skills
from core.text import clip, counted, one_line
from core.versions import caveats, wording
from core.versions.caveats import Caveats
from core.versions.lineage import Lineage

MAX_DRAFT = 2_000  # Characters.

_MAX_REMARK = 600
_LATEST_REMARKS = 3

MAX_ENTRIES = 10_000  # The newest are listed. The rates count all.
MAX_DRAFTS = 2_000  # Older entries show only their summary.

_MOST_EDITS = 12
_PAGE = 500

SIGNATURE = '<meta name="generator" content="Outcome Review">'

_ACTS = {Action.INSTALL: "Promoted", Action.ROLLBACK: "Rolled back"}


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


_Credits = dict[int, list[tuple[Listed, str]]]  # By artifact: entries, and their texts.


def as_html(app: App) -> str:
    """The entries in it are those that `app.viewer` may see."""
    with app.ledger.snapshot() as db:
        report = _gather(db, app)
    return render(report)


def save(app: App, file: Path) -> None:
    """It holds drafts, so it is private. It replaces no file but an earlier report."""
    file = real_path(file)
    if file.exists() and not _is_replaceable(file):
        raise OutcomeError(f"{file} exists and is not a report. Choose another name.")
    if not file.parent.is_dir():
        raise OutcomeError(f"There is no folder {file.parent}.")
    write_atomically(file, as_html(app).encode())


def _is_replaceable(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as found:
        start = found.read(500)
    return not start or SIGNATURE.encode() in start


def _gather(db: sa.Connection, app: App) -> Report:
    sent = visible(app.viewer) & entries.c.void.is_(None)
    newest = sa.select(entries.c.id).where(sent).order_by(entries.c.timestamp.desc(), entries.c.id)
    ids = db.scalars(newest.limit(MAX_ENTRIES)).all()
    credited: _Credits = defaultdict(list)
    uncredited = []
    for start in range(0, len(ids), _PAGE):
        page = ids[start : start + _PAGE]
        texts = _credited_texts(db, page)
        for place, (entry_id, thread) in enumerate(
            zip(page, loading.threads(db, page), strict=True), start
        ):
            entry = thread.entry(entry_id)
            row = listed(entry, thread, app.local_now(), with_draft=place < MAX_DRAFTS)
            for artifact_id, fingerprint in texts[entry.id]:
                credited[artifact_id].append((row, fingerprint))
            if not texts[entry.id] and entry == thread.first:
                uncredited.append(row)
    return Report(
        made_at=app.local_now(),
        returns=statistics.returns(db, app.viewer),
        skills=_skills(db, app, catalog.in_scopes(db, None, app.viewer), credited),
        uncredited=uncredited,
        listed=len(ids),
        with_drafts=min(len(ids), MAX_DRAFTS),
        total=queries.count(db, sent),
    )


def _credited_texts(db: sa.Connection, ids: Sequence[int]) -> dict[int, list[tuple[int, str]]]:
    """A thread stands once under each skill, by the first message that the skill wrote."""
    links = sa.select(*entry_skills.c["entry_id", "artifact_id", "fingerprint"])
    found = defaultdict(list)
    for link in db.execute(links.where(entry_skills.c.entry_id.in_(ids), entry_skills.c.counts)):
        found[link.entry_id].append((link.artifact_id, link.fingerprint))
    return found


def _skills(
    db: sa.Connection, app: App, artifacts: Sequence[Artifact], credited: _Credits
) -> list[Skill]:
    """Those with a signal, a decision or an entry, the ones with most results first."""
    shown = [
        case
        for case in cases.load(db, artifacts, app.settings.thresholds, app.now())
        if credited[case.artifact.id] or case.score.tallies or case.history.records
    ]
    warnings = caveats.load(db, {case.artifact.id: case.lineage for case in shown}, app.now())
    skills = []
    for case in shown:
        artifact, lineage = case.artifact, case.lineage
        names = {name: version.name for version in lineage.versions for name in version.names}
        skill = Skill(
            case,
            warnings[artifact.id],
            lessons.before_and_after(db, artifact.id, lineage, app.viewer),
            edits_of(db, app, artifact, lineage, _MOST_EDITS),
            [replace(row, version=names.get(text)) for row, text in credited[artifact.id]],
        )
        skills.append(skill)
    return sorted(skills, key=lambda skill: -skill.results)


_FATES = {Fate.WON: "Won", Fate.DID_NOT_WIN: "Did not win", Fate.NO_RESULT: "No result"}


def render(report: Report) -> str:
    import jinja2  # Here, so that a bot that makes no report does not hold it.

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("core.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"counted": counted, "percent": percent}
    templates.globals |= {
        "words": wording,
        "lesson_words": lesson_wording,
        "axis_end": _axis_end,
        "decision": _decision,
        "FATES": _FATES,
        "MAX_DRAFT": MAX_DRAFT,
        "SIGNATURE": SIGNATURE,
    }
    return templates.get_template("report.html").render(report=report)


def _axis_end(skill: Skill) -> float:
    """The next tenth past every interval, so that rates of 3% and 12% can be told apart."""
    ends = (v.rate.interval[1] for v in skill.lineage.versions if v.rate.results)
    return math.ceil(10 * max(ends, default=1)) / 10


def _decision(skill: Skill, record: Record) -> str:
    judged, restored = (skill.lineage.of(text) for text in (record.fingerprint, record.restored))
    parts = (
        _ACTS.get(record.action, record.action.capitalize()),
        judged.name if judged else None,
        f"to {restored.name}" if restored else None,
        None if record.execution is Execution.APPLIED else f"({record.execution})",
    )
    return " ".join(filter(None, parts))
