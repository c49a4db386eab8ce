"""/reconcile and Restore, with their Apply, Undo and Redo."""

from bot.dialogue import Reply, Request, say
from bot.screens.screen import Screen
from bot.skills import decisions
from bot.skills.buttons import Apply, Approve, Preview, Propose, Revert, Seal, TakeBack
from core.decisions import approvals, chance, reconcile
from core.decisions.model import Execution
from core.versions import diffs


def preview(request: Request, _: Preview | None = None) -> Reply:
    return propose(request, Propose())


def propose(request: Request, button: Propose) -> Reply:
    return say(_preview(request, button))


def apply(request: Request, button: Apply) -> Reply:
    return _apply(request, button.seal, Propose())


def approve(request: Request, button: Approve) -> Reply:
    return _apply(request, button.seal, Propose(**button.model_dump(exclude={"seal"})))


def revert(request: Request, button: Revert) -> Reply:
    if receipts := approvals.revert(request.app, _shown(request, button.seal), request.user):
        return Reply(edit=decisions.results(receipts, button.seal))
    return say(decisions.built_upon())


def take_back(request: Request, button: TakeBack) -> Reply:
    shown = _shown(request, button.seal)
    if receipts := approvals.take_back(request.app, shown, button.artifact, request.user):
        return Reply(edit=decisions.results(receipts, button.seal))
    return say(decisions.built_upon())


def _apply(request: Request, seal: Seal, asked: Propose) -> Reply:
    receipts = approvals.apply(request.app, _shown(request, seal), _query(asked), request.user)
    if not receipts:
        return Reply(decisions.CHANGED, edit=_preview(request, asked, decisions.OUT_OF_DATE))
    is_refused = all(receipt.record.execution is Execution.REFUSED for receipt in receipts)
    afresh = [_preview(request, asked)] if is_refused else []
    return Reply(edit=decisions.results(receipts, seal), send=afresh)


def _preview(request: Request, asked: Propose, notice: str | None = None) -> Screen:
    app = request.app
    plan = reconcile.preview(app, _query(asked))
    changes = {v.artifact.id: diff for v in plan.actions if (diff := diffs.of_decision(app, v))}
    return decisions.preview(plan, asked, changes, chance.note(app.settings.thresholds), notice)


def _query(asked: Propose) -> reconcile.Query:
    return reconcile.Query(
        redo=asked.redo,
        most=decisions.MOST_ACTIONS,
        artifact_id=asked.artifact,
        restore=asked.restore,
    )


def _shown(request: Request, seal: Seal) -> approvals.ShownPlan:
    return approvals.ShownPlan(request.chat_id, request.message_id, seal)
