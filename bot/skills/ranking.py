"""The reply to /rank."""

from collections.abc import Mapping, Sequence

from bot.review.buttons import StartReview
from bot.screens import words
from bot.screens.screen import Key, Row, Screen, dotted, in_rows, inline, lines, screen
from bot.skills import standing
from bot.skills.buttons import Explain, Preview, Rank
from core.reports.ranking import Ranking
from core.scoring.formulas import DEFAULT_HALF_LIFE_DAYS
from core.scoring.score import THIN_EVIDENCE, Score
from core.scoring.words import capability, figure
from core.versions.lineage import Lineage

_PAGE_LENGTH = 8
_MOST_UNRANKED = 3
_LEGEND = "A win is a 👍. The score weighs 👍 against 👎, cautiously, and leaves 😐 out."
_THIN = f"Thin: it rests on fewer than {THIN_EVIDENCE} of those, so it may be luck."


def on_page(ranked: Ranking, page: int) -> Sequence[Score]:
    return ranked.scores[_first(ranked, page) :][:_PAGE_LENGTH]


def ranking(ranked: Ranking, page: int, lineages: Mapping[int, Lineage]) -> Screen:
    """`lineages` are those of the skills `on_page`."""
    if not ranked.scores:
        return screen(
            "No skill has a result yet. Say how one of their drafts went, and it will be here.",
            *_unranked(ranked),
            keys=[[Key("▶️ Review", StartReview(), "primary")]],
        )
    first, pages = _first(ranked, page), standing.page_count(len(ranked.scores), _PAGE_LENGTH)
    here = Rank(page=first // _PAGE_LENGTH, **vars(ranked.ordering))
    shown = list(enumerate(on_page(ranked, page), first + 1))
    explain = [
        Key(f"{place}. {standing.short_name(score.artifact)}", Explain(artifact=score.artifact.id))
        for place, score in shown
    ]
    is_thin = any(score.is_thin for _, score in shown)
    return screen(
        lines(
            dotted("<b>Ranking</b>", f"page {here.page + 1} of {pages}" if pages > 1 else None),
            f"<i>{_ordering(ranked)}</i>",
        ),
        *(_row(n, s, lineages[s.artifact.id], here.by_capability) for n, s in shown),
        *_unranked(ranked),
        f"<i>{lines(_LEGEND, _THIN if is_thin else None)}</i>",
        keys=[
            *in_rows(explain, 2),
            standing.pager(here, here.page, pages, "Previous", "Next"),
            _switches(here),
            [Key("⚖️ Reconcile", Preview())],
        ],
    )


def _first(ranked: Ranking, page: int) -> int:
    """An old button may ask for a page that is gone."""
    return min(page, standing.page_count(len(ranked.scores), _PAGE_LENGTH) - 1) * _PAGE_LENGTH


def _ordering(ranked: Ranking) -> str:
    ordering = ranked.ordering
    basis = "the score of the text in use"
    if ordering.by_capability:
        basis = f"capability: success rate under {inline(capability(ranked.context), 60)}"
    half_life = ordering.half_life_days
    return f"By {basis}" + (f", with recency (half-life {half_life:g} days)." if half_life else ".")


def _row(place: int, score: Score, lineage: Lineage, by_capability: bool) -> str:
    value = score.capability_score if by_capability else score.sorting_score
    version = lineage.current.name if lineage.current else None
    return lines(
        dotted(f"{place}. {words.title(score.artifact)}", version, lineage.status),
        standing.answer(lineage),
        standing.decline(lineage),
        "⚠️ Its present text is unranked." if score.artifact.unranked else None,
        dotted(
            f"Score {figure(value)}", standing.evidence(score), "thin" if score.is_thin else None
        ),
        _earlier_signals(score, lineage),
        "⚠️ Checks pass, outcomes fail." if score.checks_pass_but_outcomes_fail else None,
    )


def _unranked(ranked: Ranking) -> list[str]:
    shown, others = ranked.unranked[:_MOST_UNRANKED], len(ranked.unranked) - _MOST_UNRANKED
    blocks = [lines(words.title(artifact), standing.unranked(artifact)) for artifact in shown]
    return [*blocks, f"… and {others:,} more unranked."] if others > 0 else blocks


def _earlier_signals(score: Score, lineage: Lineage) -> str | None:
    """The record of a skill that has no win rate to show."""
    if lineage.last_record or score.lifetime == score.current:
        return None
    return f"With earlier texts: helped {score.lifetime.helped:,}, hurt {score.lifetime.hurt:,}."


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
