"""Texts that a person sent the bot, kept for a while because no button has room for them."""

from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa

from core.app import App
from core.redaction import redact
from core.review.answers import MAX_NOTE
from core.store.tables import inbox

KEPT_FOR = timedelta(days=90)
_MAX_SENDER = 100
_RECEIVED = sa.select(*inbox.c["id", "sender", "text", "key"])


@dataclass(frozen=True)
class Received:
    id: int
    sender: str  # Who first wrote it, if it was forwarded and Telegram tells.
    text: str
    key: str = ""  # Names the message that brought it.


def keep(app: App, key: str, text: str, sender: str = "") -> Received:
    """Once for each `key`, and masked."""
    masked = {"text": redact(text.strip(), MAX_NOTE), "sender": redact(sender, _MAX_SENDER)}
    insert = inbox.insert().values(key=key, owner=_owner(app), at=app.now(), **masked)
    with app.ledger.write() as db:
        row = db.execute(_RECEIVED.filter_by(key=key)).one_or_none()
        kept = Received(*row or db.execute(insert.returning(*_RECEIVED.selected_columns)).one())
        # Never the newest, whose number SQLite would give out again.
        db.execute(inbox.delete().where(inbox.c.at < app.now() - KEPT_FOR, inbox.c.id < kept.id))
        return kept


def look_up(app: App, received_id: int) -> Received | None:
    """None once it has expired, and for anyone but who sent it."""
    with app.ledger.read() as db:
        row = db.execute(_RECEIVED.filter_by(id=received_id, owner=_owner(app))).one_or_none()
    return Received(*row) if row else None


def _owner(app: App) -> int | None:
    return app.viewer.owner if app.viewer else None
