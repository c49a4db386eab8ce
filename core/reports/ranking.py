"""Ranking the artifacts that have signals."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from core.app import App
from core.entries.context import latest_context
from core.errors import OutcomeError
from core.scoring import recency, signals, tallies
from core.scoring.context import Context, capability_fingerprint
from core.scoring.formulas import DEFAULT_HALF_LIFE_DAYS
from core.scoring.model import Tally, Weight
from core.scoring.score import Ordering, Score, in_order, score
from core.skills import catalog
from core.skills.model import Artifact
from core.versions.grouping import current_kin

MAX_HALF_LIFE_DAYS = 36_500


@dataclass(frozen=True)
class Ranking:
    scores: list[Score]
    ordering: Ordering
    context: Context
    unranked: Sequence[Artifact] = ()  # Their present work earns nothing, and each says why.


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
    with app.ledger.read() as db:
        context = context or latest_context(db)
        sums = tallies.load(db)
        everything = catalog.in_scopes(db, scope_ids)
        artifacts = [artifact for artifact in everything if artifact.id in sums]
        kin = current_kin(db, artifacts)
        weights = _weights(db, {a.id: sums[a.id] for a in artifacts}, ordering, app.now())
    capability = capability_fingerprint(context)
    scores = (
        score(a, sums[a.id], capability, weights.get(a.id), kin.get(a.id, frozenset()))
        for a in artifacts
    )
    unranked = [artifact for artifact in everything if artifact.unranked]
    return Ranking(in_order(scores, ordering), ordering, context, unranked)


def _weights(
    db: sa.Connection, sums: Mapping[int, list[Tally]], ordering: Ordering, now: datetime
) -> dict[int, list[Weight]]:
    """From the tallies wherever they can tell, and from the signals for the rest."""
    half_life, found = ordering.half_life_days, dict[int, list[Weight]]()
    if not half_life:
        return found
    for artifact_id, summed in sums.items():
        if (weights := recency.from_tallies(summed, now.timestamp(), half_life)) is not None:
            found[artifact_id] = weights
    rest = sums.keys() - found.keys()
    return found | (signals.weights(db, now, half_life, rest) if rest else {})
