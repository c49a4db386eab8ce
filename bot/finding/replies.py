"""The entries that a forwarded or pasted text may be the reply to."""

from collections.abc import Sequence
from datetime import datetime

from bot.finding import listings
from bot.finding.buttons import Find, Track
from bot.review.buttons import Show, View
from bot.screens import words
from bot.screens.screen import Key, Screen, label, lines, screen
from core.entries.model import Entry
from core.review.inbox import Received


def offers(reply: Received, entries: Sequence[Entry], now: datetime) -> Screen:
    def opener(entry: Entry) -> Key:
        name = words.name_of(entry.recipient, entry.summary)
        show = Show(entry=entry.id, round=None, view=View.CARD, reply=reply.id)
        return Key(label(f"#{entry.id} {name}", 40), show)

    rows = [listings.line(entry, words.age(entry.timestamp, now)) for entry in entries]
    return screen(
        words.reply(reply),
        lines("<b>Which message does it answer?</b>", *rows)
        if entries
        else "No open entry matches that, so I have attached it to none.",
        "If it answers another, /find that. If it is something that you sent, /track it.",
        keys=[
            *([opener(entry)] for entry in entries),
            [Key("🔎 Find", Find(reply=reply.id)), Key("➕ Track it", Track(text=reply.id))],
        ],
    )
