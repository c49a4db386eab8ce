"""The reply to /stats."""

from collections.abc import Sequence

from bot.overview.buttons import SendReport
from bot.overview.screens import window_offers, window_proposals
from bot.review.buttons import StartReview
from bot.screens import words
from bot.screens.screen import Key, Screen, dotted, lines, screen, section
from core.decisions.reasons import CHECKS_PASS_OUTCOMES_FAIL
from core.entries.model import Outcome
from core.review.predictions import ENOUGH_RESULTS, Band, Calibration
from core.review.statistics import HEALTHY_RATE, Statistics
from core.scoring.comparison import percent
from core.scoring.score import Score

_NUDGE = "Under half are labelled, so the scores may mislead. One round takes a minute."


def stats(figures: Statistics, scores: Sequence[Score]) -> Screen:
    is_low = figures.rate is not None and figures.rate < HEALTHY_RATE
    suspects = [score.artifact for score in scores if score.checks_pass_but_outcomes_fail]
    is_due = figures.came_due > figures.labelled
    return screen(
        lines("<b>Stats</b>", _rate(figures), _answers(figures), _uncounted(figures)),
        words.returns(figures.returns),
        _NUDGE if is_low else None,
        _predictions(figures.calibration) if figures.calibration else None,
        section("The critic", [words.critic_record(record) for record in figures.critic]),
        *(lines(f"⚠️ {words.title(one)}", CHECKS_PASS_OUTCOMES_FAIL) for one in suspects[:5]),
        window_proposals(figures.proposals),
        "/rank shows each skill’s record.",
        keys=[
            [
                Key("▶️ Review", StartReview(), "primary" if is_low else None) if is_due else None,
                Key("📄 Report", SendReport()) if scores else None,
            ],
            *window_offers(figures.proposals),
        ],
    )


def _rate(figures: Statistics) -> str:
    if figures.rate is None:
        return "No entry has come due yet."
    share = 100 * figures.labelled // figures.came_due  # Rounded down, so 100% means all.
    which = "due or answered early" if figures.early else "due"
    return f"Labelled <b>{share}%</b>: {figures.labelled:,} of {figures.came_due:,} {which}."


def _answers(figures: Statistics) -> str | None:
    outcomes = figures.outcomes
    return dotted(*(f"{outcomes[o]:,} {words.SIGNS[o]}" for o in Outcome)) if outcomes else None


def _uncounted(figures: Statistics) -> str:
    return lines(
        f"{figures.waiting:,} not due yet." if figures.waiting else None,
        f"{figures.void:,} set aside, as never sent, bounced or the like."
        if figures.void
        else None,
    )


def _predictions(found: Calibration) -> str:
    overall, bands = found.overall, found.bands
    return lines(
        "<b>Predictions</b>",
        f"Your agent expected {percent(overall.predicted)} to win, and {overall.rate} did.",
        *(map(_band, bands) if bands[1:] else ()),
        _against_the_base_rate(found),
    )


def _band(band: Band) -> str:
    return f"• Said about {percent(band.predicted)}: won {band.rate}"


def _against_the_base_rate(found: Calibration) -> str:
    rate = found.overall.rate
    ours, plain = f"{found.error:.2f}", f"{found.base_rate_error:.2f}"
    errors = f"Error {ours}, against {plain} for always guessing {percent(rate.share)}"
    if rate.results < ENOUGH_RESULTS:
        return f"{errors}. Under {ENOUGH_RESULTS} results, that may be luck."
    is_better = ours != plain and found.error < found.base_rate_error
    return f"{errors}: they {'beat' if is_better else 'do not beat'} that guess."
