"""The entries that a machine looks for in its mailbox: its owner's, and nobody else's."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from core import team
from core.entries import loading
from core.entries.model import Entry
from core.store.tables import drafts, entries

HORIZON = timedelta(days=180)
MAX_WATCHED = 5_000
_PAGE = 500


def is_owned_at(db: sa.Connection, machine_id: str) -> sa.ColumnElement[bool]:
    """In a team, not even shared entries: their cards would show everyone the owner's mail."""
    viewer = team.viewer_at(db, machine_id)
    if viewer is None:
        return sa.true()
    is_kept_here = entries.c.machine_id.is_not(None) & team.may_see_machine(
        viewer, entries.c.machine_id
    )
    is_theirs = entries.c.owner == (viewer.owner or team.NOBODY)
    return is_theirs | (entries.c.owner.is_(None) & is_kept_here)


def is_recent(now: datetime) -> sa.ColumnElement[bool]:
    return (entries.c.timestamp >= now - HORIZON) & entries.c.forgotten_at.is_(None)


def watched(db: sa.Connection, machine_id: str, now: datetime) -> list[tuple[Entry, datetime]]:
    """Each with the time of its first draft. An answered entry may still get a late reply."""
    first_drafted = sa.select(sa.func.min(drafts.c.at)).where(drafts.c.entry_id == entries.c.id)
    query = (
        sa.select(entries.c.id, first_drafted.scalar_subquery())
        .where(is_recent(now), is_owned_at(db, machine_id))
        .order_by(entries.c.timestamp.desc())
    )
    times = dict(db.execute(query.limit(MAX_WATCHED)).all())
    ids = list(times)
    pages = (loading.load(db, ids[start : start + _PAGE]) for start in range(0, len(ids), _PAGE))
    return [(entry, times[entry.id] or entry.timestamp) for page in pages for entry in page]


def drafted_after(db: sa.Connection, draft_id: int) -> tuple[int | None, datetime | None]:
    """The last id and the earliest time of the drafts that were stored after that one."""
    ends = sa.select(sa.func.max(drafts.c.id), sa.func.min(drafts.c.at))
    last, earliest = db.execute(ends.where(drafts.c.id > draft_id)).one()
    return last, earliest
