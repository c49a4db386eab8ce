"""Apply and Undo, and the receipt that says what came of them."""

from collections.abc import Sequence

from bot.dialogue import Reply, Request
from bot.screens import words
from bot.screens.screen import Key, Screen, dotted, inline, lines, screen
from bot.skills import preview, standing
from bot.skills.buttons import Apply, Preview, Revert, TakeBack
from core.decisions import approvals, reconcile
from core.decisions.model import Action, Execution, Record
from core.decisions.reconcile import Receipt
from core.errors import OutcomeError
from core.text import counted

_CHANGED = "The evidence has changed. Look again."
_OUT_OF_DATE = "That preview was out of date, so nothing was changed. This is how things stand now."
_BUILT_ON = "A later decision builds on this one, so it stands. Explain can restore any version."
_MOST_CLONES = 12  # Shared by the receipts of one message.
_PROGRESS = {
    Execution.APPLIED: "done",
    Execution.PENDING: "waits for its next sync",
    Execution.REFUSED: "refused",
    Execution.CANCELLED: "cancelled",
}


def apply(request: Request, button: Apply) -> Reply:
    asked = Preview(**button.model_dump(exclude={"seal"}))
    _, receipts = reconcile.apply(request.app, preview.query(asked), request.user, button.seal)
    if not receipts:
        return Reply(_CHANGED, edit=preview.drawn(request.app, asked, _OUT_OF_DATE))
    is_refused = all(receipt.record.execution is Execution.REFUSED for receipt in receipts)
    afresh = [preview.drawn(request.app, asked)] if is_refused else []
    return Reply(edit=_watched(request, receipts, button.seal), send=afresh)


def undo(request: Request, button: Revert | TakeBack) -> Reply:
    artifact = button.artifact if isinstance(button, TakeBack) else None
    if not (receipts := reconcile.undo(request.app, request.user, artifact, button.seal)):
        raise OutcomeError("That decision is not in the ledger. /rank shows how things stand.")
    return Reply(edit=_watched(request, receipts, button.seal))


def results(receipts: Sequence[Receipt], seal: str) -> Screen:
    """True as of now, whatever has happened since. `seal` is that of the plan that they applied."""
    undone = [receipt.artifact.id for receipt in receipts if _was_just_undone(receipt)]
    redo = Preview(artifact=undone[0] if len(undone) == 1 else None, redo=True)
    is_refused = any(receipt.record.execution is Execution.REFUSED for receipt in receipts)
    return screen(
        *(_result(receipt, len(receipts)) for receipt in receipts),
        keys=[
            [
                Key("↩️ Undo", Revert(seal=seal)) if any(map(_can_undo, receipts)) else None,
                Key("🔁 Redo", redo) if undone else None,
                Key("⚖️ Look again", Preview()) if is_refused else None,
            ],
            *standing.explain_keys([receipt.artifact for receipt in receipts]),
        ],
    )


def _watched(request: Request, receipts: Sequence[Receipt], seal: str) -> Screen:
    message = approvals.ShownPlan(request.chat_id, request.message_id, seal)
    approvals.watch(request.app, message, receipts)
    return results(receipts, seal)


def _can_undo(receipt: Receipt) -> bool:
    record = receipt.record
    return record.action is not Action.UNDO and record == receipt.case.history.latest


def _was_just_undone(receipt: Receipt) -> bool:
    record = receipt.record
    wanted = Execution.APPLIED if record.action is Action.UNDO else Execution.CANCELLED
    return receipt.is_last_word and record.execution is wanted


def _result(receipt: Receipt, among: int) -> str:
    record = receipt.record
    machine = inline(receipt.holder.machine_name, 40) if receipt.holder else "its machine"
    state = {
        Execution.APPLIED: _applied(receipt, among),
        Execution.PENDING: f"⏳ Waiting for {machine}, which has the files, to sync.",
        Execution.REFUSED: f"❌ Refused: {inline(record.detail, 200)}",
        Execution.CANCELLED: "Cancelled. No file was changed.",
    }[record.execution]
    return lines(_heading(receipt), state, *_clones(receipt, among))


def _heading(receipt: Receipt) -> str:
    lineage, record = receipt.case.lineage, receipt.record
    if not (undone := _undone_by(receipt)):
        return preview.heading(receipt.artifact, lineage, record)
    versions = standing.from_to(lineage, undone.restored, undone.fingerprint)
    title = words.title(receipt.artifact)
    return dotted(f"↩️ Undo the {standing.ACTIONS[undone.action]} of {title}", versions)


def _applied(receipt: Receipt, among: int) -> str:
    record, history = receipt.record, receipt.case.history
    effects = preview.effects_of(record, receipt.artifact.kind, among)
    if undone := _undone_by(receipt):
        if not receipt.is_last_word:
            return "It was undone earlier, and a later decision has followed."
        return lines(f"✅ Undone. {_after_undoing(receipt, undone)}".strip(), effects)
    if history.is_undone(record):
        return "↩️ It has been undone since."
    return f"✅ Applied. {effects}" if record == history.latest else _BUILT_ON


def _after_undoing(receipt: Receipt, undone: Record) -> str:
    lineage = receipt.case.lineage
    if not (judged := lineage.of(undone.fingerprint)):
        return ""
    if undone.action is Action.INSTALL:
        return f"{judged.name} is no longer promoted."
    return f"{judged.name} is in use again." if judged is lineage.current else ""


def _undone_by(receipt: Receipt) -> Record | None:
    return next((r for r in receipt.case.history.records if r.key == receipt.record.undoes), None)


def _clones(receipt: Receipt, among: int) -> list[str]:
    """Those that have not done it come first."""
    if len(receipt.clones) < 2:
        spared = (clone.detail for clone in receipt.clones if clone.execution is Execution.APPLIED)
        return [inline(detail, preview.ROOM_FOR_EFFECTS // among) for detail in spared]
    clones = sorted(receipt.clones, key=lambda clone: clone.execution is Execution.APPLIED)
    shown = clones[: _MOST_CLONES // among]
    rows = [
        dotted(standing.clone(c.checkout), _PROGRESS[c.execution], inline(c.detail, 100))
        for c in shown
    ]
    unlisted = len(clones) - len(shown)
    return [*rows, f"… and {counted(unlisted, 'more clone')}"] if unlisted else rows
