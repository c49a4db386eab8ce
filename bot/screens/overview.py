"""The replies to /stats, /status, /windows and /pause."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from bot.buttons.entries import Review
from bot.buttons.overview import Pause, Window
from bot.screens import words
from bot.screens.screen import Key, Row, Screen, dotted, inline, lines, screen, section
from core.entries.model import Outcome
from core.entries.statistics import HEALTHY_RATE, Statistics
from core.entries.windows import Proposal
from core.ratchet.reasons import CHECKS_PASS_OUTCOMES_FAIL
from core.scoring.score import Score
from core.stakes.surfaces import Surface
from core.status import Status
from core.text import counted

_PAUSES = {"1 week": 7, "2 weeks": 14, "1 month": 30}
_RESUME = Key("▶️ Resume", Pause(days=0))
_NUDGE = "Under half are labelled, so the scores may mislead. One round takes a minute."


def stats(figures: Statistics, scores: Sequence[Score]) -> Screen:
    is_low = figures.rate is not None and figures.rate < HEALTHY_RATE
    outcomes = figures.outcomes
    suspects = [score.artifact for score in scores if score.checks_pass_but_outcomes_fail]
    return screen(
        lines(
            "<b>Stats</b>",
            _rate(figures),
            dotted(*(f"{outcomes[o]:,} {words.SIGNS[o]}" for o in Outcome)) if outcomes else None,
            f"{figures.waiting:,} not due yet." if figures.waiting else None,
        ),
        _NUDGE if is_low else None,
        section("The critic", [words.critic_record(record) for record in figures.critic]),
        *(lines(f"⚠️ {words.title(one)}", CHECKS_PASS_OUTCOMES_FAIL) for one in suspects[:5]),
        _proposed(figures.proposals),
        keys=[
            [Key("▶️ Review", Review(), "primary") if is_low else None],
            *_accept(figures.proposals),
        ],
    )


def windows(days: Mapping[Surface, int], proposals: Sequence[Proposal]) -> Screen:
    return screen(
        lines(
            "<b>How long until I ask</b>",
            *(f"{surface}: {counted(wait, 'day')}" for surface, wait in days.items()),
        ),
        _proposed(proposals),
        "To set one for new entries: <code>/windows outreach 21</code>",
        keys=_accept(proposals),
    )


def status(state: Status, now: datetime, group_id: int | None) -> Screen:
    return screen(
        lines(
            "<b>Status</b>",
            dotted(
                f"{state.due:,} due", f"{state.waiting:,} waiting", f"{state.labelled:,} labelled"
            ),
            dotted(counted(state.artifacts, "skill"), counted(state.signals, "signal")),
            words.last_capture(state.last_capture, now),
        ),
        _schedule(state.paused_until, state.next_digest, now),
        lines(*(f"⚠️ {inline(problem, 300)}" for problem in _problems(state))),
        f"This group’s id is <code>{group_id}</code>." if group_id else None,
    )


def pause_offer(state: Status, now: datetime) -> Screen:
    return screen(
        _schedule(state.paused_until, state.next_digest, now),
        "Pause the digest for how long? For a date, send <code>/pause 15 Jan</code>.",
        keys=[
            [Key(text, Pause(days=days)) for text, days in _PAUSES.items()],
            [_RESUME if state.paused_until else None],
        ],
    )


def paused(until: datetime | None, next_digest: datetime, now: datetime) -> Screen:
    return screen(_schedule(until, next_digest, now), keys=[[_RESUME if until else None]])


def _rate(figures: Statistics) -> str:
    if figures.rate is None:
        return "No entry has come due yet."
    percent = 100 * figures.labelled // figures.came_due  # Rounded down, so 100% means all.
    return f"Labelled <b>{percent}%</b>: {figures.labelled:,} of {figures.came_due:,} due."


def _proposed(proposals: Sequence[Proposal]) -> str:
    return lines(
        *(
            f"💡 Your {p.surface} results take about {counted(p.days, 'day')}, not {p.instead_of}."
            for p in proposals
        )
    )


def _accept(proposals: Sequence[Proposal]) -> list[Row]:
    return [
        [
            Key(
                f"Use {counted(p.days, 'day')} for {p.surface}",
                Window(surface=p.surface, days=p.days),
            )
        ]
        for p in proposals
    ]


def _schedule(paused_until: datetime | None, next_digest: datetime, now: datetime) -> str:
    return lines(
        f"Paused until {words.day(paused_until, now)}. Capture goes on." if paused_until else None,
        f"Next digest: {words.day_and_time(next_digest, now)}.",
    )


def _problems(state: Status) -> list[str]:
    decisions = counted(state.pending_decisions, "decision waits", "decisions wait")
    found = (
        state.digest_refusal and f"The last digest was refused: {state.digest_refusal}",
        state.spooled and f"In the spool: {counted(state.spooled, 'turn')}. Run: outcome sync",
        state.pending_decisions and f"{decisions} for the machine with the files to sync.",
        state.classifier_problem
        and f"The shipped classifier is in use. {state.classifier_problem}",
    )
    return [problem for problem in found if isinstance(problem, str)]
