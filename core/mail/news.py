"""Replies whose cards have yet to be sent."""

from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.entries import loading
from core.entries.history import Thread
from core.entries.model import Outcome
from core.entries.visibility import visible
from core.store.tables import entries, evidence

_RECENT = timedelta(days=7)


class NewReply(NamedTuple):
    thread: int
    last_evidence: int


def is_any_waiting(app: App) -> bool:
    with app.ledger.read() as db:
        return bool(db.scalar(sa.select(sa.exists().where(evidence.c.news_since.is_not(None)))))


def unannounced(app: App) -> list[NewReply]:
    """One for each of the viewer's threads, oldest first. Those not worth a card are settled."""
    waiting = (
        sa.select(loading.THREAD.label("thread"), *evidence.c["id", "at", "news_since"])
        .join(evidence, evidence.c.entry_id == entries.c.id)
        .where(evidence.c.news_since.is_not(None), visible(app.viewer))
        .order_by(evidence.c.id)
    )
    with app.ledger.read() as db:
        latest = {row.thread: row for row in db.execute(waiting)}
        threads = loading.threads(db, list(latest))
    owed = []
    for thread in threads:
        row = latest[thread.first.id]
        if _is_news(thread, row.at, row.news_since, app.now()):
            owed.append(NewReply(row.thread, row.id))
        else:
            note_announced(app, NewReply(row.thread, row.id))
    return owed


def note_announced(app: App, reply: NewReply) -> None:
    members = sa.select(entries.c.id).where(loading.in_thread(reply.thread))
    told = evidence.c.entry_id.in_(members) & (evidence.c.id <= reply.last_evidence)
    with app.ledger.write() as db:
        db.execute(evidence.update().where(told).values(news_since=None))


def _is_news(thread: Thread, written: datetime, found: datetime, now: datetime) -> bool:
    """Not to someone who has won or answered since, nor if the round is about to show it."""
    first, is_recent = thread.first, now - written < _RECENT
    if first.is_open:
        return is_recent or first.due_at > now or bool(first.batch)  # A batch's card shows none.
    if thread.last_act and thread.last_act.is_confirmation:
        return True
    answered = first.outcome_marked_at
    if first.outcome is Outcome.POSITIVE or (answered and answered >= found):
        return False
    return is_recent or bool(answered and answered < written)
