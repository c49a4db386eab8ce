"""Ranking the artifacts that have signals."""

from collections.abc import Collection
from dataclasses import dataclass

from core.app import App
from core.artifacts import catalog
from core.entries.context import latest_context
from core.errors import OutcomeError
from core.scoring import signals, tallies
from core.scoring.context import Context, capability_fingerprint
from core.scoring.formulas import DEFAULT_HALF_LIFE_DAYS
from core.scoring.score import Ordering, Score, in_order, score

MAX_HALF_LIFE_DAYS = 36_500


@dataclass(frozen=True)
class Ranking:
    scores: list[Score]
    ordering: Ordering
    context: Context


def choose_ordering(by_capability: bool, recency: bool, half_life_days: float | None) -> Ordering:
    """A half-life implies recency, and one of 0 turns it off."""
    if half_life_days is None:
        return Ordering(by_capability, DEFAULT_HALF_LIFE_DAYS if recency else None)
    if half_life_days and not 0.001 <= half_life_days <= MAX_HALF_LIFE_DAYS:
        raise OutcomeError(f"A half-life is 0 (off), or 0.001 to {MAX_HALF_LIFE_DAYS:,} days.")
    return Ordering(by_capability, half_life_days or None)


def rank(
    app: App,
    ordering: Ordering,
    scope_ids: Collection[int] | None = None,
    context: Context | None = None,
) -> Ranking:
    """Without a `context`, the capability is that of the latest captured turn."""
    half_life = ordering.half_life_days
    with app.ledger.read() as db:
        context = context or latest_context(db)
        artifacts = catalog.in_scopes(db, scope_ids)
        sums = tallies.load(db)
        weights = signals.weights(db, app.now(), half_life) if half_life else None
    capability = capability_fingerprint(context)
    scores = (
        score(artifact, sums[artifact.id], capability, weights[artifact.id] if weights else None)
        for artifact in artifacts
        if artifact.id in sums
    )
    return Ranking(in_order(scores, ordering), ordering, context)
