"""Which handler takes which command and which button."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.buttons.entries import (
    Credit,
    Find,
    Judge,
    JudgeBatch,
    MarkOld,
    Note,
    Offer,
    Open,
    Pending,
    Resume,
    Review,
    Show,
    Track,
    Tune,
    Unnote,
    Voided,
)
from bot.buttons.overview import ChooseWindow, Pause, Practice, Report, Window
from bot.buttons.skills import Apply, Explain, Preview, Rank, Revert
from bot.dialogue import Reply, Request
from bot.handlers import cards, entries, overview, ratchet, review, scores

COMMANDS: dict[str, Callable[[Request], Reply]] = {
    "start": overview.start,
    "review": review.start_round,
    "pending": entries.pending,
    "find": entries.find,
    "track": entries.track,
    "rank": scores.rank,
    "explain": scores.explain,
    "reconcile": ratchet.preview,
    "stats": overview.show_stats,
    "report": overview.send_report,
    "windows": overview.show_windows,
    "export": entries.export,
    "pause": overview.pause,
    "status": overview.show_status,
    "help": overview.show_help,
}

TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Judge: review.judge,
    JudgeBatch: review.judge_batch,
    Resume: review.resume,
    Review: review.start_round,
    MarkOld: review.mark_old,
    Show: cards.show,
    Open: cards.open_card,
    Note: cards.ask_for_note,
    Unnote: cards.remove_note,
    Tune: cards.tune,
    Credit: cards.credit,
    Pending: entries.turn_pending,
    Find: entries.turn_matches,
    Voided: entries.list_voided,
    Track: entries.track_received,
    Offer: entries.offer_others,
    Rank: scores.turn_ranking,
    Explain: scores.open_explanation,
    Preview: ratchet.preview,
    Apply: ratchet.apply,
    Revert: ratchet.revert,
    Practice: overview.practise,
    Window: overview.accept_window,
    ChooseWindow: overview.choose_window,
    Report: overview.send_report,
    Pause: overview.pause_for,
}
