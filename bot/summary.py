"""The end of a round, and a week with nothing to ask: how it went, and what to do next."""

from collections import Counter
from collections.abc import Sequence

from bot.finding.buttons import Pending
from bot.overview.buttons import Window
from bot.review.buttons import Open, StartReview
from bot.review.card import undo_key
from bot.review.rounds import mark_old_key, sign
from bot.screens import words
from bot.screens.screen import Copy, Key, Screen, dotted, escape, in_rows, lines, screen
from bot.skills import standing
from bot.threads.screens import CHASE, quiet_line
from core.app import App
from core.decisions.cases import SkillStatus
from core.entries.queries import latest_capture
from core.lessons import wording as lesson_wording
from core.reports.summary import Gain, Occasion, Summary, gains, summarise
from core.reports.todos import (
    EditJudged,
    LessonTried,
    NewLesson,
    ShorterWindow,
    ToDo,
    WhomToChase,
)
from core.review.rounds import ROUND_SIZE, Member, Round
from core.scoring.comparison import Verdict
from core.skills.model import Artifact
from core.text import counted

_MOST_GAINS = 4
_MOST_REOPENERS = 12  # A batch may hold hundreds. Any one of them leads to the rest.

_Said = tuple[str | None, list[Key | None]]  # Its keys are long, so each gets a row.


def round_done(app: App, finished: Round, chat_id: int, *, is_seen: bool = True) -> Screen:
    """Without `is_seen` it redraws an earlier message, which may then say nothing new."""
    summary = summarise(app, Occasion(chat_id, f"round:{finished.id}", is_seen))
    members = [member for card in finished.cards for member in card]
    signs = Counter(map(sign, members))
    told = {one.status.artifact.id for one in summary.todos if isinstance(one, EditJudged)}
    others = [gain for gain in gains(app, finished) if gain.case.artifact.id not in told][
        :_MOST_GAINS
    ]
    todos, due = [_todo(one) for one in summary.todos], summary.still_due
    return screen(
        lines(
            dotted("<b>Round done</b>", " ".join(f"{n} {sign}" for sign, n in signs.items())),
            _returns(summary),
            f"{due:,} still due. They can wait." if due else None,
        ),
        lines(*map(_gain, others)),
        *(text for text, _ in todos),
        keys=[
            *([key] for _, keys in todos for key in keys),
            *standing.explain_keys([gain.case.artifact for gain in others]),
            [Key(f"▶️ Next {min(due, ROUND_SIZE)}", StartReview()) if due else None],
            *in_rows(_reopeners(members), 4),
            mark_old_key(summary.old, app.local_now()),
            [undo_key(finished)],
        ],
    )


def nothing_due(app: App, summary: Summary) -> Screen:
    todos = [_todo(one) for one in summary.todos]
    opening = (
        f"Nothing is due for review. {words.last_capture(latest_capture(app), app.local_now())}"
    )
    return screen(
        lines(opening, _returns(summary)),
        *(text for text, _ in todos),
        keys=[
            *([key] for _, keys in todos for key in keys),
            [Key("📋 What is waiting", Pending()), standing.RANKING],
        ],
    )


def _returns(summary: Summary) -> str | None:
    said = summary.returns and words.returns(summary.returns)
    return f"In the last three months, {said[0].lower()}{said[1:]}" if said else None


def _todo(todo: ToDo) -> _Said:
    match todo:
        case EditJudged(status=status):
            return _judged(status)
        case WhomToChase(threads=threads):
            return f"🔔 {quiet_line(threads)}", [CHASE]
        case NewLesson(artifact=skill, lesson=lesson, entries=entries):
            said = escape(lesson_wording.lesson(lesson, entries))
            return f"✍️ {words.title(skill)}\n{said} Your agent can mend that.", [_prompt(skill)]
        case LessonTried(artifact=skill, by_version=by_version):
            said = (
                f"✍️ {words.title(skill)}, since your edit\n{lesson_wording.corrected(by_version)}"
            )
            return said, [standing.explain_key(skill)]
        case ShorterWindow(proposal=found):
            days = counted(found.days, "day")
            said = (
                f"⏱ Most replies to your {found.surface} came within {days}. I could ask you then,"
                f" and not after {found.instead_of}."
            )
            return said, [Key(f"Ask after {days}", Window(surface=found.surface, days=found.days))]


def _judged(status: SkillStatus) -> _Said:
    skill, lineage = status.artifact, status.lineage
    ready, advice = standing.ready(status), standing.advise(status)
    step, key = (f"<b>{ready[0]}.</b>", ready[1]) if ready else advice or (None, None)
    if not key and lineage.needs_an_edit:
        step, key = "Your agent can propose a better text.", _prompt(skill)
    has_verdict = lineage.verdict in {Verdict.BETTER, Verdict.WORSE}
    said = lines(
        dotted(words.title(skill), "<b>The verdict is in.</b>" if has_verdict else None),
        standing.answer(lineage),
        standing.decline(lineage),
        step,
    )
    back = standing.restore_key(skill, status.way_back) if status.way_back else None
    return said, [key or back, standing.explain_key(skill)]


def _prompt(skill: Artifact) -> Key:
    return Key("📋 Copy the prompt", Copy(lesson_wording.prompt(skill.name)))


def _gain(gain: Gain) -> str:
    counts, lineage = gain.current, gain.case.lineage
    by_value = {1: counts.helped, -1: counts.hurt, 0: counts.neutral}
    gained = " ".join(f"+{n:,} {words.LABEL_SIGNS[value]}" for value, n in by_value.items() if n)
    earlier = f"{gain.earlier:,} for an earlier version" if gain.earlier else None
    return lines(dotted(words.title(gain.case.artifact), gained, earlier), standing.answer(lineage))


def _reopeners(members: Sequence[Member]) -> list[Key]:
    """If there are too many, those with the rarest answers, as the one win of a batch has."""
    uses = Counter(member.answer for member in members)
    kept = sorted(members, key=lambda member: uses[member.answer])[:_MOST_REOPENERS]
    return [
        Key(f"#{member.id} {sign(member)}", Open(entry=member.id))
        for member in members
        if member in kept
    ]
