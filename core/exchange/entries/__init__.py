"""Entries as files: CSV, JSON and SQLite."""

from core.exchange.entries.building import plain
from core.exchange.entries.reader import read_entries
from core.exchange.entries.rows import BadRow

__all__ = ["BadRow", "plain", "read_entries"]
