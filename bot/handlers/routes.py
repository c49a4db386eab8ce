"""Which handler takes which command and which button."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.buttons.entries import Judge, MarkOld, Note, Open, Review, Show, Tune
from bot.buttons.overview import Pause, Practice, Window
from bot.buttons.skills import Apply, Explain, Preview, Rank, Revert
from bot.dialogue import Reply, Request
from bot.handlers import entries, overview, ratchet, review, scores

COMMANDS: dict[str, Callable[[Request], Reply]] = {
    "start": overview.start,
    "review": review.start_round,
    "pending": entries.pending,
    "find": entries.find,
    "track": entries.track,
    "rank": scores.rank,
    "explain": scores.explain,
    "reconcile": ratchet.preview,
    "stats": overview.stats,
    "windows": overview.show_windows,
    "export": entries.export,
    "pause": overview.pause,
    "status": overview.show_status,
    "help": overview.show_help,
}

TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Judge: review.judge,
    Show: review.show,
    Open: review.open_card,
    Note: review.ask_for_note,
    Review: review.start_round,
    MarkOld: review.mark_old,
    Tune: entries.tune,
    Rank: scores.turn_ranking,
    Explain: scores.open_explanation,
    Preview: ratchet.preview,
    Apply: ratchet.apply,
    Revert: ratchet.revert,
    Practice: overview.practise,
    Window: overview.accept_window,
    Pause: overview.pause_for,
}
