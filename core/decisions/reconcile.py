"""Previewing, applying and undoing decisions. `core.decisions.execution` changes the files.

A seal names what a message showed. With one, nothing is done unless that still holds.
"""

import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from core.app import App
from core.decisions import cases, journal, pending, reasons
from core.decisions.cases import SkillStatus
from core.decisions.execution import carry_out
from core.decisions.model import Action, Execution, Record
from core.decisions.pending import CloneProgress
from core.decisions.rules import Case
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
    def statuses(self) -> list[SkillStatus]:
        return [*self.actions, *self.holds]

    @property
    def is_thin(self) -> bool:
        return any(status.decision.is_thin for status in self.actions)

    @property
    def undone(self) -> list[SkillStatus]:
        """The holds that `redo` would turn into actions."""
        return [status for status in self.holds if status.decision.undone]

    @property
    def seal(self) -> str:
        """Changes whenever applying the plan would do something else."""
        acts = [(s.artifact.id, len(s.history.records), s.decision) for s in self.actions]
        return json_digest(
            [(*who, d.action, d.fingerprint, d.restored, d.changes) for *who, d in acts]
        )[:12]


@dataclass(frozen=True)
class Receipt:
    """An approved decision, how it has fared, and how its skill stands now."""

    case: Case
    record: Record
    holder: Checkout | None
    clones: Sequence[CloneProgress] = ()  # Each that has a part in it, the holder too.

    @property
    def artifact(self) -> Artifact:
        return self.case.artifact

    @property
    def is_last_word(self) -> bool:
        return self.record.key == self.case.history.records[-1].key


def preview(app: App, query: Query) -> Plan:
    with app.ledger.read() as db:
        return _plan(db, app, query)


def apply(app: App, query: Query, by: str, seal: str | None = None) -> tuple[Plan, list[Receipt]]:
    """Judge afresh, store the decisions, and change the files that are on this machine.

    A seal that is out of date gets no receipts. A second tap finds the first one's decisions for
    as long as they are the last word.
    """
    batch = _batch(seal)
    plan = approve(app, query, batch, by, seal)
    carry_out(app)
    found = receipts(app, batch)
    stand = all(r.is_last_word and r.record.execution is not Execution.CANCELLED for r in found)
    return plan, found if stand or not seal else []


def approve(app: App, query: Query, batch: str, by: str, seal: str | None = None) -> Plan:
    """The first half of `apply`: each machine that holds the files does the rest at its sync."""
    with app.ledger.write() as db:
        plan = _plan(db, app, query)
        for status in plan.actions if seal in {None, plan.seal} else ():
            facts = {
                name: fact for name, fact in vars(status.decision).items() if name in _RECORDED
            }
            facts |= {"checkout_id": status.artifact.checkout_id, "audit": _audit(status)}
            _store(db, app, status.artifact, batch=batch, decided_by=by, **facts)
    return plan


def undo(
    app: App, by: str, artifact_id: int | None = None, seal: str | None = None
) -> list[Receipt]:
    """Take back a skill's latest decision or its sealed one, or all that a sealed plan applied.

    One that still waits is cancelled, and one that a later decision builds on stands. Each gets
    the receipt of its undo, whenever that was made, or failing that its own.
    """
    batch = _batch(None)
    with app.ledger.write() as db:
        meant = _meant(db, app, artifact_id, seal)
        for case, record in _with_cases(db, app, meant):
            _take_back(db, app, case, record, batch=batch, decided_by=by)
    carry_out(app)
    with app.ledger.read() as db:
        found = _with_cases(db, app, meant)
        return _receipts(db, [(case, case.history.fate_of(record)) for case, record in found])


def receipts(app: App, batch: str) -> list[Receipt]:
    with app.ledger.read() as db:
        return _receipts(db, _with_cases(db, app, journal.in_batch(db, batch)))


def audit_fields(score: Score) -> dict[str, Any]:
    """What a decision counted, and which earlier texts' signals it left out."""
    return {
        "content_fingerprint": score.artifact.stamp,
        "helped": score.current.helped,
        "hurt": score.current.hurt,
        "lifetime_score": score.lifetime_rate.score,
        "lifetime_helped": score.lifetime.helped,
        "lifetime_hurt": score.lifetime.hurt,
        "stale_records": score.stale_total,
        "stale_fingerprints": score.stale,
        "legacy_records": score.legacy,
    }


