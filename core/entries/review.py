"""Recording what a person says about an entry, and passing labels on to the skills."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import sqlalchemy as sa

from core.app import App
from core.entries import queries
from core.entries._signalling import LABEL_SOURCE as LABEL_SOURCE  # Released under this name.
from core.entries._signalling import signal_skills
from core.entries.composing import MAX_REMARK
from core.entries.history import Act, Review, standing, state_after
from core.entries.model import Outcome
from core.errors import OutcomeError
from core.redaction import redact
from core.store.columns import Row, UtcTime
from core.store.tables import entries, reviews

_THIS: sa.BindParameter[int] = sa.bindparam("entry")
_ENTRY = sa.select(
    *entries.c["id", "key", "ref", "revision", "timestamp", "outcome", "void", "context"],
    entries.c.expected_outcome_window_days.label("window_days"),
).where(entries.c.id == _THIS)
_UPDATE = entries.update().where(entries.c.id == _THIS)


@dataclass(frozen=True)
class Answer:
    entry_id: int
    action: Act
    value: str = ""
    revision: int | None = None  # If set, the answer holds only for the entry as it was then.
    round_id: int | None = None


def answer(app: App, given: Answer, reviewer: str) -> bool:
    """False if it changed nothing, being a repeat or a tap on an outdated card."""
    with app.ledger.write() as db:
        return apply(db, given, reviewer, app.now())


def apply(db: sa.Connection, given: Answer, reviewer: str, at: datetime) -> bool:
    entry = db.execute(_ENTRY, {"entry": given.entry_id}).one_or_none()
    if entry is None:
        raise OutcomeError(f"There is no entry #{given.entry_id}.")
    history = queries.reviews_of(db, [entry.id])[entry.id]
    if given.revision not in {None, entry.revision} or _says_nothing_new(given, entry, history):
        return False
    review = {"action": given.action, "value": given.value, "at": at, "reviewer": reviewer}
    place = {"entry_id": entry.id, "revision": entry.revision + 1, "round_id": given.round_id}
    db.execute(reviews.insert(), review | place)
    history.append(Review(0, given.action, given.value, at, reviewer, given.round_id))
    state = state_after(history, entry.timestamp + timedelta(days=entry.window_days))
    db.execute(_UPDATE, {"entry": entry.id, "revision": entry.revision + 1, **vars(state)})
    if state.outcome != entry.outcome:
        signal_skills(db, entry, state.outcome, at)
    return True


def note(app: App, entry_id: int, text: str, reviewer: str, key: str) -> None:
    text = redact(text.strip(), MAX_REMARK)
    with app.ledger.write() as db:
        if not _has_batch(db, key):
            add_note(db, queries.get(db, entry_id).id, text, reviewer, app.now(), key)


def add_note(
    db: sa.Connection, entry_id: int, text: str, reviewer: str, at: datetime, key: str | None = None
) -> None:
    """The entry's revision stays, so that the card's buttons keep working."""
    revision = sa.select(entries.c.revision).filter_by(id=entry_id).scalar_subquery()
    review = {"action": Act.NOTE, "value": text, "at": at, "reviewer": reviewer, "batch": key}
    db.execute(reviews.insert().values(entry_id=entry_id, revision=revision, **review))


def mark_old_unknown(app: App, reviewer: str, batch: str, as_of: datetime) -> int:
    """Clear a backlog. Unknown gives no signal, so no score moves. Returns how many it marked."""
    now = app.now()
    with app.ledger.write() as db:
        if not _has_batch(db, batch):
            review = (Act.LABEL, Outcome.UNKNOWN, now, reviewer, batch)
            _review_all(db, queries.is_old(min(as_of, now)), *review)
            _update_batch(db, batch, outcome=Outcome.UNKNOWN, outcome_marked_at=now)
        return _size(db, batch)


def undo_marking(app: App, reviewer: str, marked: str) -> int:
    """Reopen what `mark_old_unknown` closed, except entries that were reviewed since."""
    batch = f"undo:{marked}"
    with app.ledger.write() as db:
        if not _has_batch(db, batch):
            as_marked = sa.select(reviews.c.entry_id, reviews.c.revision).filter_by(batch=marked)
            untouched = sa.tuple_(entries.c.id, entries.c.revision).in_(as_marked)
            _review_all(db, untouched, Act.UNDO, "", app.now(), reviewer, batch)
            _update_batch(db, batch, outcome=None, outcome_marked_at=None)
        return _size(db, batch)


def _says_nothing_new(given: Answer, entry: Row, history: list[Review]) -> bool:
    if given.action is Act.UNDO:
        return not standing(history)
    return given.action in {Act.LABEL, Act.VOID} and given.value in {entry.outcome, entry.void}


def _review_all(
    db: sa.Connection,
    which: sa.ColumnElement[bool],
    action: Act,
    value: str,
    at: datetime,
    reviewer: str,
    batch: str,
) -> None:
    texts = {"action": str(action), "value": str(value), "reviewer": reviewer, "batch": batch}
    rows = sa.select(
        entries.c.id,
        entries.c.revision + 1,
        sa.literal(at, UtcTime),
        *map(sa.literal, texts.values()),
    )
    columns = ["entry_id", "revision", "at", *texts]
    db.execute(reviews.insert().from_select(columns, rows.where(which)))


def _update_batch(db: sa.Connection, batch: str, **values: object) -> None:
    reviewed = entries.c.id.in_(sa.select(reviews.c.entry_id).filter_by(batch=batch))
    db.execute(entries.update().where(reviewed).values(revision=entries.c.revision + 1, **values))


def _has_batch(db: sa.Connection, batch: str) -> bool:
    return _size(db, batch) > 0


def _size(db: sa.Connection, batch: str) -> int:
    return db.execute(sa.select(sa.func.count()).where(reviews.c.batch == batch)).scalar_one()
