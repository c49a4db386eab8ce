"""Previewing, approving and undoing decisions. `core.decisions.execution` changes the files."""

import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from core.app import App
from core.decisions import journal, pending
from core.decisions.cases import SkillStatus, judge
from core.decisions.model import Action, Execution, History, Record
from core.decisions.pending import CloneProgress
from core.errors import OutcomeError
from core.scoring.score import Score
from core.skills import catalog, clock, texts
from core.skills.model import Artifact, Checkout
from core.snapshots.fingerprint import json_digest
from core.thresholds import Thresholds

_RECORDED = {field.name for field in fields(Record)}


@dataclass(frozen=True)
class Query:
    """Which decisions to work out."""

    scope_ids: Collection[int] | None = None  # None means every scope.
    thresholds: Thresholds | None = None  # None means the settings'.
    redo: bool = False
    most: int | None = None  # A chat approves only as many as its preview has room for.
    artifact_id: int | None = None  # Only this one.
    restore: int | None = None  # The id of one of its versions, to go back to by choice.


@dataclass(frozen=True)
class Plan:
    actions: list[SkillStatus]
    holds: list[SkillStatus]
    left_out: int = 0

    @property
    def verdicts(self) -> list[SkillStatus]:
        return [*self.actions, *self.holds]

    @property
    def is_thin(self) -> bool:
        return any(verdict.decision.is_thin for verdict in self.actions)

    @property
    def undone(self) -> list[SkillStatus]:
        """The holds that `redo` would turn into actions."""
        return [verdict for verdict in self.holds if verdict.decision.undone]

    @property
    def seal(self) -> str:
        """Changes whenever applying the plan would do something else."""
        acts = [(v.artifact.id, len(v.history.records), v.decision) for v in self.actions]
        return json_digest(
            [(*who, d.action, d.fingerprint, d.restored, d.changes) for *who, d in acts]
        )[:12]


@dataclass(frozen=True)
class Receipt:
    """An approved decision, and how it has fared."""

    artifact: Artifact
    record: Record
    holder: Checkout | None
    clones: Sequence[CloneProgress] = ()  # Each that has a part in it, the holder too.


def preview(app: App, query: Query) -> Plan:
    with app.ledger.read() as db:
        return _plan(db, app, query)


def approve(app: App, query: Query, batch: str, by: str) -> Plan:
    """Judge afresh and store the decisions."""
    with app.ledger.write() as db:
        plan = _plan(db, app, query)
        _store_plan(db, app, plan, batch, by)
    return plan


def approve_as_shown(app: App, query: Query, batch: str, by: str, seal: str) -> None:
    """Store nothing unless a fresh plan still has the `seal` of the one that was shown."""
    with app.ledger.write() as db:
        plan = _plan(db, app, query)
        if plan.seal == seal:
            _store_plan(db, app, plan, batch, by)


def undo_latest(app: App, artifact: Artifact, batch: str, by: str) -> str:
    """Take back an artifact's last decision. Repeating it goes further back.

    Returns the batch that has the receipt: the decision's own if it could still be cancelled.
    """
    with app.ledger.write() as db:
        history = journal.histories(db, [artifact.id])[artifact.id]
        if history.pending:
            journal.settle(db, history.pending, Execution.CANCELLED)
            return history.pending.batch
        if not history.in_force:
            raise OutcomeError(f"{artifact.name} has no decision to undo.")
        _undo(db, app, artifact, history.in_force[-1], batch, by)
    return batch


def undo_as_shown(app: App, artifact_id: int, seal: str, batch: str, by: str) -> Record | None:
    """Take back the latest decision if it has that `seal`, and return the one that has it."""
    with app.ledger.write() as db:
        history = journal.histories(db, [artifact_id])[artifact_id]
        shown = next((record for record in history.records if record.seal == seal), None)
        if shown:
            _take_back(db, app, shown, history, batch, by)
    return shown


def undo_batch(app: App, undone: str, batch: str, by: str) -> None:
    """Take back one apply, except where a later decision has built on it."""
    with app.ledger.write() as db:
        for record in journal.in_batch(db, undone):
            history = journal.histories(db, [record.artifact_id])[record.artifact_id]
            _take_back(db, app, record, history, batch, by)


def receipts(app: App, batch: str) -> list[Receipt]:
    with app.ledger.read() as db:
        holders = catalog.all_checkouts(db)
        return [
            Receipt(
                catalog.get(db, record.artifact_id),
                record,
                holders.get(record.checkout_id or 0),
                pending.progress(db, record),
            )
            for record in journal.in_batch(db, batch)
        ]


