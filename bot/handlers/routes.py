"""Which handler takes which command and which button."""

from collections.abc import Callable
from typing import Any

from bot import buttons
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

TAPS: dict[type[buttons.Button], Callable[[Request, Any], Reply]] = {
    buttons.Judge: review.judge,
    buttons.Show: review.show,
    buttons.Open: review.open_card,
    buttons.Note: review.ask_for_note,
    buttons.Review: review.start_round,
    buttons.MarkOld: review.mark_old,
    buttons.Tune: entries.tune,
    buttons.Rank: scores.turn_ranking,
    buttons.Explain: scores.open_explanation,
    buttons.Preview: ratchet.preview,
    buttons.Apply: ratchet.apply,
    buttons.Revert: ratchet.revert,
    buttons.Practice: overview.practise,
    buttons.Window: overview.accept_window,
    buttons.Pause: overview.pause_for,
}
