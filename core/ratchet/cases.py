"""Gathering from the ledger what the rules need to know about each artifact."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from core.artifacts import catalog
from core.artifacts.model import Artifact, Checkout, Kind
from core.ratchet import journal
from core.ratchet.model import Action, Decision, History
from core.ratchet.rules import Case, EarlierText, Evidence, decide
from core.scoring import tallies
from core.scoring.model import Counts, SignalKind, Tally
from core.scoring.score import Score, score
from core.store.columns import Row
from core.store.tables import revisions, signals
from core.thresholds import Thresholds


@dataclass(frozen=True)
class Verdict:
    """A decision, with all that is needed to show it."""

    score: Score
    history: History
    decision: Decision
    holder: Checkout | None

    @property
    def artifact(self) -> Artifact:
        return self.score.artifact

    @property
    def status(self) -> str:
        return self.history.status(self.artifact.fingerprint)


def judge(
    db: sa.Connection,
    artifacts: Sequence[Artifact],
    limits: Thresholds,
    now: datetime,
    *,
    redo: bool = False,
) -> list[Verdict]:
    """With `redo`, a decision that the user undid may be proposed again."""
    ids = [artifact.id for artifact in artifacts]
    sums, histories = tallies.load(db, ids), journal.histories(db, ids)
    texts, holders = _texts(db, ids), catalog.all_checkouts(db)
    verdicts = []
    for artifact in artifacts:
        scored, history = score(artifact, sums[artifact.id]), histories[artifact.id]
        holder = holders.get(artifact.checkout_id or 0)
        case = Case(
            artifact=artifact,
            history=history,
            evidence=_evidence(db, scored, history, limits),
            earlier=_earlier(artifact, holder, texts[artifact.id], sums[artifact.id]),
            vetoed=() if redo else _vetoed(db, artifact, history),
        )
        verdicts.append(Verdict(scored, history, decide(case, limits, now), holder))
    return verdicts


def _evidence(db: sa.Connection, scored: Score, history: History, limits: Thresholds) -> Evidence:
    artifact = scored.artifact
    if artifact.fingerprint and artifact.fingerprint == history.promoted:
        since: int | None = history.promoted_since
    else:
        since = history.fresh_start.get(artifact.fingerprint or "")
    recent = Counts()
    if scored.labels.total:
        labels = _values(artifact, SignalKind.LABEL, since).order_by(signals.c.written.desc())
        recent = sum(map(Counts.of, db.scalars(labels.limit(limits.label_window))), Counts())
    if since is None:
        return Evidence(scored.labels, scored.checks, recent)
    return Evidence(
        _count(db, _values(artifact, SignalKind.LABEL, since)),
        _count(db, _values(artifact, SignalKind.CHECK, since)),
        recent,
    )


def _values(artifact: Artifact, kind: SignalKind, since: int | None) -> sa.Select[Any]:
    query = sa.select(signals.c.value).filter_by(artifact_id=artifact.id, kind=kind, counts=True)
    if artifact.revision:
        text = signals.c.fingerprint
        query = query.where(text.is_(None) | text.in_(artifact.revision.names))
    return query if since is None else query.where(signals.c.written > since)


def _count(db: sa.Connection, values: sa.Select[Any]) -> Counts:
    grouped = db.execute(values.add_columns(sa.func.count()).group_by(signals.c.value))
    return sum((Counts.of(value, times) for value, times in grouped), Counts())


def _vetoed(db: sa.Connection, artifact: Artifact, history: History) -> list[Action]:
    scored = (SignalKind.LABEL, SignalKind.CHECK)
    return [
        action
        for (action, text), when in history.taken_back.items()
        if text == artifact.fingerprint
        if not any(_count(db, _values(artifact, kind, when)).trials for kind in scored)
    ]


def _texts(db: sa.Connection, artifact_ids: list[int]) -> dict[int, list[Row]]:
    """Each artifact's revisions, newest first, without the weight of their snapshots."""
    columns = [column for column in revisions.c if column is not revisions.c.snapshot]
    query = (
        sa.select(*columns, revisions.c.snapshot.is_not(None).label("shared"))
        .where(revisions.c.artifact_id.in_(artifact_ids))
        .order_by(revisions.c.seen.desc(), revisions.c.id.desc())
    )
    found = defaultdict(list)
    for row in db.execute(query):
        found[row.artifact_id].append(row)
    return found


def _earlier(
    artifact: Artifact, holder: Checkout | None, texts: list[Row], sums: list[Tally]
) -> list[EarlierText]:
    scored: dict[str, Counts] = defaultdict(Counts)
    for tally in sums:
        if tally.kind != SignalKind.ASSERTED:
            scored[tally.fingerprint] += tally.counts
    machine = holder.machine_id if holder else None
    return [
        EarlierText(
            text.fingerprint,
            restorable=text.shared or machine in text.kept_by or artifact.kind is Kind.CARD,
            counts=sum(
                (scored[n] for n in {text.fingerprint, text.registry_fingerprint}), Counts()
            ),
        )
        for text in texts
        if text.fingerprint != artifact.fingerprint
    ]
