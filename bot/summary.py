"""The end of a round, and a week with nothing to ask: how it went, and what to do next."""

from collections import Counter
from collections.abc import Sequence

from bot.finding.buttons import Pending
from bot.overview.buttons import Window
from bot.review.buttons import Open, StartReview
from bot.review.card import undo_key
from bot.review.rounds import mark_old_key, sign
from bot.screens import words
from bot.screens.screen import Copy, Key, Row, Screen, dotted, escape, in_rows, lines, screen
from bot.skills import standing
from bot.threads.screens import CHASE, quiet_line
from core.app import App
from core.decisions.cases import SkillStatus
from core.entries.model import Outcome, Void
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
_BY_THE_MAILBOX = {Outcome.NEUTRAL, Void.BOUNCED}
_LOOK_AROUND = [Key("📋 What is waiting", Pending()), standing.RANKING]
_ASK_THE_AGENT = "Give your agent the prompt, and it will propose an edit."

_Said = tuple[str | None, list[Key | None]]


def round_done(app: App, finished: Round, chat_id: int, *, is_seen: bool = True) -> Screen:
    """Without `is_seen` it redraws an earlier message, which may then say nothing new."""
    summary = summarise(app, Occasion(chat_id, f"round:{finished.id}", is_seen))
    members = [member for card in finished.cards for member in card]
    judged = {one.status.artifact.id for one in summary.todos if isinstance(one, EditJudged)}
    others = [one for one in gains(app, finished) if one.case.artifact.id not in judged]
    shown, due = others[:_MOST_GAINS], summary.still_due
    texts, keys = _todos(summary)
    unexplained = [
        one.case.artifact for one in shown if [standing.explain_key(one.case.artifact)] not in keys
    ]
    keys += [
        *standing.explain_keys(unexplained),
        [Key(f"▶️ Next {min(due, ROUND_SIZE)}", StartReview()) if due else None],
        *in_rows(_reopeners(members), 4),
        mark_old_key(summary.old, app.local_now()),
        [undo_key(finished)],
    ]
    return screen(
        lines(
            dotted("<b>Round done</b>", _tally(members)),
            _returns(summary),
            f"{due:,} still due. They can wait." if due else None,
        ),
        lines(*map(_gain, shown)),
        *texts,
        keys=keys if any(map(any, keys)) else [_LOOK_AROUND],
    )


def nothing_due(app: App, summary: Summary) -> Screen:
    texts, keys = _todos(summary)
    opening = (
        f"Nothing is due for review. {words.last_capture(latest_capture(app), app.local_now())}"
    )
    return screen(
        lines(opening, _returns(summary)),
        *texts,
        keys=[*keys, _LOOK_AROUND],
    )


def _tally(members: Sequence[Member]) -> str:
    """Wins first, whatever the order of the cards."""
    signs = Counter(map(sign, members))
    in_order = dict.fromkeys([*words.SIGNS.values(), *signs])
    return " ".join(f"{signs[one]} {one}" for one in in_order if signs[one])


def _todos(summary: Summary) -> tuple[list[str | None], list[Row]]:
    """Their keys are long, so each gets a row. Two about one skill may share a key."""
    said = [_todo(one) for one in summary.todos]
    keys = dict.fromkeys(key for _, keys in said for key in keys)
    return [text for text, _ in said], [[key] for key in keys]


def _returns(summary: Summary) -> str | None:
    said = summary.returns and words.returns(summary.returns)
    return f"In the last three months, {said[0].lower()}{said[1:]}" if said else None


def _todo(todo: ToDo) -> _Said:
    match todo:
        case EditJudged(status=status):
            return _judged(status)
        case WhomToChase(threads=threads):
            return f"🔔 {quiet_line(threads)}", [CHASE]
        case NewLesson(artifact=skill, lesson=first, others=others, entries=entries):
            habits = (escape(lesson_wording.lesson(one, entries)) for one in (first, *others))
            return lines(f"✍️ {words.title(skill)}", *habits, _ASK_THE_AGENT), [_prompt(skill)]
        case LessonTried(artifact=skill, by_version=by_version):
            said = (
                f"✍️ {words.title(skill)}, since your edit\n{lesson_wording.corrected(by_version)}"
            )
            return said, [standing.explain_key(skill)]
        case ShorterWindow(proposal=found):
            days = counted(found.days, "day")
            said = (
                f"⏱ {found.surface.capitalize()}: most replies came within {days}. I could ask you"
                f" then, and not wait {found.instead_of} days."
            )
            accept = Window(surface=found.surface, days=found.days, is_apart=True)
            return said, [Key(f"Ask after {days}", accept)]


def _judged(status: SkillStatus) -> _Said:
    skill, lineage = status.artifact, status.lineage
    ready, advice = standing.ready(status), standing.advise(status)
    step, key = (f"<b>{ready[0]}.</b>", ready[1]) if ready else advice or (None, None)
    if not key and lineage.needs_an_edit:
        step, key = f"It needs a better text. {_ASK_THE_AGENT}", _prompt(skill)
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
    return lines(dotted(words.title(gain.case.artifact), gained), standing.answer(lineage))


def _reopeners(members: Sequence[Member]) -> list[Key]:
    """If there are too many, those with the rarest answers, as the one win of a batch has.

    The mailbox's card names those that it settled, and has its own Undo.
    """
    asked = [member for member in members if member.act or member.answer not in _BY_THE_MAILBOX]
    uses = Counter(member.answer for member in asked)
    kept = sorted(asked, key=lambda member: uses[member.answer])[:_MOST_REOPENERS]
    return [
        Key(f"#{member.id} {sign(member)}", Open(entry=member.id))
        for member in members
        if member in kept
    ]
