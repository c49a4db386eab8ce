"""Which handler takes which command and which button."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.dialogue import Reply, Request
from bot.skills import decision_handlers, edit_handlers, score_handlers
from bot.skills.buttons import (
    Apply,
    Approve,
    BackToAnswer,
    Changes,
    Explain,
    Minor,
    OpenRanking,
    Preview,
    Propose,
    Rank,
    Revert,
    TakeBack,
    Versions,
    Written,
)

COMMANDS: dict[str, Callable[[Request], Reply]] = {
    "rank": score_handlers.rank,
    "explain": score_handlers.explain,
    "diff": edit_handlers.diff,
    "reconcile": decision_handlers.preview,
}

TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    OpenRanking: score_handlers.rank,
    Rank: score_handlers.turn_ranking,
    Explain: score_handlers.open_explanation,
    BackToAnswer: score_handlers.back_to_answer,
    Versions: score_handlers.list_versions,
    Written: score_handlers.list_written,
    Changes: edit_handlers.show_changes,
    Minor: edit_handlers.mark_minor,
    Preview: decision_handlers.preview,
    Propose: decision_handlers.propose,
    Apply: decision_handlers.apply,
    Approve: decision_handlers.approve,
    Revert: decision_handlers.revert,
    TakeBack: decision_handlers.take_back,
}
