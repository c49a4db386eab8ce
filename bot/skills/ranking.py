"""/rank: each skill's win rate, among the skills that write the same kind of message."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.dialogue import Reply, Request, say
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
    page_count,
    pager,
    screen,
)
from bot.skills import standing
from bot.skills.buttons import Explain, OpenRanking, Preview, Rank
from core.app import App
from core.decisions import cases
from core.decisions.rules import Case
from core.errors import OutcomeError
from core.reports import ranking
from core.reports.ranking import Ranking
from core.scoring.context import capability_words
from core.scoring.score import DEFAULT_HALF_LIFE_DAYS, THIN_EVIDENCE, Ordering, Score, figure

_PAGE_LENGTH = 8
_MOST_UNRANKED = 3
_HOW = "/rank takes capability, recency and half-life DAYS, as in: /rank capability recency"
_LEGEND = (
    "👍 is a win; 😐 and 👎 are misses. The score is the lowest rate that the results support."
)
_EARLY = "An early win counts once its window has passed."
_THIN = f"Thin: fewer than {THIN_EVIDENCE} results, so it may be luck."
# As a phone types them: bare words, `--flags`, or the long dash that it makes of `--`.
_OPTION = re.compile(
    r"\s*[-–—]*(?:"
    r"(?:recency[- _])?half[- _]?life[\s=]*(?P<days>\d{1,9}(?:\.\d{1,9})?)(?:\s*d(?:ays?)?)?"
    r"|(?:by[- _])?(?P<capability>capability)"
    r"|(?:by[- _])?(?P<recency>recency)"
    r"|all"  # The chat always covers all projects.
    r")(?:\s+|$)"
)


class _Place(NamedTuple):
    surface: str | None
    number: int  # Within its surface.
    score: Score


def rank(request: Request, _: OpenRanking | None = None) -> Reply:
    return say(page_of(request.app, read_ordering(request.text)))


def turn(request: Request, button: Rank) -> Reply:
    ordering = ranking.choose_ordering(button.by_capability, False, button.half_life_days)
    return Reply(edit=page_of(request.app, ordering, button.page))


def read_ordering(text: str) -> Ordering:
    given: dict[str, str] = {}
    rest = text.lower()
    while option := _OPTION.match(rest):
        given |= {name: value for name, value in option.groupdict().items() if value}
        rest = rest[option.end() :]
    if rest:
        raise OutcomeError(_HOW)
    days = float(given["days"]) if "days" in given else None
    return ranking.choose_ordering("capability" in given, "recency" in given, days)


def page_of(app: App, ordering: Ordering, page: int = 0) -> Screen:
    ranked = ranking.rank(app, ordering)
    if not ranked.scores:
        return screen(
            "No skill has a result yet. Say how one of their drafts went, and it will be here.",
            *_unranked(ranked),
            keys=[[Key("▶️ Review", StartReview(), "primary")]],
        )
    pages = page_count(len(ranked.scores), _PAGE_LENGTH)
    here = Rank(page=min(page, pages - 1), **vars(ordering))  # An old button's page may be gone.
    places = list(_places(ranking.by_surface(app, ranked.scores)))
    shown = places[here.page * _PAGE_LENGTH :][:_PAGE_LENGTH]
    found = cases.behind(app, [place.score for place in shown])
    return screen(
        lines(
            dotted("<b>Ranking</b>", f"page {here.page + 1} of {pages}" if pages > 1 else None),
            f"<i>{_basis(ranked)}</i>",
        ),
        *_rows(shown, found, ordering),
        *_unranked(ranked),
        f"<i>{_legend([place.score for place in shown])}</i>",
        keys=[
            *in_rows([_explain_key(place) for place in shown], 2),
            pager(here, here.page, pages, "Previous", "Next"),
            _switches(here),
            [Key("⚖️ Reconcile", Preview())],
        ],
    )


def _places(grouped: Sequence[tuple[str | None, Score]]) -> Iterator[_Place]:
    taken = Counter[str | None]()
    for surface, score in grouped:
        taken[surface] += 1
        yield _Place(surface, taken[surface], score)


def _basis(ranked: Ranking) -> str:
    ordering = ranked.ordering
    basis = "the score of the version in use"
    if ordering.by_capability:
        basis = f"capability: success rate under {inline(capability_words(ranked.context), 60)}"
    half_life = ordering.half_life_days
    return f"By {basis}" + (f", with recency (half-life {half_life:g} days)." if half_life else ".")


def _rows(shown: Sequence[_Place], found: Sequence[Case], ordering: Ordering) -> Iterator[str]:
    for index, (place, case) in enumerate(zip(shown, found, strict=True)):
        starts_group = place.number == 1 or not index
        heading = place.surface.capitalize() if place.surface else "No messages"
        is_needed = starts_group and any(other.surface for other in shown)
        yield lines(f"<u>{heading}</u>" if is_needed else None, _row(place, case, ordering))


def _row(place: _Place, case: Case, ordering: Ordering) -> str:
    score, lineage = place.score, case.lineage
    return lines(
        f"{place.number}. {words.title(score.artifact)}",
        standing.answer(lineage),
        standing.decline(lineage),
        "⚠️ Its present text is unranked." if score.artifact.unranked else None,
        standing.deleted(score.artifact),
        dotted(_order_figure(score, ordering), standing.score(case)),
        _earlier_signals(case),
        "⚠️ Checks pass, outcomes fail." if score.checks_pass_but_outcomes_fail else None,
    )


def _order_figure(score: Score, ordering: Ordering) -> str | None:
    """What the rows are ordered by, if that is not the score."""
    if ordering.by_capability:
        return f"Capability {figure(score.capability_score)}"
    return f"Recent {figure(score.sorting_score)}" if ordering.half_life_days else None


def _earlier_signals(case: Case) -> str | None:
    """The record of a skill that has no win rate to show."""
    ever = case.score.lifetime
    if case.lineage.last_record or ever == case.score.current:
        return None
    return f"With earlier texts: {ever}."


def _legend(shown: Sequence[Score]) -> str:
    return lines(
        _LEGEND,
        _EARLY if any(score.early.helped for score in shown) else None,
        _THIN if any(score.is_thin for score in shown) else None,
    )


def _unranked(ranked: Ranking) -> list[str]:
    shown, others = ranked.unranked[:_MOST_UNRANKED], len(ranked.unranked) - _MOST_UNRANKED
    blocks = [lines(words.title(artifact), standing.unranked(artifact)) for artifact in shown]
    return [*blocks, f"… and {others:,} more unranked."] if others > 0 else blocks


def _explain_key(place: _Place) -> Key:
    artifact = place.score.artifact
    return Key(f"{place.number}. {standing.short_name(artifact)}", Explain(artifact=artifact.id))


def _switches(here: Rank) -> Row:
    by_capability, half_life = here.by_capability, here.half_life_days
    other_half_life = None if half_life else DEFAULT_HALF_LIFE_DAYS
    return [
        Key(
            f"{'☑' if by_capability else '☐'} By capability",
            Rank(by_capability=not by_capability, half_life_days=half_life),
        ),
        Key(
            f"{'☑' if half_life else '☐'} Recency",
            Rank(by_capability=by_capability, half_life_days=other_half_life),
        ),
    ]
