"""The last turn on this machine that held more drafts than one turn may."""

import json
from datetime import UTC, datetime, timedelta

from core.drafts.model import MAX_DRAFTS
from core.files import write_atomically
from core.home import Home
from core.text import counted

_TOLD_FOR = timedelta(days=30)


def note(home: Home, fired_at: float, left_out: int) -> None:
    write_atomically(home.overflow, json.dumps([fired_at, left_out]).encode())


def warning(home: Home, now: datetime) -> str | None:
    try:
        fired_at, left_out = json.loads(home.overflow.read_bytes())
        at, lost = datetime.fromtimestamp(fired_at, UTC), counted(left_out, "draft")
    except (OSError, ValueError, TypeError):
        return None
    if now - at > _TOLD_FOR:
        return None
    return f"A turn on {at:%Y-%m-%d} held {lost} too many. Its first {MAX_DRAFTS} were kept."
