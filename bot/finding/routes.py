"""Which handler takes which command and which button."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.dialogue import Reply, Request
from bot.finding import handlers
from bot.finding.buttons import Batch, Find, Offer, Pending, Track, Voided

COMMANDS: dict[str, Callable[[Request], Reply]] = {
    "pending": handlers.pending,
    "find": handlers.find,
    "track": handlers.track,
    "export": handlers.export,
}

TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Pending: handlers.turn_pending,
    Find: handlers.turn_matches,
    Batch: handlers.list_batch,
    Voided: handlers.list_voided,
    Track: handlers.track_received,
    Offer: handlers.offer_others,
}

ANSWERS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Find: lambda request, asked: handlers.find(request, asked.reply),
    Track: lambda request, _: handlers.track(request),
}
