"""The last turn on this machine that held more drafts than one turn may."""

import json
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from core.files import write_atomically
from core.home import Home
from core.messages.model import MAX_DRAFTS
from core.text import counted

_TOLD_FOR = timedelta(days=30)


class Overflow(NamedTuple):
    at: datetime
    left_out: int

    def __str__(self) -> str:
        return (
            f"A turn on {self.at:%Y-%m-%d} held more than the limit of {MAX_DRAFTS} drafts."
            f" The first {MAX_DRAFTS} were kept, and {counted(self.left_out, 'draft')} left out."
        )


def note(home: Home, fired_at: float, left_out: int) -> None:
    write_atomically(home.overflow, json.dumps([fired_at, left_out]).encode())


def latest(home: Home, now: datetime) -> Overflow | None:
    try:
        fired_at, left_out = json.loads(home.overflow.read_bytes())
        overflow = Overflow(datetime.fromtimestamp(fired_at, UTC), int(left_out))
    except (OSError, ValueError, TypeError):
        return None
    return overflow if now - overflow.at < _TOLD_FOR else None
