"""Which handler takes which command and which button."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.dialogue import Reply, Request
from bot.skills import buttons, decisions, edit_handlers, explanation, preview, ranking

COMMANDS: dict[str, Callable[[Request], Reply]] = {
    "rank": ranking.rank,
    "explain": explanation.explain,
    "diff": edit_handlers.diff,
    "reconcile": preview.show,
}

TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    buttons.OpenRanking: ranking.rank,
    buttons.Rank: ranking.turn,
    buttons.Explain: explanation.open_explanation,
    buttons.BackToAnswer: explanation.back_to_answer,
    buttons.Versions: explanation.list_versions,
    buttons.Written: explanation.list_written,
    buttons.Changes: edit_handlers.show_changes,
    buttons.Minor: edit_handlers.mark_minor,
    buttons.Preview: preview.show,
    buttons.Apply: decisions.apply,
    buttons.Revert: decisions.undo,
    buttons.TakeBack: decisions.undo,
}
