"""/reconcile, with its Apply and Undo."""

from bot.buttons.skills import Apply, Preview, Revert
from bot.dialogue import Reply, Request, say
from bot.screens import decisions
from bot.screens.screen import Screen
from core.ratchet import approvals, chance, reconcile

_QUERY = reconcile.Query(most=decisions.MOST_ACTIONS)


def preview(request: Request, _: Preview | None = None) -> Reply:
    return say(_preview(request))


def apply(request: Request, button: Apply) -> Reply:
    shown = approvals.Preview(request.chat_id, request.message_id, button.seal)
    if receipts := approvals.apply(request.app, shown, _QUERY, request.user):
        return Reply(edit=decisions.results(receipts, button.seal))
    return Reply(toast=decisions.CHANGED, edit=_preview(request))


def revert(request: Request, button: Revert) -> Reply:
    shown = approvals.Preview(request.chat_id, request.message_id, button.seal)
    if receipts := approvals.revert(request.app, shown, request.user):
        return Reply(edit=decisions.results(receipts, button.seal))
    return Reply(toast=decisions.NOTHING_TO_UNDO)


def _preview(request: Request) -> Screen:
    plan = reconcile.preview(request.app, _QUERY)
    return decisions.preview(plan, chance.note(request.app.settings.thresholds))
