"""Which handler takes which command and which button."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.dialogue import Reply, Request
from bot.review import card_handlers, round_handlers
from bot.review.buttons import (
    GiveCredit,
    Judge,
    JudgeBatch,
    MarkOld,
    Note,
    Open,
    Resume,
    Show,
    StartReview,
    Tune,
    Unnote,
)

COMMANDS: dict[str, Callable[[Request], Reply]] = {
    "review": round_handlers.start_round,
}

ANSWERS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Note: card_handlers.take_note,
}

TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Judge: round_handlers.judge,
    JudgeBatch: round_handlers.judge_batch,
    Resume: round_handlers.resume,
    StartReview: round_handlers.start_round,
    MarkOld: round_handlers.mark_old,
    Show: card_handlers.show,
    Open: card_handlers.open_card,
    Note: card_handlers.ask_for_note,
    Unnote: card_handlers.remove_note,
    Tune: card_handlers.tune,
    GiveCredit: card_handlers.credit,
}
