"""Reading entries. Whatever takes an `App` leaves out those that its viewer may not see."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from core.app import App
from core.entries.history import Thread
from core.entries.loading import IS_FIRST, IS_OPEN, NoSuchEntryError, get, load, thread, threads
from core.entries.model import Entry, Origin, Void
from core.entries.visibility import visible
from core.scoring.context import Context, shell_context
from core.store import tables
from core.store.tables import drafts, entries, mailboxes
from core.team import Viewer, may_see_machine

OLD_AFTER = timedelta(days=30)  # How long an entry must be overdue to count as old.
OLDEST_FIRST = (entries.c.timestamp, entries.c.id)

_PAGE = 500
_ID = re.compile(r"#?(\d{1,15})")
_REF = re.compile(r"rfb-\d{4}-\d\d-\d\d-\d+")
IS_VOID = entries.c.outcome.is_(None) & entries.c.void.in_(list(Void))


@dataclass(frozen=True)
class Selection:
    entries: list[Entry]
    total: int


@dataclass(frozen=True)
class EarlierDraft:
    at: datetime
    request: str
    output: str


@dataclass(frozen=True)
class OpenEntries:
    due: Selection
    waiting: Selection  # Soonest first.
    old: int
    voided: int = 0


def is_due(now: datetime | sa.BindParameter[datetime]) -> sa.ColumnElement[bool]:
    """Holds for one entry of each thread that is due."""
    return IS_OPEN & IS_FIRST & (entries.c.due_at <= now)


def is_waiting(now: datetime) -> sa.ColumnElement[bool]:
    return IS_OPEN & IS_FIRST & (entries.c.due_at > now)


def is_old(now: datetime) -> sa.ColumnElement[bool]:
    return is_due(now - OLD_AFTER)


def count(db: sa.Connection, condition: sa.ColumnElement[bool]) -> int:
    return db.execute(sa.select(sa.func.count()).select_from(entries).where(condition)).scalar_one()


def last_capture(db: sa.Connection, viewer: Viewer | None = None) -> datetime | None:
    captured = sa.select(entries.c.timestamp).filter_by(origin=Origin.HOOK).where(visible(viewer))
    found: datetime | None = db.scalar(captured.order_by(entries.c.timestamp.desc()).limit(1))
    return found


def latest_capture(app: App) -> datetime | None:
    with app.ledger.read() as db:
        return last_capture(db, app.viewer)


def mail_read_until(viewer: Viewer | None) -> sa.Select[datetime | None]:
    """Up to when a mailbox of the viewer's has been read."""
    theirs = may_see_machine(viewer, mailboxes.c.machine_id)
    return sa.select(sa.func.max(mailboxes.c.read_at)).where(theirs)


def names_an_entry(name: str) -> bool:
    return bool(_ID.fullmatch(name) or _REF.fullmatch(name.lower()))


def look_up(app: App, name: str | int) -> Entry:
    """By its number, with or without a #, or by its ref."""
    with app.ledger.read() as db:
        if number := _ID.fullmatch(str(name)):
            return get(db, int(number[1]), app.viewer)
        if found := ids_named(db, str(name), app.viewer):
            return get(db, found[0])
        raise NoSuchEntryError(str(name))


def thread_of(app: App, entry_id: int) -> Thread:
    with app.ledger.read() as db:
        return thread(db, entry_id, app.viewer)


def threads_of(app: App, ids: Sequence[int]) -> list[Thread]:
    with app.ledger.read() as db:
        return threads(db, ids, app.viewer)


def earlier_drafts(app: App, entry: Entry) -> list[EarlierDraft]:
    """Oldest first, without the one that the entry shows."""
    query = sa.select(*drafts.c["at", "request", "output"]).filter_by(entry_id=entry.id)
    with app.ledger.read() as db:
        rows = db.execute(query.order_by(drafts.c.at, drafts.c.id)).all()
    return [EarlierDraft(*row) for row in rows[:-1]]


def every(
    app: App, *, due_only: bool = False, where: sa.ColumnElement[bool] | None = None
) -> Iterator[Entry]:
    """Oldest first, a page at a time."""
    query = sa.select(entries.c.id).where(visible(app.viewer)).order_by(*OLDEST_FIRST)
    query = query if where is None else query.where(where)
    query = query.where(IS_OPEN, entries.c.due_at <= app.now()) if due_only else query
    with app.ledger.read() as db:
        ids = db.scalars(query).all()
    for start in range(0, len(ids), _PAGE):
        with app.ledger.read() as db:
            page = load(db, ids[start : start + _PAGE])
        yield from page


def batch_of(app: App, entry: Entry, limit: int, skip: int = 0) -> Selection:
    """The entries that one turn started, this one among them."""
    together = entries.c.batch == entry.batch if entry.batch else entries.c.id == entry.id
    with app.ledger.read() as db:
        return _select(db, together & visible(app.viewer), [entries.c.id], limit, skip)


def pending(app: App, limit: int, skip: int = 0) -> OpenEntries:
    """`skip` passes over that many of the due, and as many of the waiting."""
    now, seen = app.now(), visible(app.viewer)
    waits = is_waiting(now)
    with app.ledger.read() as db:
        return OpenEntries(
            due=_select(db, seen & is_due(now), OLDEST_FIRST, limit, skip),
            waiting=_select(db, seen & waits, (entries.c.due_at, entries.c.id), limit, skip),
            old=count(db, seen & is_old(now)),
            voided=count(db, seen & IS_VOID & IS_FIRST),
        )


def ids_named(db: sa.Connection, name: str, viewer: Viewer | None) -> list[int]:
    if not names_an_entry(name):
        return []
    number = _ID.fullmatch(name)
    is_it = entries.c.id == int(number[1]) if number else entries.c.ref == name.lower()
    return list(db.scalars(sa.select(entries.c.id).where(is_it, visible(viewer))))


def _select(
    db: sa.Connection, which: sa.ColumnElement[bool], order: Sequence[Any], limit: int, skip: int
) -> Selection:
    page = sa.select(entries.c.id).where(which).order_by(*order).offset(skip).limit(limit)
    return Selection(load(db, db.scalars(page).all()), count(db, which))


def latest_context(db: sa.Connection) -> Context:
    """A bot's own harness means nothing: it may run on a server that no agent has seen."""
    entries, log = tables.entries, tables.signals
    captured = sa.select(entries.c.context).filter_by(origin=Origin.HOOK)
    signalled = sa.select(log.c.context).order_by(log.c.id.desc())
    found: Context | None = db.scalar(
        captured.order_by(entries.c.timestamp.desc()).limit(1)
    ) or db.scalar(signalled.limit(1))
    return found or shell_context({}, None, None)
