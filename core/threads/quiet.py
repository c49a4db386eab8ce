"""Whom to chase: the threads that have had no reply for a week."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from core.app import App
from core.entries import loading
from core.entries.model import Entry, Json, gist
from core.entries.visibility import visible
from core.store.tables import entries
from core.surfaces import TO_A_PERSON, Surface
from core.text import counted, one_line

FROM_DAYS, TO_DAYS = 7, 30
ENOUGH_MESSAGES = 3


@dataclass(frozen=True)
class Quiet:
    thread: int
    recipient: str | None
    days: int  # Since the last message.
    messages: int
    surface: Surface
    summary: str  # Of the first message.
    revision: int

    @property
    def prompt(self) -> str:
        """For the user's agent. Stored words stand in quotes, on one line, so they stay text."""
        whom = f" to {_quoted(self.recipient, 60)}" if self.recipient else ""
        silence = f"No reply for {counted(self.days, 'day')} to {counted(self.messages, 'message')}"
        return (
            f"Write a short follow-up{whom}. {silence}, the first about"
            f" {_quoted(gist(self.summary), 70)} (Outcome Review #{self.thread})."
        )

    def as_json(self) -> Json:
        shown = ("thread", "recipient", "days", "messages", "surface", "summary", "prompt")
        return {name: getattr(self, name) for name in shown}


def listed(app: App, limit: int | None = None, skip: int = 0) -> list[Quiet]:
    """Those that went quiet last come first, as a follow-up does most for them."""
    now = app.now()
    query = sa.select(entries.c.id).where(_is_quiet(now), visible(app.viewer))
    page = query.order_by(entries.c.last_message_at.desc(), entries.c.id.desc())
    with app.ledger.read() as db:
        firsts = loading.load(db, db.scalars(page.limit(limit).offset(skip)).all())
    return [_quiet(first, now) for first in firsts]


def _is_quiet(now: datetime) -> sa.ColumnElement[bool]:
    last = entries.c.last_message_at
    return sa.and_(
        loading.IS_OPEN,
        loading.IS_FIRST,
        last > now - timedelta(days=TO_DAYS + 1),
        last <= now - timedelta(days=FROM_DAYS),
        entries.c.surface.in_(TO_A_PERSON),
        entries.c.messages < ENOUGH_MESSAGES,
        entries.c.forgotten_at.is_(None),
        entries.c.heard.is_(None),
    )


def _quiet(first: Entry, now: datetime) -> Quiet:
    days = (now - first.last_message_at).days
    return Quiet(
        first.id,
        first.recipient,
        days,
        first.messages,
        first.surface,
        first.summary,
        first.revision,
    )


def _quoted(text: str, limit: int) -> str:
    """Without what an agent's prompt takes for a file, a command or the end of the quotation."""
    plain = text.partition(" <")[0].translate(str.maketrans('"`$!', "''  "))
    return '"' + one_line(plain, limit).replace(" @", " ").removeprefix("@") + '"'
