"""The reply to /rank."""

from bot.buttons.skills import Explain, Rank
from bot.screens import words
from bot.screens.screen import Key, Row, Screen, dotted, in_rows, inline, label, lines, screen
from core.reports.ranking import Ranking
from core.scoring.context import capability_label
from core.scoring.formulas import DEFAULT_HALF_LIFE_DAYS
from core.scoring.score import THIN_EVIDENCE, Score

PAGE_LENGTH = 8


def ranking(ranked: Ranking, page: int) -> Screen:
    if not ranked.scores:
        return screen("No skill has a signal yet. Label a draft that a skill wrote: /review")
    pages = -(-len(ranked.scores) // PAGE_LENGTH)
    page = min(page, pages - 1)
    shown = list(enumerate(ranked.scores, 1))[page * PAGE_LENGTH :][:PAGE_LENGTH]
    here = Rank(page=page, **vars(ranked.ordering))
    explain = [
        Key(f"{place}. {label(score.artifact.name, 22)}", Explain(artifact=score.artifact.id))
        for place, score in shown
    ]
    is_thin = any(score.is_thin for _, score in shown)
    return screen(
        lines(
            dotted("<b>Ranking</b>", f"page {page + 1} of {pages}" if pages > 1 else None),
            f"<i>{_ordering(ranked)}</i>",
        ),
        *(_row(place, score, ranked.ordering.by_capability) for place, score in shown),
        f"<i>Thin: under {THIN_EVIDENCE} results, so it may be luck.</i>" if is_thin else None,
        keys=[*in_rows(explain, 2), _pager(here, pages), _switches(here)],
    )


def evidence(score: Score) -> str:
    """Labels and exit codes apart."""
    return (
        dotted(
            f"labels {words.labels(score.labels)}" if score.labels.total else None,
            f"checks {words.checks(score.checks)}" if score.checks.total else None,
            f"asserted {words.checks(score.asserted)}" if score.asserted.total else None,
        )
        or "no signal for this text yet"
    )


def lifetime(score: Score) -> str | None:
    if score.lifetime == score.current:
        return None
    return f"lifetime: helped {score.lifetime.helped:,}, hurt {score.lifetime.hurt:,}"


def _ordering(ranked: Ranking) -> str:
    ordering = ranked.ordering
    basis = "Wilson score of the current text"
    if ordering.by_capability:
        basis = f"capability: success rate under {inline(capability_label(ranked.context), 60)}"
    half_life = ordering.half_life_days
    return f"By {basis}" + (f", with recency (half-life {half_life:g} days)." if half_life else ".")


def _row(place: int, score: Score, by_capability: bool) -> str:
    value = score.capability_score if by_capability else score.sorting_score
    return lines(
        f"{place}. {words.title(score.artifact)}",
        dotted(f"<b>{value:.2f}</b>", evidence(score), "thin" if score.is_thin else None),
        lifetime(score),
        "⚠️ checks pass, outcomes fail" if score.checks_pass_but_outcomes_fail else None,
    )


def _pager(here: Rank, pages: int) -> Row:
    turns = {"‹ Previous": here.page - 1, "Next ›": here.page + 1}
    return [
        Key(text, here.model_copy(update={"page": page}))
        for text, page in turns.items()
        if 0 <= page < pages
    ]


def _switches(here: Rank) -> Row:
    capability, half_life = here.by_capability, here.half_life_days
    other_half_life = None if half_life else DEFAULT_HALF_LIFE_DAYS
    return [
        Key(
            f"{'☑' if capability else '☐'} By capability",
            Rank(by_capability=not capability, half_life_days=half_life),
        ),
        Key(
            f"{'☑' if half_life else '☐'} Recency",
            Rank(by_capability=capability, half_life_days=other_half_life),
        ),
    ]
