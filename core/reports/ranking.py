"""Ranking the artifacts that have signals."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from core.app import App
from core.entries.queries import latest_context
from core.errors import OutcomeError
from core.scoring import tallies
from core.scoring.context import Context, capability_fingerprint
from core.scoring.model import SignalKind
from core.scoring.score import DEFAULT_HALF_LIFE_DAYS, Ordering, Score, in_order
from core.skills import catalog
from core.skills.model import Artifact
from core.store.tables import artifacts, entries, entry_skills
from core.versions.queries import current_kin

MAX_HALF_LIFE_DAYS = 36_500

_LATEST_ENTRIES = 9  # Of a skill, from which its main surface is read.
_links = entry_skills.alias()
_LATEST = (
    sa.select(_links.c.id)
    .where(_links.c.artifact_id == artifacts.c.id)
    .order_by(_links.c.id.desc())
    .limit(_LATEST_ENTRIES)
)
_SURFACES = (
    sa.select(artifacts.c.id, entries.c.surface, sa.func.count())
    .select_from(artifacts.join(entry_skills, entry_skills.c.id.in_(_LATEST)))
    .join(entries, entries.c.id == entry_skills.c.entry_id)
    .where(artifacts.c.id.in_(sa.bindparam("artifacts", expanding=True)))
    .group_by(artifacts.c.id, entries.c.surface)
    .order_by(entries.c.surface)
)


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
        everything = catalog.in_scopes(db, scope_ids, app.viewer)
        sums = tallies.load(db, [one.id for one in everything], app.now(), ordering.half_life_days)
        ranked = [artifact for artifact in everything if artifact.id in sums]
        kin = current_kin(db, ranked)
    capability = capability_fingerprint(context)
    scores = (Score(one, sums[one.id], kin.get(one.id, frozenset()), capability) for one in ranked)
    unranked = [artifact for artifact in everything if artifact.unranked]
    return Ranking(in_order(scores, ordering), ordering, context, unranked)


def by_surface(app: App, scores: Sequence[Score]) -> list[tuple[str | None, Score]]:
    """Grouped by each skill's main surface, since a cold email cannot be ranked against a post.

    Each group keeps its order, but for deleted skills, which go to its end. The one with most
    answers leads, and skills that write no messages come last, under None.
    """
    labelled = [s.artifact.id for s in scores if any(t.kind == SignalKind.LABEL for t in s.tallies)]
    written: dict[int, Counter[str]] = defaultdict(Counter)
    with app.ledger.read() as db:
        for artifact_id, surface, number in db.execute(_SURFACES, {"artifacts": labelled}).all():
            written[artifact_id][surface] = number
    main = {artifact_id: counts.most_common(1)[0][0] for artifact_id, counts in written.items()}
    rows = [(main.get(score.artifact.id), score) for score in scores]
    rows.sort(key=lambda row: not row[1].artifact.has_files)
    answers = Counter[str | None]()
    for surface, score in rows:
        answers[surface] += sum(tally.counts.total for tally in score.tallies)
    return sorted(rows, key=lambda row: (row[0] is None, -answers[row[0]], row[0] or ""))
