"""Decisions: those proposed, and those approved."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from cli.edits import versions
from cli.output import table
from cli.scores.ranking import namer
from core.decisions import chance
from core.decisions.cases import SkillStatus
from core.decisions.effects import effects
from core.decisions.model import Action, Decision, Execution, Record
from core.decisions.pending import CloneProgress
from core.decisions.reconcile import Plan, Receipt, audit_fields
from core.skills.model import Artifact, Checkout
from core.snapshots.fingerprint import short
from core.text import counted
from core.thresholds import Thresholds

_DRY_RUN = "dry-run"
_NOTHING = "Nothing to install or roll back."


def plan_lines(plan: Plan, receipts: Sequence[Receipt] | None, limits: Thresholds) -> list[str]:
    """Without `receipts` it is a preview."""
    return _preview(plan, limits) if receipts is None else _applied(plan, receipts)


def _preview(plan: Plan, limits: Thresholds) -> list[str]:
    name = namer(verdict.artifact for verdict in plan.verdicts)
    output = []
    for verdict in plan.actions:
        first, *rest = described(verdict.decision, verdict.artifact)
        output += [f"{name[verdict.artifact.id]}: {first}", *rest, *_background(verdict), ""]
    output += _holds(plan, name, [verdict.artifact for verdict in plan.actions])
    if plan.is_thin:
        output.append(chance.note(limits))
    ending = "This is a preview. To carry it out, add --apply."
    return [*output, ending if plan.actions else _NOTHING]


def _applied(plan: Plan, receipts: Sequence[Receipt]) -> list[str]:
    name = namer(verdict.artifact for verdict in plan.verdicts)
    output = [line for r in receipts for line in (*receipt(r, name[r.artifact.id]), "")]
    output += _holds(plan, name, [approved.artifact for approved in receipts])
    ending = "To take one back: outcome undo NAME"
    return [*output, ending if receipts else _NOTHING]


def receipt(approved: Receipt, name: str) -> list[str]:
    record = approved.record
    first, *rest = described(record, approved.artifact)
    state = record.execution.capitalize() + "."
    if record.execution is Execution.PENDING:
        machine = approved.holder.machine_name if approved.holder else "the machine with the files"
        state = f"Approved. It waits for the next sync on {machine}."
    return [
        f"{name}: {first}",
        *rest,
        f"  {state} {record.detail}".rstrip(),
        *progress(approved.clones),
    ]


def progress(clones: Sequence[CloneProgress]) -> list[str]:
    """Nothing for a project that has one clone."""
    states = {Execution.APPLIED: "done", Execution.PENDING: "at its next sync"}
    return [
        f"  {where(clone.checkout)}: {states.get(clone.execution, clone.execution)}."
        + (f" {clone.detail}" if clone.detail else "")
        for clone in (clones if clones[1:] else ())
    ]


def where(checkout: Checkout) -> str:
    return f"{checkout.root} on {checkout.machine_name}"


def differences(forked: Plan, usual: Plan) -> list[str]:
    """Where other thresholds part from the settings."""
    before = _actions(usual)
    verdicts = [
        verdict
        for verdict in forked.verdicts
        if verdict.decision.action is not before.get(verdict.artifact.id, Action.HOLD)
    ]
    if not verdicts:
        return ["These thresholds decide the same as your settings.", ""]
    name = namer(verdict.artifact for verdict in verdicts)
    rows = [(name[v.artifact.id], before[v.artifact.id], v.decision.action) for v in verdicts]
    return [*table([("Name", "Your settings", "These thresholds"), *rows]), ""]


def _actions(plan: Plan) -> dict[int, Action]:
    return {v.artifact.id: v.decision.action for v in plan.verdicts}


def described(decision: Decision | Record, artifact: Artifact) -> list[str]:
    threshold = [f"threshold: {decision.threshold}"] if decision.threshold else []
    details = [*threshold, *effects(decision, artifact.kind)]
    return [f"{decision.action} ({decision.reason})", *(f"  {line}" for line in details)]


def warnings(artifact: Artifact) -> list[str]:
    placement = artifact.placement
    differing = [
        f"{folder} differs from {placement.current}: it has text {short(placement.copies[folder])}"
        for folder in placement.differing
    ]
    return [*differing, *placement.warnings]


def plan_json(plan: Plan, receipts: Sequence[Receipt] | None = None) -> dict[str, Any]:
    """Without `receipts` it is a preview."""
    records = {approved.artifact.id: approved.record for approved in receipts or ()}
    return {
        "apply": receipts is not None,
        "applied": [
            approved.artifact.name
            for approved in receipts or ()
            if approved.record.execution is Execution.APPLIED
        ],
        "decisions": [
            verdict_json(verdict, records.get(verdict.artifact.id)) for verdict in plan.verdicts
        ],
    }


def verdict_json(verdict: SkillStatus, record: Record | None = None) -> dict[str, Any]:
    return {
        "artifact_id": verdict.artifact.name,
        "project": verdict.artifact.scope_name,
        **_decision_json(verdict.decision),
        "prior_status": verdict.status,
        "still_needed": verdict.decision.still_needed,
        "execution": record.execution if record else _DRY_RUN,
        "detail": record.detail if record else "",
        "score": verdict.score.current.score,
        **audit_fields(verdict.score),
        "warnings": warnings(verdict.artifact),
        "thin_evidence": verdict.decision.is_thin,
        **versions.standing_json(verdict.lineage),
        **versions.outlook_json(verdict),
    }


def receipt_json(approved: Receipt) -> dict[str, Any]:
    clones = [
        {"machine": c.checkout.machine_name, "root": c.checkout.root, "execution": c.execution}
        for c in approved.clones
    ]
    return {"artifact_id": approved.artifact.name, **record_json(approved.record), "clones": clones}


def record_json(record: Record) -> dict[str, Any]:
    return {
        **_decision_json(record),
        "created_at": record.at,
        "decided_by": record.decided_by,
        "execution": record.execution,
        "detail": record.detail,
        "content_fingerprint": record.fingerprint,
        "audit": record.audit,
    }


def _decision_json(decision: Decision | Record) -> dict[str, Any]:
    return {
        "action": decision.action,
        "reason": decision.reason,
        "threshold": decision.threshold,
        "restored": decision.restored,
        "restored_version": decision.restored_version,
        "stays": decision.stays,
        "changes": [change._asdict() for change in decision.changes],
    }


def _background(verdict: SkillStatus) -> list[str]:
    current, restores = verdict.lineage.current, verdict.restores
    notes = versions.caveats(verdict)
    if verdict.decision.leaves_failing_text:
        notes.append("The failing text stays: edit it, or it goes on being used.")
    elif current and restores:
        name = shlex.quote(verdict.artifact.name)
        notes.append(f"To see the change: outcome diff {name} {current.number} {restores.number}")
    if not (current and current.comparison):
        notes += [
            f"ignores {counted(number, 'stale signal')} for text {short(text)}"
            for text, number in verdict.score.stale.items()
        ]
    return [f"  {note}" for note in notes]


def _holds(plan: Plan, name: Mapping[int, str], acted_on: Sequence[Artifact]) -> list[str]:
    """Then the warnings, for which `acted_on` gives the files as they are now."""
    output = []
    for verdict in plan.holds:
        output.append(f"{name[verdict.artifact.id]}: hold ({verdict.decision.reason})")
        output += [f"  {note}" for note in versions.caveats(verdict)]
    if plan.undone:
        output.append("To be offered what you decided against, add --redo.")
    output += [
        f"Warning: {warning}"
        for artifact in (*acted_on, *(verdict.artifact for verdict in plan.holds))
        for warning in warnings(artifact)
    ]
    return [*output, ""] if output else []
