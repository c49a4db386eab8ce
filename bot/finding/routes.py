"""Which handler takes which command, button and typed answer."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.dialogue import Reply, Request
from bot.finding import handlers, replies
from bot.finding.buttons import Among, Batch, Find, KeepReply, Offer, Pending, Track, Voided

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
    Offer: replies.offer_others,
    KeepReply: replies.choose,
}

ANSWERS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Find: handlers.search,
    Track: handlers.track,
    Among: replies.place,
}