def _batch(seal: str | None) -> str:
    return f"chat:{seal}" if seal else uuid.uuid4().hex


def _plan(db: sa.Connection, app: App, query: Query) -> Plan:
    limits, now = query.thresholds or app.settings.thresholds, app.now()
    if only := query.artifact_id:
        artifacts = [catalog.get(db, only, app.viewer)]
        version_id = query.restore or (query.redo and _undone_choice(db, only))
        chosen = {only: version_id} if version_id else None
        statuses = cases.judge(db, artifacts, limits, now, redo=query.redo, chosen=chosen)
    else:
        artifacts = catalog.in_scopes(db, query.scope_ids, app.viewer)
        statuses = list(
            filter(_has_a_story, cases.judge(db, artifacts, limits, now, redo=query.redo))
        )
    actions = [status for status in statuses if status.decision.action is not Action.HOLD]
    holds = [status for status in statuses if status.decision.action is Action.HOLD]
    actions.sort(key=lambda s: (s.decision.action is not Action.ROLLBACK, not s.decision.changes))
    shown = actions[: query.most]
    return Plan(shown, holds, len(actions) - len(shown))


def _undone_choice(db: sa.Connection, artifact_id: int) -> int | None:
    """No rule proposes a revert, so to redo one is to choose its version again."""
    undone = journal.histories(db, [artifact_id])[artifact_id].just_undone
    if not (undone and undone.action is Action.REVERT):
        return None
    known = texts.of_artifact(db, artifact_id)
    return next((text.id for text in known if undone.restored in text.names), None)


def _has_a_story(case: Case) -> bool:
    trouble = case.artifact.placement.differing or case.artifact.unranked
    return bool(case.score.tallies or case.history.records or trouble)


def _audit(status: SkillStatus) -> dict[str, Any]:
    judged = status.lineage.current
    return audit_fields(status.score) | {
        "version": judged.number if judged else None,
        "restored_version": status.decision.restored_version,
    }


def _meant(db: sa.Connection, app: App, artifact_id: int | None, seal: str | None) -> list[Record]:
    if artifact_id is None:
        return journal.in_batch(db, _batch(seal))
    artifact = catalog.get(db, artifact_id, app.viewer)
    history = journal.histories(db, [artifact_id])[artifact_id]
    if seal:
        return [record for record in history.records if record.seal == seal]
    if not history.latest:
        raise OutcomeError(f"{artifact.name} has no decision to undo.")
    return [history.latest]


def _with_cases(
    db: sa.Connection, app: App, records: Sequence[Record]
) -> list[tuple[Case, Record]]:
    """Without those on skills that the viewer may not see."""
    artifacts = catalog.with_ids(db, [record.artifact_id for record in records], app.viewer)
    found = cases.load(db, artifacts, app.settings.thresholds, app.now())
    by_id = {case.artifact.id: case for case in found}
    return [(by_id[r.artifact_id], r) for r in records if r.artifact_id in by_id]


def _receipts(db: sa.Connection, found: Sequence[tuple[Case, Record]]) -> list[Receipt]:
    holders = catalog.all_checkouts(db)
    return [
        Receipt(case, record, holders.get(record.checkout_id or 0), pending.progress(db, record))
        for case, record in found
    ]


def _take_back(db: sa.Connection, app: App, case: Case, record: Record, **by: str) -> None:
    """One that has begun is undone and not cancelled, as a killed run may have changed files."""
    fate = case.history.fate_of(record)
    if record != case.history.latest or (fate != record and fate.execution is Execution.PENDING):
        return
    if record.execution is Execution.PENDING and not any(duty.changes for duty in record.duties):
        journal.settle(db, record, Execution.CANCELLED)
    elif record.action is not Action.UNDO:
        _store(
            db,
            app,
            case.artifact,
            checkout_id=record.checkout_id,
            action=Action.UNDO,
            reason=reasons.took_back(record, case.lineage.of(record.fingerprint)),
            fingerprint=record.fingerprint,
            undoes=record.key,
            changes=tuple(change.reversed() for change in record.changes),
            **by,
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
