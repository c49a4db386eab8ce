"""Moved to bot.review.rounds."""

from bot.review.rounds import mark_old_key

__all__ = ["mark_old_key"]
