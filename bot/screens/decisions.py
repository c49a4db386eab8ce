"""The preview of /reconcile, and what came of applying it."""

from collections.abc import Sequence

from bot.buttons.skills import Apply, Revert
from bot.screens import words
from bot.screens.screen import Key, Screen, inline, lines, screen
from core.artifacts.model import Kind
from core.ratchet.cases import Verdict
from core.ratchet.effects import effects
from core.ratchet.model import Action, Decision, Execution, Record
from core.ratchet.reconcile import Plan, Receipt
from core.text import counted

MOST_ACTIONS = 6  # Apply acts only on what the preview had room to show.
CHANGED = "The evidence has changed. Look again."
NOTHING_TO_UNDO = "Later decisions build on this one, so it stands."

_MOST_HOLDS = 8
_VERBS = {Action.INSTALL: "⬆️ Promote", Action.ROLLBACK: "⬇️ Roll back", Action.UNDO: "↩️ Undo for"}


def preview(plan: Plan, chance_note: str) -> Screen:
    if not (plan.actions or plan.holds):
        return screen("Nothing to reconcile: no skill has a signal yet.")
    holds = sorted(plan.holds, key=lambda verdict: verdict.decision.still_needed or float("inf"))
    unlisted = len(holds) - _MOST_HOLDS
    apply = Key(
        f"✅ Apply {counted(len(plan.actions), 'change')}", Apply(seal=plan.seal), "primary"
    )
    return screen(
        "<b>Reconcile: a preview</b>" if plan.actions else "<b>Reconcile: nothing to change</b>",
        *map(_proposal, plan.actions),
        f"{plan.left_out:,} more will be offered after these." if plan.left_out else None,
        f"<i>{chance_note}</i>"
        if any(verdict.score.labels.trials for verdict in plan.actions)
        else None,
        *map(_hold, holds[:_MOST_HOLDS]),
        f"… and {unlisted:,} more on hold." if unlisted > 0 else None,
        keys=[[apply if plan.actions else None]],
    )


def results(receipts: Sequence[Receipt], seal: str) -> Screen:
    undoable = any(
        receipt.record.action is not Action.UNDO
        and receipt.record.execution in {Execution.APPLIED, Execution.PENDING}
        for receipt in receipts
    )
    return screen(
        *map(_result, receipts), keys=[[Key("↩️ Undo", Revert(seal=seal)) if undoable else None]]
    )


def _proposal(verdict: Verdict) -> str:
    decision = verdict.decision
    return lines(
        f"{_VERBS[decision.action]} {words.title(verdict.artifact)}",
        f"Why: {inline(decision.reason, 90)}",
        f"Rule: {inline(decision.threshold, 70)}",
        _effects(decision, verdict.artifact.kind),
    )


def _effects(decision: Decision | Record, kind: Kind) -> str:
    return f"<i>It {inline('; '.join(effects(decision, kind)), 200)}.</i>"


def _hold(verdict: Verdict) -> str:
    differing = inline(", ".join(verdict.artifact.placement.differing), 80)
    return lines(
        f"⏸ Hold {words.title(verdict.artifact)}",
        inline(verdict.decision.reason, 100),
        f"⚠️ Copies differ: {differing}" if differing else None,
    )


def _result(receipt: Receipt) -> str:
    record = receipt.record
    machine = inline(receipt.holder.machine_name, 40) if receipt.holder else "its machine"
    state = {
        Execution.APPLIED: f"✅ Applied. {_effects(record, receipt.artifact.kind)}",
        Execution.PENDING: f"⏳ Waiting for {machine}, which has the files, to sync.",
        Execution.REFUSED: f"❌ Refused: {inline(record.detail, 200)}",
        Execution.CANCELLED: "Cancelled. No file was changed.",
    }[record.execution]
    return lines(f"{_VERBS[record.action]} {words.title(receipt.artifact)}", state)
