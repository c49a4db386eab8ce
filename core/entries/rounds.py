"""A round: up to ten due entries, shown one after another."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.entries import queries
from core.entries.history import Act, Review, standing
from core.entries.model import Entry
from core.errors import OutcomeError
from core.store.tables import entries, reviews, rounds

ROUND_SIZE = 10
_SITTING = timedelta(hours=12)  # A skipped entry waits this long behind the others.

_ROUND = rounds.select().where(rounds.c.id == sa.bindparam("round"))
_STATES = sa.select(
    entries.c.id, entries.c.revision, queries.is_due(sa.bindparam("now")).label("is_due")
).where(entries.c.id.in_(sa.bindparam("ids", expanding=True)))


class LastAct(NamedTuple):
    entry_id: int
    revision: int
    review: Review


@dataclass(frozen=True)
class Round:
    id: int
    entry_ids: list[int]
    remaining: list[int]
    due_total: int  # When the round began.
    last: LastAct | None  # What Undo would take back.
    card: Entry | None  # The entry to show, or None when the round is over.

    @property
    def position(self) -> int:
        return len(self.entry_ids) - len(self.remaining) + 1


def resume_or_start(app: App) -> Round | None:
    """None if nothing is due."""
    now = app.now()
    with app.ledger.write() as db:
        latest = db.scalar(sa.select(sa.func.max(rounds.c.id)))
        if latest and (unfinished := load(db, latest, now)).card:
            return unfinished
        return start(db, now)


def start(db: sa.Connection, now: datetime) -> Round | None:
    due = sa.select(entries.c.id).where(queries.is_due(now))
    due = due.order_by(*queries.OLDEST_FIRST).limit(ROUND_SIZE)
    skipped = sa.select(reviews.c.entry_id).where(
        reviews.c.action == Act.SKIP, reviews.c.at > now - _SITTING
    )
    ids = db.scalars(due.where(entries.c.id.not_in(skipped))).all() or db.scalars(due).all()
    if not ids:
        return None
    total = queries.count(db, queries.is_due(now))
    insert = rounds.insert().values(started_at=now, entry_ids=ids, due_total=total)
    return load(db, db.execute(insert.returning(rounds.c.id)).scalar_one(), now)


def show(app: App, round_id: int) -> Round:
    with app.ledger.read() as db:
        return load(db, round_id, app.now())


def load(db: sa.Connection, round_id: int, now: datetime) -> Round:
    row = db.execute(_ROUND, {"round": round_id}).one_or_none()
    if row is None:
        raise OutcomeError("That round is not in the ledger. Send /review for a new one.")
    states = {state.id: state for state in db.execute(_STATES, {"ids": row.entry_ids, "now": now})}
    latest = {
        entry: acts[-1]
        for entry, history in queries.reviews_of(db, row.entry_ids).items()
        if (acts := standing(history)) and acts[-1].round_id == round_id
    }
    remaining = [entry for entry in row.entry_ids if states[entry].is_due and entry not in latest]
    acts_here = [LastAct(entry, states[entry].revision, act) for entry, act in latest.items()]
    return Round(
        id=round_id,
        entry_ids=row.entry_ids,
        remaining=remaining,
        due_total=row.due_total,
        last=max(acts_here, key=lambda act: act.review.id, default=None),
        card=queries.get(db, remaining[0]) if remaining else None,
    )
