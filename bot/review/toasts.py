"""What flashes up after an answer."""

from collections.abc import Sequence
from datetime import datetime

from bot.review.buttons import Choice, Judge, JudgeBatch
from bot.review.card import DELAYS
from bot.screens import words
from core.entries.history import Act, Review
from core.entries.model import Entry

OUT_OF_DATE = "That card was out of date, so nothing changed."
NOTE_REMOVED = "Note removed."


def saved(button: Judge | JudgeBatch, number: int = 1) -> str:
    is_named = number == 1 and isinstance(button, Judge)
    what = f"#{button.entry}" if is_named else words.messages(number)
    if button.choice in DELAYS:
        return f"{what}: put off by {DELAYS[button.choice]}."
    if button.choice in words.SIGNS:
        return f"{what}: {words.answer_name(button.choice)}"
    return f"{what}: {'undone' if button.choice is Choice.UNDO else 'skipped for now'}."


def not_saved(button: Judge, entry: Entry, history: Sequence[Review], now: datetime) -> str:
    if not entry.is_open:
        return "Already answered. Nothing changed."
    if not any(act.action is Act.REWORDED and act.revision > button.revision for act in history):
        return OUT_OF_DATE
    when = f" It is due again on {words.day(entry.due_at, now)}." if entry.due_at > now else ""
    return f"Not saved: your agent has reworded #{entry.id} since that card.{when}"
