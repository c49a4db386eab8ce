"""Everything behind one artifact's score and status."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from core.app import App, Viewer
from core.decisions import pending
from core.decisions.cases import SkillStatus, judge
from core.decisions.pending import CloneProgress
from core.entries.context import latest_context
from core.entries.visibility import visible
from core.review.statistics import CriticRecord, critic_record
from core.scoring import signals, tallies, words
from core.scoring.context import UNKNOWN, Context, capability_fingerprint, capability_label
from core.scoring.model import Counts, Signal, SignalKind, Tally
from core.scoring.score import score
from core.skills import catalog, clones
from core.skills.clones import Clone
from core.store import tables


@dataclass(frozen=True)
class Cohort:
    """An artifact's lifetime results under one harness, model family, Python and platform."""

    capability: str
    context: Context | None
    counts: Counts

    @property
    def label(self) -> str:
        return capability_label(self.context)

    @property
    def full_label(self) -> str:
        name = words.capability(self.context)
        facets = [(self.context or {}).get(facet) for facet in ("python", "platform")]
        return " ".join(str(part) for part in (name, *facets) if part and part != UNKNOWN)


@dataclass(frozen=True)
class Explanation:
    verdict: SkillStatus
    capability: str
    trail: list[Signal]
    trail_length: int
    cohorts: list[Cohort]
    critic: list[CriticRecord]
    clones: Sequence[Clone] = ()
    progress: Sequence[CloneProgress] = ()  # Of each clone with the latest decision.


def explain(
    app: App,
    artifact_id: int,
    context: Context | None = None,
    *,
    limit: int | None = None,
    skip: int = 0,
) -> Explanation:
    """`limit` and `skip` page through the trail from its newest end."""
    with app.ledger.read() as db:
        artifact = catalog.get(db, artifact_id)
        capability = capability_fingerprint(context or latest_context(db))
        sums = tallies.load(db, [artifact_id])[artifact_id]
        [verdict] = judge(db, [artifact], app.settings.thresholds, app.now())
        trail = signals.trail(db, artifact_id, limit=limit, skip=skip)
        return Explanation(
            verdict=replace(
                verdict, score=score(artifact, sums, capability, kin=verdict.score.kin)
            ),
            capability=capability,
            trail=_as_seen_by(db, app.viewer, trail),
            trail_length=signals.trail_length(db, artifact_id),
            cohorts=_cohorts(db, artifact_id, sums),
            critic=critic_record(db, artifact_id),
            clones=clones.of_artifact(db, artifact),
            progress=pending.progress(db, latest) if (latest := verdict.history.latest) else (),
        )


def _as_seen_by(db: sa.Connection, viewer: Viewer | None, trail: list[Signal]) -> list[Signal]:
    """Signals are shared, but one on another person's entry does not say which entry."""
    if viewer is None:
        return trail
    ref = tables.entries.c.ref
    cited = sa.select(ref).where(ref.in_({signal.evidence_ref for signal in trail}))
    private = set(db.scalars(cited.where(~visible(viewer))))
    return [replace(s, evidence_ref="") if s.evidence_ref in private else s for s in trail]


def _cohorts(db: sa.Connection, artifact_id: int, sums: list[Tally]) -> list[Cohort]:
    counts: dict[str, Counts] = defaultdict(Counts)
    for tally in sums:
        if tally.kind != SignalKind.ASSERTED:
            counts[tally.capability] += tally.counts
    sample = sa.select(tables.signals.c.context).filter_by(artifact_id=artifact_id).limit(1)
    return [
        Cohort(
            capability or UNKNOWN,
            db.scalar(sample.filter_by(capability=capability)) if capability else None,
            counts[capability],
        )
        for capability in sorted(counts)
    ]
