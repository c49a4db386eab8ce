"""Reading skills' versions from the ledger, at a cost that does not grow with their results."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import sqlalchemy as sa

from core.app import App
from core.decisions import journal
from core.decisions.model import History
from core.decisions.rules import results_needed
from core.entries import loading, queries
from core.entries.history import SIGNAL_VALUES
from core.entries.model import Outcome
from core.entries.visibility import visible
from core.scoring import tallies
from core.scoring.comparison import WinRate
from core.scoring.model import Counts, SignalKind, Tally
from core.skills import catalog, texts
from core.skills.model import Artifact
from core.store.tables import entries, entry_skills
from core.thresholds import Thresholds
from core.versions.lineage import Answers, Lineage, Version, trace

_EARLY_ANSWERS = (
    sa.select(
        entry_skills.c.artifact_id,
        entry_skills.c.fingerprint,
        sa.func.count().filter(entries.c.outcome == Outcome.POSITIVE),
        sa.func.count(),
    )
    .select_from(entries.join(entry_skills))
    .where(entries.c.outcome.in_(SIGNAL_VALUES), entries.c.void.is_(None))
    .where(entries.c.due_at > sa.bindparam("now"))
    # Adding zero keeps the planner on the few entries that are not due yet.
    .where((entry_skills.c.artifact_id + 0).in_(sa.bindparam("artifacts", expanding=True)))
    .group_by(*entry_skills.c["artifact_id", "fingerprint"])
)


@dataclass(frozen=True)
class Past:
    """All that the ledger holds on one artifact, summed up."""

    tallies: Sequence[Tally]
    history: History
    lineage: Lineage


def of(app: App, artifact_id: int) -> Lineage:
    with app.ledger.read() as db:
        return load(db, app, catalog.get(db, artifact_id))


def of_many(app: App, artifacts: Sequence[Artifact]) -> dict[int, Lineage]:
    """By id, such as for the rows of a ranking that are on show."""
    with app.ledger.read() as db:
        found = pasts(db, artifacts, app.settings.thresholds, app.now())
    return {artifact_id: past.lineage for artifact_id, past in found.items()}


def load(db: sa.Connection, app: App, artifact: Artifact) -> Lineage:
    return pasts(db, [artifact], app.settings.thresholds, app.now())[artifact.id].lineage


def pasts(
    db: sa.Connection, artifacts: Sequence[Artifact], limits: Thresholds, now: datetime
) -> dict[int, Past]:
    ids = [artifact.id for artifact in artifacts]
    sums, histories = tallies.load(db, ids), journal.histories(db, ids)
    known, early = texts.of_artifacts(db, ids), _early_answers(db, ids, now)
    found = {}
    for artifact in artifacts:
        summed, history = sums[artifact.id], histories[artifact.id]
        answers = _answers(summed, early[artifact.id])
        seen = tuple(known.get(artifact.id, ()))
        versions = trace(seen, answers, history, limits.confidence)
        lineage = Lineage(versions, seen, artifact.fingerprint, confidence=limits.confidence)
        is_promoted = _is_promoted(lineage, history, summed, limits)
        found[artifact.id] = Past(summed, history, replace(lineage, is_promoted=is_promoted))
    return found


def credited(artifact_id: int, version: Version) -> sa.ColumnElement[bool]:
    """The entries that a version wrote."""
    links = sa.select(entry_skills.c.entry_id).filter_by(artifact_id=artifact_id)
    return entries.c.id.in_(links.where(entry_skills.c.fingerprint.in_(version.names)))


def entries_behind(
    app: App, artifact_id: int, version: Version, limit: int | None = None, skip: int = 0
) -> queries.Selection:
    """Those that the viewer may see and that were really sent: answered first, newest first."""
    wanted = credited(artifact_id, version) & entries.c.void.is_(None) & visible(app.viewer)
    order = (entries.c.outcome.is_(None), entries.c.timestamp.desc(), entries.c.id.desc())
    page = sa.select(entries.c.id).where(wanted).order_by(*order).limit(limit).offset(skip)
    with app.ledger.read() as db:
        return queries.Selection(
            loading.load(db, db.scalars(page).all()), queries.count(db, wanted)
        )


def _early_answers(
    db: sa.Connection, artifact_ids: Collection[int], now: datetime
) -> dict[int, dict[str, WinRate]]:
    found: dict[int, dict[str, WinRate]] = defaultdict(dict)
    rows = db.execute(_EARLY_ANSWERS, {"now": now, "artifacts": artifact_ids})
    for artifact_id, fingerprint, wins, answers in rows:
        found[artifact_id][fingerprint] = WinRate(wins, answers)
    return found


def _answers(sums: Sequence[Tally], early: Mapping[str, WinRate]) -> dict[str, Answers]:
    """Good news comes first, so early answers would flatter the newest version."""
    given: dict[str, WinRate] = defaultdict(WinRate)
    for tally in sums:
        if tally.kind == SignalKind.LABEL:
            given[tally.fingerprint] += WinRate(tally.counts.helped, tally.counts.total)
    found = {}
    for name, rate in given.items():
        waiting = early.get(name, WinRate())
        # On Postgres a tap can land between the two reads.
        results = max(0, rate.results - waiting.results)
        wins = min(max(0, rate.wins - waiting.wins), results)
        found[name] = Answers(WinRate(wins, results), waiting.results)
    return found


def _is_promoted(
    lineage: Lineage, history: History, sums: Sequence[Tally], limits: Thresholds
) -> bool:
    """What labels have earned carries over a minor edit. What checks have earned does not."""
    promoted, current = history.promoted, lineage.current
    if not promoted or promoted == lineage.fingerprint:
        return bool(promoted)
    names = next((t.names for t in (current.texts if current else ()) if promoted in t.names), None)
    if not names or lineage.fingerprint in history.rolled_back:
        return False
    checks = (t.counts for t in sums if t.kind == SignalKind.CHECK and t.fingerprint in names)
    return lineage.fingerprint in names or results_needed(sum(checks, Counts()), limits) > 0
