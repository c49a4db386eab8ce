"""How a surface usually turns out, for a card that has no prediction."""

from datetime import datetime

import sqlalchemy as sa

from core.app import App, Viewer
from core.entries.history import SIGNAL_VALUES
from core.entries.loading import IS_FIRST, LAST_DUE_FIRST
from core.entries.model import Entry, Outcome
from core.entries.visibility import visible
from core.scoring.comparison import WinRate
from core.store.tables import entries
from core.surfaces import Surface

_RECENT = 100
_FEWEST = 10


def for_card(app: App, entry: Entry) -> WinRate | None:
    if entry.prediction or not entry.is_open:
        return None
    with app.ledger.read() as db:
        return of_surface(db, entry.surface, app.now(), app.viewer)


def of_surface(
    db: sa.Connection, surface: Surface, now: datetime, viewer: Viewer | None
) -> WinRate | None:
    """Of its latest results. None if they are too few to go by."""
    results = sa.select(entries.c.due_at, entries.c.id, entries.c.outcome).where(
        entries.c.void.is_(None), entries.c.due_at <= now, IS_FIRST, visible(viewer)
    )
    latest = results.filter_by(surface=surface).order_by(*LAST_DUE_FIRST).limit(_RECENT)
    # The index keeps each outcome in order of time, but not the three together.
    each = (latest.filter_by(outcome=outcome).subquery().select() for outcome in SIGNAL_VALUES)
    rows = sorted(map(tuple, db.execute(sa.union_all(*each))))[-_RECENT:]
    wins = sum(outcome == Outcome.POSITIVE for _, _, outcome in rows)
    return WinRate(wins, len(rows)) if len(rows) >= _FEWEST else None
