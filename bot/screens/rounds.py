"""A round's present card."""

from datetime import datetime

from bot.screens import card
from bot.screens.screen import Screen
from core.entries.rounds import Round


def current(at: Round, now: datetime) -> Screen:
    """Of a round that is not over."""
    assert at.card
    return card.card(at.card, now, at)
