"""Asking whether to forget a thread, and doing it."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.dialogue import Reply, Request
from bot.forgetting import screens
from bot.forgetting.buttons import Erase, Forget
from core.forgetting import choosing, erasing, traces


def ask(request: Request, button: Forget) -> Reply:
    plan = choosing.of_entries(request.app, [button.entry])
    if not plan.threads:
        return Reply(edit=screens.forgotten(button.entry, button.round, []))
    return Reply(edit=screens.asking(plan.threads[0], button.entry, button.round))


def erase(request: Request, button: Erase) -> Reply:
    app = request.app
    plan = choosing.of_entries(app, [button.entry])
    if len(plan.entries) > button.messages:
        return ask(request, Forget(entry=button.entry, round=button.round))
    erasing.forget(app, plan, request.user)
    backups = traces.backups_holding(app.home, plan.entries)
    return Reply("Forgotten.", edit=screens.forgotten(button.entry, button.round, backups))


TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = {Forget: ask, Erase: erase}
