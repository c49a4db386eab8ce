"""Everything behind one artifact's score and status."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from core.app import App
from core.decisions import pending
from core.decisions.cases import SkillStatus, judge
from core.decisions.pending import CloneProgress
from core.entries.queries import latest_context
from core.entries.visibility import visible
from core.lessons import queries as lessons
from core.lessons.model import Corrected
from core.review.statistics import CriticRecord, critic_record
from core.scoring import signals
from core.scoring.context import (
    UNKNOWN,
    Context,
    capability_fingerprint,
    capability_label,
    capability_words,
)
from core.scoring.model import Counts, Signal, SignalKind, Tally
from core.skills import catalog, clones
from core.skills.clones import Clone
from core.store import tables
from core.team import Viewer
from core.versions import caveats
from core.versions.caveats import Caveats
from core.versions.lineage import Version

_REFS_AT_ONCE = 5_000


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
        name = capability_words(self.context)
        facets = [(self.context or {}).get(facet) for facet in ("python", "platform")]
        return " ".join(str(part) for part in (name, *facets) if part and part != UNKNOWN)


@dataclass(frozen=True)
class Explanation:
    status: SkillStatus
    caveats: Caveats
    capability: str
    trail: list[Signal]
    entry_ids: Mapping[str, int]  # Of the entries that the trail cites, by their refs.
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
        artifact = catalog.get(db, artifact_id, app.viewer)
        capability = capability_fingerprint(context or latest_context(db))
        [status] = judge(db, [artifact], app.settings.thresholds, app.now())
        trail = signals.trail(db, artifact_id, limit=limit, skip=skip)
        entry_ids, private = _cited(db, app.viewer, trail)
        return Explanation(
            status=replace(status, score=replace(status.score, capability=capability)),
            caveats=caveats.load(db, {artifact_id: status.lineage}, app.now())[artifact_id],
            capability=capability,
            trail=[replace(s, evidence_ref="") if s.evidence_ref in private else s for s in trail],
            entry_ids=entry_ids,
            trail_length=signals.trail_length(db, artifact_id),
            cohorts=_cohorts(db, artifact_id, status.score.tallies),
            critic=critic_record(db, artifact_id),
            clones=clones.of_artifact(db, artifact),
            progress=pending.progress(db, latest) if (latest := status.history.latest) else (),
        )


def corrections(app: App, artifact_id: int, versions: Iterable[Version]) -> dict[int, Corrected]:
    """By version number. They are worked out from the drafts, so ask only for those on show."""
    with app.ledger.read() as db:
        return {v.number: lessons.of_version(db, artifact_id, v, app.viewer) for v in versions}


def _cited(
    db: sa.Connection, viewer: Viewer | None, trail: Sequence[Signal]
) -> tuple[dict[str, int], set[str]]:
    """The viewer's entries, and the refs of other people's, which a shared signal must not name."""
    entries = tables.entries.c
    tasks = {s.evidence_ref: s.task_id for s in trail if s.kind is SignalKind.LABEL}
    refs, own, private = list(tasks), {}, set()
    for start in range(0, len(refs), _REFS_AT_ONCE):
        some = refs[start : start + _REFS_AT_ONCE]
        cited = sa.select(entries.ref, entries.id, entries.key, visible(viewer))
        for ref, entry_id, key, is_visible in db.execute(cited.where(entries.ref.in_(some))):
            if not is_visible:
                private.add(ref)
            elif key.endswith(tasks[ref]):  # Otherwise the label is another ledger's.
                own[ref] = entry_id
    return own, private


def _cohorts(db: sa.Connection, artifact_id: int, sums: Sequence[Tally]) -> list[Cohort]:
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
