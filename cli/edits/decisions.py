"""Decisions: those proposed, and those approved."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from cli.edits import versions
from cli.output import table
from cli.scores.ranking import namer
from core.decisions import reasons
from core.decisions.cases import SkillStatus
from core.decisions.model import Action, Decision, Execution, Record
from core.decisions.pending import CloneProgress
from core.decisions.reasons import effects
from core.decisions.reconcile import Plan, Receipt, audit_fields
from core.skills.model import Artifact, Checkout
from core.snapshots.fingerprint import short
from core.text import counted
from core.versions.caveats import Caveats

_Notes = Mapping[int, Caveats]  # By artifact id.

_DRY_RUN = "dry-run"
_NOTHING = "Nothing to install or roll back."


def plan_lines(plan: Plan, receipts: Sequence[Receipt] | None, notes: _Notes) -> list[str]:
    """Without `receipts` it is a preview."""
    return _preview(plan, notes) if receipts is None else _applied(plan, receipts, notes)


def _preview(plan: Plan, notes: _Notes) -> list[str]:
    name = namer(status.artifact for status in plan.statuses)
    output = []
    for status in plan.actions:
        first, *rest = described(status.decision, status.artifact)
        output += [f"{name[status.artifact.id]}: {first}", *rest]
        output += [*_background(status, notes[status.artifact.id]), ""]
    output += _holds(plan, name, notes, [status.artifact for status in plan.actions])
    if plan.is_thin:
        output.append(reasons.THIN)
    ending = "This is a preview. To carry it out, add --apply."
    return [*output, ending if plan.actions else _NOTHING]


def _applied(plan: Plan, receipts: Sequence[Receipt], notes: _Notes) -> list[str]:
    name = namer(status.artifact for status in plan.statuses)
    output = [line for r in receipts for line in (*receipt(r, name[r.artifact.id]), "")]
    output += _holds(plan, name, notes, [approved.artifact for approved in receipts])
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
    statuses = [
        status
        for status in forked.statuses
        if status.decision.action is not before.get(status.artifact.id, Action.HOLD)
    ]
    if not statuses:
        return ["These thresholds decide the same as your settings.", ""]
    name = namer(status.artifact for status in statuses)
    rows = [(name[v.artifact.id], before[v.artifact.id], v.decision.action) for v in statuses]
    return [*table([("Name", "Your settings", "These thresholds"), *rows]), ""]


def _actions(plan: Plan) -> dict[int, Action]:
    return {v.artifact.id: v.decision.action for v in plan.statuses}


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


def plan_json(plan: Plan, receipts: Sequence[Receipt] | None, notes: _Notes) -> dict[str, Any]:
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
            status_json(status, notes[status.artifact.id], records.get(status.artifact.id))
            for status in plan.statuses
        ],
    }


def status_json(
    status: SkillStatus, found: Caveats, record: Record | None = None
) -> dict[str, Any]:
    return {
        "artifact_id": status.artifact.name,
        "project": status.artifact.scope_name,
        **_decision_json(status.decision),
        "prior_status": status.status,
        "still_needed": status.decision.still_needed,
        "execution": record.execution if record else _DRY_RUN,
        "detail": record.detail if record else "",
        "score": status.score.value,
        **audit_fields(status.score),
        "warnings": warnings(status.artifact),
        "thin_evidence": status.decision.is_thin,
        **versions.standing_json(status.lineage),
        **versions.caveats_json(status, found),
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


def _background(status: SkillStatus, found: Caveats) -> list[str]:
    current, restores = status.lineage.current, status.restores
    notes = versions.notes(status, found)
    if status.decision.leaves_failing_text:
        notes.append("The failing text stays: edit it, or it goes on being used.")
    elif current and restores:
        name = shlex.quote(status.artifact.name)
        notes.append(f"To see the change: outcome diff {name} {current.number} {restores.number}")
    if not (current and current.comparison):
        notes += [
            f"ignores {counted(number, 'stale signal')} for text {short(text)}"
            for text, number in status.score.stale.items()
        ]
    return [f"  {note}" for note in notes]


def _holds(
    plan: Plan, name: Mapping[int, str], notes: _Notes, acted_on: Sequence[Artifact]
) -> list[str]:
    """Then the warnings, for which `acted_on` gives the files as they are now."""
    output = []
    for status in plan.holds:
        output.append(f"{name[status.artifact.id]}: hold ({status.decision.reason})")
        output += [f"  {note}" for note in versions.notes(status, notes[status.artifact.id])]
    if plan.undone:
        output.append("To be offered what you decided against, add --redo.")
    output += [
        f"Warning: {warning}"
        for artifact in (*acted_on, *(status.artifact for status in plan.holds))
        for warning in warnings(artifact)
    ]
    return [*output, ""] if output else []
