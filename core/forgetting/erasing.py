"""Erasing words: from the ledger in one transaction, and then from every file that held them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime

import sqlalchemy as sa

from core.app import App
from core.entries import loading
from core.entries.history import Act
from core.entries.model import Void
from core.forgetting import traces
from core.forgetting.choosing import Erasure
from core.forgetting.words import INDEX, PASTES, TABLES_WITH_WORDS, blank
from core.review import answers, inbox
from core.review.answers import Answer
from core.search import index
from core.store.tables import drafts, entries, reviews


def forget(app: App, plan: Erasure, reviewer: str) -> None:
    """Each entry is whole or erased. What a kill leaves in any file, the next `sweep` wipes."""
    ids = [entry.id for entry in plan.entries]
    with app.ledger.read() as db:
        drafted = sa.select(drafts.c.turn, drafts.c.position).where(drafts.c.entry_id.in_(ids))
        turns = [(row.turn, row.position) for row in db.execute(drafted)]
    traces.erase_from_hook(app.home, turns, plan.names)
    with app.ledger.write() as db:
        _erase(db, [thread.first.id for thread in plan.threads], reviewer, app.now())
        inbox.erase(db, app.now(), app.viewer)
        traces.owe_wipe(db, TABLES_WITH_WORDS)
    traces.wipe(app.ledger)


def sweep(app: App) -> None:
    """Erase the notes that were removed, and the pastes that no entry kept, a day ago.

    This machine's hook also forgets what was forgotten on another, or in the chat.
    """
    traces.erase_forgotten_from_hook(app.home, app.ledger)
    before = app.now() - inbox.KEPT_FOR
    with app.ledger.write() as db:
        if _erase_removed_notes(db, before):
            traces.owe_wipe(db, (reviews.name, *INDEX))
        if inbox.erase(db, before):
            traces.owe_wipe(db, PASTES)
    traces.wipe(app.ledger)


@contextmanager
def staying_forgotten(db: sa.Connection, now: datetime) -> Iterator[None]:
    """Around a restore, whose backup may be from before a `forget`."""
    keys = db.scalars(sa.select(entries.c.key).where(entries.c.forgotten_at.is_not(None))).all()
    yield
    back = sa.select(loading.THREAD).where(
        entries.c.key.in_(keys), entries.c.forgotten_at.is_(None)
    )
    if firsts := db.scalars(back.distinct()).all():
        _erase(db, firsts, "restore", now)
        inbox.erase(db, now)
        traces.owe_wipe(db, TABLES_WITH_WORDS)


def _erase(db: sa.Connection, firsts: Collection[int], reviewer: str, now: datetime) -> None:
    """An open thread is closed, since nobody could answer a card with no text."""
    theirs = entries.c.id.in_(firsts) | entries.c.thread_id.in_(firsts)
    index.refresh(db, blank(db, theirs))
    db.execute(entries.update().where(theirs).values(forgotten_at=now))
    still_open = sa.select(entries.c.id).where(entries.c.id.in_(firsts), loading.IS_OPEN)
    for first in db.scalars(still_open).all():
        answers.apply(db, Answer(first, Act.VOID, Void.FORGOTTEN), reviewer, now)


def _erase_removed_notes(db: sa.Connection, before: datetime) -> int:
    removal = reviews.alias()
    removed = sa.select(sa.cast(removal.c.value, sa.BigInteger)).where(
        removal.c.action == Act.UNNOTE, removal.c.at <= before
    )
    notes = reviews.update().where(reviews.c.id.in_(removed), reviews.c.value != "")
    return db.execute(notes.values(value="")).rowcount
