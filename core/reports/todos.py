"""What a person could act on this week, the most valuable first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import chain, islice

import sqlalchemy as sa

from core.app import App
from core.decisions.cases import SkillStatus, judge
from core.entries.visibility import visible
from core.lessons import queries as lessons
from core.lessons.model import Corrected, Lesson
from core.lessons.recurring import FEWEST_ENTRIES
from core.review import windows
from core.review.windows import Proposal
from core.scoring.comparison import Advice, Verdict
from core.skills import catalog
from core.skills.model import Artifact, Kind
from core.store.tables import entries, entry_skills
from core.threads import quiet
from core.threads.quiet import Quiet
from core.versions.lineage import Version

IsNews = Callable[[str], bool]

_LATEST_CREDITS = 2_000
_IN_USE = timedelta(weeks=26)
_MOST_SKILLS = 20
_MOST_FOR_LESSONS = 8  # Each costs a reading of its latest drafts.
_LESSONS_AT_ONCE = 3
_MOST_QUIET = 50
_DRAFTS_TO_COMPARE = 5


@dataclass(frozen=True)
class _Notice:
    keys: Sequence[str]  # Under which it is remembered as said. They hold nobody's words.


@dataclass(frozen=True)
class EditJudged(_Notice):
    """A verdict, advice, or a decision that is ready."""

    status: SkillStatus


@dataclass(frozen=True)
class WhomToChase(_Notice):
    threads: Sequence[Quiet]


@dataclass(frozen=True)
class NewLesson(_Notice):
    """A skill's lessons come together, as one edit can mend them all and costs one version."""

    artifact: Artifact
    lesson: Lesson  # The commonest.
    others: Sequence[Lesson]
    entries: int


@dataclass(frozen=True)
class LessonTried(_Notice):
    """How an edit that followed a lesson has been corrected since, beside the version before."""

    artifact: Artifact
    by_version: Sequence[tuple[str, Corrected]]


@dataclass(frozen=True)
class ShorterWindow(_Notice):
    proposal: Proposal


ToDo = EditJudged | WhomToChase | NewLesson | LessonTried | ShorterWindow


def most_valuable(app: App, is_news: IsNews, most: int) -> list[ToDo]:
    """A verdict is rare and certain, and whom to chase does not keep. The rest can wait a week."""
    gone_quiet = quiet.listed(app, _MOST_QUIET)
    with app.ledger.read() as db:
        skills = judge(db, _in_use(db, app), app.settings.thresholds, app.now())
        judged = [one for status in skills if (one := _judged(status)) and is_news(one.keys[0])]
        advised = [one for one in judged if not _is_sure(one.status)]
        in_order: Iterator[ToDo] = chain(
            (one for one in judged if _is_sure(one.status)),
            _to_chase(gone_quiet, is_news),
            islice(_from_corrections(db, app, skills, is_news), 1),
            sorted(advised, key=lambda one: not one.status.way_back),
            _shorter_windows(db, app, is_news),
        )
        return list(islice(in_order, most))


def commonest_lesson(app: App) -> NewLesson | None:
    """Whether or not the bot has said it."""
    with app.ledger.read() as db:
        skills = judge(db, _in_use(db, app), app.settings.thresholds, app.now())
        found = _from_corrections(db, app, skills, lambda _: True)
        return next((one for one in found if isinstance(one, NewLesson)), None)


def _in_use(db: sa.Connection, app: App) -> list[Artifact]:
    """The skills that wrote the viewer's latest entries, the last used first."""
    latest = (
        sa.select(entry_skills.c.artifact_id)
        .join_from(entry_skills, entries)
        .where(visible(app.viewer), entries.c.due_at > app.now() - _IN_USE)
        .order_by(entry_skills.c.id.desc())
    )
    ids = list(dict.fromkeys(db.scalars(latest.limit(_LATEST_CREDITS))))[:_MOST_SKILLS]
    return sorted(catalog.with_ids(db, ids, app.viewer), key=lambda skill: ids.index(skill.id))


def _is_sure(status: SkillStatus) -> bool:
    has_verdict = status.lineage.verdict in {Verdict.BETTER, Verdict.WORSE}
    return has_verdict or status.decision.is_worth_offering


def _judged(status: SkillStatus) -> EditJudged | None:
    lineage = status.lineage
    if not (current := lineage.current) or status.decision.undone:  # They have chosen.
        return None
    ready = status.decision.action if status.decision.is_worth_offering else None
    warnings = bool(lineage.decline), lineage.needs_an_edit
    restored = status.history.latest.restored if status.history.latest else None
    is_followed = restored and lineage.of(restored) is current and current.advice is Advice.KEEP
    if not (ready or (current.advice and not is_followed) or any(warnings)):
        return None
    state = ":".join(map(str, (current.id, current.verdict, current.advice, *warnings)))
    # Carrying a decision out is no news of its verdict, so the two are remembered apart.
    keys = [f"ready:{state}:{ready}"] * bool(ready) + [f"judged:{state}"]
    return EditJudged(keys, status)


def _to_chase(listed: Sequence[Quiet], is_news: IsNews) -> Iterator[WhomToChase]:
    """A thread is named again only after another message has gone unanswered."""
    found = {f"quiet:{one.thread}:{one.messages}": one for one in listed}
    if keys := list(filter(is_news, found)):
        yield WhomToChase(keys, [found[key] for key in keys])


def _from_corrections(
    db: sa.Connection, app: App, skills: Sequence[SkillStatus], is_news: IsNews
) -> Iterator[NewLesson | LessonTried]:
    """Skills that can be edited, the commonest lesson first."""
    editable = [one for one in skills if one.artifact.kind in {Kind.SKILL, Kind.INSTRUCTIONS}]
    in_use = [
        (status, current, lessons.of_version(db, status.artifact.id, current, app.viewer))
        for status in editable[:_MOST_FOR_LESSONS]
        if (current := status.lineage.current)
    ]
    new = (
        _new_lesson(status.artifact, current, corrected, is_news)
        for status, current, corrected in in_use
    )
    yield from sorted(filter(None, new), key=lambda one: -one.lesson.count)
    for status, current, corrected in in_use:
        key, before = f"tried:{current.id}", status.lineage.before(current)
        if before and corrected.entries >= _DRAFTS_TO_COMPARE and is_news(key):
            earlier = lessons.of_version(db, status.artifact.id, before, app.viewer)
            if earlier.lessons:
                by_version = [(current.name, corrected), (before.name, earlier)]
                yield LessonTried([key], status.artifact, by_version)


def _new_lesson(
    skill: Artifact, version: Version, corrected: Corrected, is_news: IsNews
) -> NewLesson | None:
    new = [one for one in corrected.lessons if all(map(is_news, _keys_of(one, version)))]
    if not (told := new[:_LESSONS_AT_ONCE]):
        return None
    keys = [key for one in told for key in _keys_of(one, version)]
    return NewLesson(keys, skill, told[0], told[1:], corrected.entries)


def _keys_of(lesson: Lesson, version: Version) -> list[str]:
    """By its first corrections and not by its words, which shift as it grows."""
    first = sorted((one.entry_id, one.position) for one in lesson.corrections)[:FEWEST_ENTRIES]
    return [f"lesson:{version.id}:{entry_id}:{position}" for entry_id, position in first]


def _shorter_windows(db: sa.Connection, app: App, is_news: IsNews) -> Iterator[ShorterWindow]:
    for proposal in windows.shorter(db, app.viewer):
        if is_news(key := f"window:{proposal.surface}:{proposal.instead_of}"):
            yield ShorterWindow([key], proposal)