def still_stands(app: App, batch: str) -> bool:
    """Whether each of its decisions is the last word on its skill, so that its receipt is true."""
    with app.ledger.read() as db:
        records = journal.in_batch(db, batch)
        histories = journal.histories(db, [record.artifact_id for record in records])
    return all(
        record.execution is not Execution.CANCELLED
        and record.key == histories[record.artifact_id].records[-1].key
        for record in records
    )


def audit_fields(score: Score) -> dict[str, Any]:
    """What a decision counted, and which earlier texts' signals it left out."""
    return {
        "content_fingerprint": score.artifact.stamp,
        "helped": score.current.helped,
        "hurt": score.current.hurt,
        "lifetime_score": score.lifetime.score,
        "lifetime_helped": score.lifetime.helped,
        "lifetime_hurt": score.lifetime.hurt,
        "stale_records": score.stale_total,
        "stale_fingerprints": score.stale,
        "legacy_records": score.legacy,
    }


def _plan(db: sa.Connection, app: App, query: Query) -> Plan:
    limits = query.thresholds or app.settings.thresholds
    if only := query.artifact_id:
        artifacts = [catalog.get(db, only)]
        version_id = query.restore or (query.redo and _undone_choice(db, only))
        chosen = {only: version_id} if version_id else None
        verdicts = judge(db, artifacts, limits, app.now(), redo=query.redo, chosen=chosen)
    else:
        artifacts = catalog.in_scopes(db, query.scope_ids)
        everything = judge(db, artifacts, limits, app.now(), redo=query.redo)
        verdicts = [verdict for verdict in everything if _has_a_story(verdict)]
    actions = _rollbacks_first([v for v in verdicts if v.decision.action is not Action.HOLD])
    holds = [verdict for verdict in verdicts if verdict.decision.action is Action.HOLD]
    shown = actions[: query.most]
    return Plan(shown, holds, len(actions) - len(shown))


def _undone_choice(db: sa.Connection, artifact_id: int) -> int | None:
    """No rule proposes a revert, so to redo one is to choose its version again."""
    undone = journal.histories(db, [artifact_id])[artifact_id].just_undone
    if not (undone and undone.action is Action.REVERT):
        return None
    known = texts.of_artifact(db, artifact_id)
    return next((text.id for text in known if undone.restored in text.names), None)


def _has_a_story(verdict: SkillStatus) -> bool:
    score = verdict.score
    evidence = score.lifetime.total or score.asserted.total
    trouble = score.artifact.placement.differing or score.artifact.unranked
    return bool(evidence or verdict.history.records or trouble)


def _rollbacks_first(verdicts: Sequence[SkillStatus]) -> list[SkillStatus]:
    return sorted(verdicts, key=lambda verdict: verdict.decision.action is not Action.ROLLBACK)


def _store_plan(db: sa.Connection, app: App, plan: Plan, batch: str, by: str) -> None:
    for verdict in plan.actions:
        decision = verdict.decision
        _store(
            db,
            app,
            verdict.artifact,
            batch=batch,
            decided_by=by,
            checkout_id=verdict.artifact.checkout_id,
            audit=audit_fields(verdict.score) | _version_fields(verdict),
            **{name: value for name, value in vars(decision).items() if name in _RECORDED},
        )


def _version_fields(verdict: SkillStatus) -> dict[str, int | None]:
    judged = verdict.lineage.current
    return {
        "version": judged.number if judged else None,
        "restored_version": verdict.decision.restored_version,
    }


def _take_back(
    db: sa.Connection, app: App, record: Record, history: History, batch: str, by: str
) -> None:
    """Unless a later decision has built on it."""
    if record == history.pending:
        journal.settle(db, record, Execution.CANCELLED)
    elif record == history.latest:
        _undo(db, app, catalog.get(db, record.artifact_id), record, batch, by)


def _undo(
    db: sa.Connection, app: App, artifact: Artifact, record: Record, batch: str, by: str
) -> None:
    _store(
        db,
        app,
        artifact,
        batch=batch,
        decided_by=by,
        checkout_id=record.checkout_id,
        action=Action.UNDO,
        reason=f"took back the {record.action} of {record.at:%Y-%m-%d}",
        fingerprint=record.fingerprint,
        undoes=record.key,
        changes=tuple(change.reversed() for change in record.changes),
    )


def _store(db: sa.Connection, app: App, artifact: Artifact, **facts: Any) -> None:
    now = app.now()
    record = Record(
        artifact_id=artifact.id,
        key=uuid.uuid4().hex,
        at=now,
        written=clock.tick(db, artifact.id, now),
        execution=Execution.PENDING if facts["changes"] else Execution.APPLIED,
        **facts,
    )
    journal.add(db, record)
