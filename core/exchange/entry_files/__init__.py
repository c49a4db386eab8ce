"""Reading entries that were tracked elsewhere, from CSV, JSON or SQLite."""

from core.exchange.entry_files.entries import plain
from core.exchange.entry_files.reader import read_entries
from core.exchange.entry_files.rows import BadRow

__all__ = ["BadRow", "plain", "read_entries"]
