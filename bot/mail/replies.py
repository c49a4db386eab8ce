"""The card that a reply brings, without waiting for its thread to be due."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from bot.review.card_handlers import card_of
from bot.screens.screen import Screen
from core.app import App
from core.digest import audience
from core.digest.audience import Chat
from core.mail import news
from core.mail.news import NewReply


def reply_cards(app: App, limit: int) -> list[tuple[Chat, Screen, NewReply]]:
    """Send each silently, and then give its reply to `news.note_announced`."""
    return list(islice(_owed(app), limit)) if news.is_any_waiting(app) else []


def _owed(app: App) -> Iterator[tuple[Chat, Screen, NewReply]]:
    """A shared thread goes to the shared chat alone, which comes first."""
    with app.ledger.read() as db:
        recipients = audience.recipients(db, app)
    placed = set()
    for to in recipients:
        theirs = replace(app, viewer=to.viewer)
        for reply in news.unannounced(theirs):
            if reply not in placed:
                placed.add(reply)
                yield to.chat, card_of(theirs, reply.thread), reply
