"""The replies to /status, /windows and /pause."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.overview.buttons import ChooseWindow, Pause, Window
from bot.refusals import CANCEL
from bot.review.buttons import StartReview
from bot.screens import words
from bot.screens.screen import (
    Key,
    Row,
    Screen,
    dotted,
    in_rows,
    inline,
    lines,
    question,
    screen,
    section,
)
from core.review.windows import Proposal
from core.status import Status
from core.surfaces import Surface
from core.text import counted

WINDOWS_HOW = "Give a surface and its days, as in: outreach 21. /windows lists them."
DAYS_HOW = "Give a number of days, such as 10."

_PAUSES = {"1 week": 7, "2 weeks": 14, "1 month": 30}
_RESUME = Key("▶️ Resume", Pause(days=0))
_WINDOW_CHOICES = (2, 7, 14, 21, 30, 60)


class WindowChange(NamedTuple):
    surface: Surface
    days: int
    before: int


def windows(
    days: Mapping[Surface, int], proposals: Sequence[Proposal], change: WindowChange | None = None
) -> Screen:
    choices = [Key(surface.capitalize(), ChooseWindow(surface=surface)) for surface in days]
    undo = change if change and change.before != change.days else None
    keys: list[Row] = [
        *window_offers(proposals),
        *in_rows(choices, 2),
        [Key("↩️ Undo", Window(surface=undo.surface, days=undo.before)) if undo else None],
    ]
    rows = [f"{surface}: {counted(wait, 'day')}" for surface, wait in days.items()]
    listing = (section("How long until I ask", rows), window_proposals(proposals))
    if change:
        return screen(_window_change(change), *listing, "Tap one to change it.", keys=keys)
    how = "Tap one to change it, or send it with its days: outreach 21"
    return question(
        *listing, how, answer=ChooseWindow(), hint="outreach 21", keys=[*keys, [CANCEL]]
    )


def window_choice(surface: Surface, days: int) -> Screen:
    keys = [
        Key(f"{'✓ ' * (n == days)}{counted(n, 'day')}", Window(surface=surface, days=n))
        for n in _WINDOW_CHOICES
    ]
    return question(
        f"For <b>{surface}</b> I ask after {counted(days, 'day')}. How long should I wait?",
        "Tap, or send another number of days.",
        answer=ChooseWindow(surface=surface),
        hint="Days",
        keys=[*in_rows(keys, 3), [Key("‹ Back", ChooseWindow()), CANCEL]],
    )


def status(state: Status, now: datetime, group_id: int | None) -> Screen:
    is_paused = state.paused_until is not None
    review = Key("▶️ Review", StartReview(), "primary") if state.due else None
    return screen(
        lines(
            "<b>Status</b>",
            dotted(
                f"{state.due:,} due",
                f"{state.waiting:,} waiting",
                f"{state.labelled:,} labelled",
                f"{state.void:,} set aside" if state.void else None,
            ),
            f"I keep score for {counted(state.artifacts, 'skill')}." if state.artifacts else None,
            words.last_capture(state.last_capture, now),
        ),
        _schedule(state.paused_until, state.next_digest, now),
        lines(*(f"⚠️ {inline(problem, 300)}" for problem in _problems(state))),
        f"This group’s id is <code>{group_id}</code>." if group_id else None,
        "/pending lists what is open" + ("." if is_paused else ", and /pause holds the digest."),
        keys=[[review, _RESUME if is_paused else None]],
    )


def pause_offer(state: Status, now: datetime) -> Screen:
    return question(
        _schedule(state.paused_until, state.next_digest, now),
        "Pause the digest for how long? Tap, or send a date such as 15 Jan.",
        answer=Pause(days=0),
        hint="A date",
        keys=[
            [Key(text, Pause(days=days)) for text, days in _PAUSES.items()],
            [_RESUME if state.paused_until else None, CANCEL],
        ],
    )


def paused(
    until: datetime, was_until: datetime | None, next_digest: datetime, now: datetime
) -> Screen:
    was = _last_day(was_until, now) if was_until and was_until != until else None
    return screen(
        _schedule(until, next_digest, now),
        was and f"That replaces the pause through {was}.",
        keys=[[_RESUME]],
    )


def resumed(was_until: datetime | None, next_digest: datetime, now: datetime) -> Screen:
    return screen(
        f"Resumed. The pause was to last through {_last_day(was_until, now)}."
        if was_until
        else "The digest was not paused, so nothing changed.",
        _schedule(None, next_digest, now),
        keys=[[Key("▶️ Review now", StartReview())]],
    )


def window_proposals(proposals: Sequence[Proposal]) -> str:
    return lines(
        *(
            f"💡 Your {p.surface} results take about {counted(p.days, 'day')}, not {p.instead_of}."
            for p in proposals
        )
    )


def window_offers(proposals: Sequence[Proposal]) -> list[Row]:
    return [
        [
            Key(
                f"Use {counted(p.days, 'day')} for {p.surface}",
                Window(surface=p.surface, days=p.days),
            )
        ]
        for p in proposals
    ]


def _window_change(change: WindowChange) -> str:
    surface, days, before = change
    if days == before:
        return f"<b>{surface.capitalize()}</b> is at {counted(days, 'day')} already."
    return (
        f"<b>{surface.capitalize()}</b> went from {before:,} to {counted(days, 'day')}, for new"
        " entries. Those that wait already keep their date."
    )


def _last_day(until: datetime, now: datetime) -> str:
    return words.day(until - timedelta(seconds=1), now)


def _schedule(until: datetime | None, next_digest: datetime, now: datetime) -> str:
    return lines(
        f"Paused through {_last_day(until, now)}. Capture goes on." if until else None,
        f"Next digest: {words.day_and_time(next_digest, now)}.",
    )


def _problems(state: Status) -> list[str]:
    decisions = counted(state.pending_decisions, "decision waits", "decisions wait")
    found = (
        state.digest_refusal and f"The last digest was refused: {state.digest_refusal}",
        state.bot_fault,
        *(f"{person.trouble}, so their drafts wait." for person in state.unreached[:10]),
        state.spooled and f"{counted(state.spooled, 'turn')} not stored yet. I keep trying.",
        state.overflow,
        state.pending_decisions and f"{decisions} for the machine with the files to sync.",
        state.classifier_problem
        and f"The shipped classifier is in use. {state.classifier_problem}",
    )
    return [problem for problem in found if isinstance(problem, str)]
