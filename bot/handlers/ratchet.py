"""/reconcile, with its Apply and Undo."""

from bot import buttons
from bot.dialogue import Reply, Request, say
from bot.screens import decisions
from bot.screens.screen import Screen
from core.digest import followups
from core.ratchet import reconcile
from core.ratchet.chance import by_chance
from core.ratchet.execution import carry_out
from core.ratchet.model import Execution

_QUERY = reconcile.Query(most=decisions.MOST_ACTIONS)


def preview(request: Request, _: buttons.Preview | None = None) -> Reply:
    return say(_preview(request))


def apply(request: Request, button: buttons.Apply) -> Reply:
    batch = _batch(button.seal)
    is_repeat = bool(reconcile.receipts(request.app, batch))
    if not is_repeat:
        plan = reconcile.approve(request.app, _QUERY, batch, request.user, button.seal)
        if not (plan and plan.actions):
            return Reply(toast=decisions.CHANGED, edit=_preview(request))
    return Reply(edit=decisions.results(_follow(request, batch, button.seal), button.seal))


def revert(request: Request, button: buttons.Revert) -> Reply:
    applied = _batch(button.seal)
    undone = f"{applied}:undo"
    reconcile.undo_batch(request.app, applied, undone, request.user)
    earlier = reconcile.receipts(request.app, applied)
    cancelled = [receipt for receipt in earlier if receipt.record.execution is Execution.CANCELLED]
    if receipts := [*_follow(request, undone, button.seal), *cancelled]:
        return Reply(edit=decisions.results(receipts, button.seal))
    return Reply(toast=decisions.NOTHING_TO_UNDO)


def _batch(seal: str) -> str:
    return f"chat:{seal}"


def _preview(request: Request) -> Screen:
    plan = reconcile.preview(request.app, _QUERY)
    return decisions.preview(plan, by_chance(request.app.settings.thresholds))


def _follow(request: Request, batch: str, seal: str) -> list[reconcile.Receipt]:
    """Change the files that are on this machine, and watch for other machines to do the rest."""
    carry_out(request.app)
    return followups.watch(
        request.app, followups.Followup(request.chat_id, request.message_id, batch, seal)
    )
