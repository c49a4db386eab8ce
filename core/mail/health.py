"""Whether the mailbox is being read."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from core.app import App
from core.entries.queries import mail_read_until
from core.mail.bookmark import key_of
from core.store.tables import mailboxes
from core.team import may_see_machine

STALE_AFTER = timedelta(days=3)
_GIVEN_UP_AFTER = timedelta(days=45)  # Its machine may be gone, and so never be disconnected.
_STATE = sa.select(*mailboxes.c["connected_at", "read_at", "failure"])


@dataclass(frozen=True)
class MailboxHealth:
    connected_at: datetime
    read_at: datetime | None  # Up to when every folder has been read.
    failure: str | None  # Of the latest sync: one line, which names the fix.

    def unread_for(self, now: datetime) -> timedelta:
        return now - (self.read_at or self.connected_at)

    def is_stale(self, now: datetime) -> bool:
        return self.unread_for(now) >= STALE_AFTER


def health(app: App) -> MailboxHealth | None:
    """Of this machine's mailbox. None if it has none."""
    if not (url := app.settings.mail_url):
        return None
    with app.ledger.read() as db:
        row = db.execute(_STATE.filter_by(machine_id=app.home.machine_id, key=key_of(url))).first()
    return MailboxHealth(*row) if row else MailboxHealth(app.now(), None, None)


def neglected(app: App) -> MailboxHealth | None:
    """A mailbox of the viewer's that no machine has read for days."""
    now = app.now()
    with app.ledger.read() as db:
        theirs = may_see_machine(app.viewer, mailboxes.c.machine_id)
        rows = db.execute(_STATE.add_columns(mailboxes.c.key).where(theirs)).all()
    known = [(key, MailboxHealth(*state)) for *state, key in rows]
    read = {key for key, one in known if not one.is_stale(now)}
    unread = (one for key, one in known if key not in read)
    return next((one for one in unread if one.unread_for(now) < _GIVEN_UP_AFTER), None)


def read_until(app: App) -> datetime | None:
    with app.ledger.read() as db:
        return db.scalar(mail_read_until(app.viewer))
