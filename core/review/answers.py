"""Recording what a person says about a thread, and passing labels on to the skills."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from typing import Any

import sqlalchemy as sa

from core.app import App
from core.entries import loading, queries
from core.entries.history import Act, Review, first_due, standing, standing_notes, state_after
from core.entries.model import Outcome
from core.entries.visibility import visible
from core.redaction import redact
from core.review import signalling
from core.search import index
from core.store.columns import Row, UtcTime
from core.store.tables import entries, reviews
from core.team import Viewer
from core.threads import derived

MAX_NOTE = 20_000

# A tap's statements are built once: building one costs more than running it.
_INSERT = reviews.insert()
_UPDATE = entries.update().where(loading.in_thread(sa.bindparam("thread")))


@dataclass(frozen=True)
class Answer:
    entry_id: int  # Any entry of the thread.
    action: Act
    value: str = ""
    revision: int | None = None  # If set, the answer holds only for the thread as it was then.
    round_id: int | None = None
    step: str | None = None  # Undo takes back all that was written under one step.


def answer(app: App, given: Answer, reviewer: str) -> bool:
    """False if it changed nothing, being a repeat or a tap on an outdated card."""
    with app.ledger.write() as db:
        return apply(db, given, reviewer, app.now(), app.viewer)


def apply(
    db: sa.Connection, given: Answer, reviewer: str, at: datetime, viewer: Viewer | None = None
) -> bool:
    now = db.execute(_state(viewer), {"entry": given.entry_id}).one_or_none()
    if now is None:
        raise loading.NoSuchEntryError(given.entry_id)
    # Until its first revision a thread has nothing but notes, which change no state.
    history = loading.reviews_of(db, [now.thread] if now.revision else [])[now.thread]
    if given.revision not in {None, now.revision} or _says_nothing_new(given, now, history):
        return False
    said = Review(
        now.thread, 0, given.action, given.value, at, reviewer, given.round_id, given.step
    )
    revision = now.revision + (given.action is not Act.WORTH)  # A worth outdates no card.
    _append(db, said, revision)
    due_at = first_due(now.started_at, now.last_message_at, now.window_days)
    state = state_after([*history, said], due_at)
    db.execute(_UPDATE, {"thread": now.thread, "revision": revision, **vars(state)})
    if state.outcome != now.outcome:
        signalling.recount(db, now.thread, at)
    return True


def apply_all(
    db: sa.Connection,
    given: Iterable[Answer],
    step: str,
    reviewer: str,
    at: datetime,
    viewer: Viewer | None = None,
) -> int:
    """As one step. Returns how many threads it changed."""
    return sum(apply(db, replace(one, step=step), reviewer, at, viewer) for one in given)


def undo_step(
    db: sa.Connection, step: str, reviewer: str, at: datetime, viewer: Viewer | None = None
) -> int:
    """Wherever it is still the last answer. Returns in how many threads."""
    # One that has joined another thread since has that thread's answers, and no longer its own.
    firsts = sa.select(entries.c.id).where(_is_in(step), loading.IS_FIRST, visible(viewer))
    ids = db.scalars(firsts).all()
    last = [act for said in loading.reviews_of(db, ids).values() for act in standing(said)[-1:]]
    undone = (Answer(act.entry_id, Act.UNDO) for act in last if act.step == step)
    return sum(apply(db, one, reviewer, at) for one in undone)


def reworded(db: sa.Connection, entry_id: int, at: datetime) -> None:
    """The entry has a new draft, and its time. No card that shows the old one can answer it."""
    signalling.recount(db, derived.refresh(db, entry_id), at)
    apply(db, Answer(entry_id, Act.REWORDED), "agent", at)
    index.refresh(db, [entry_id])


def note(app: App, entry_id: int, text: str, reviewer: str, key: str) -> Review:
    """Masked, and cut at MAX_NOTE characters."""
    with app.ledger.write() as db:
        loading.get(db, entry_id, app.viewer)
        kept = set_note(db, key, entry_id, redact(text.strip(), MAX_NOTE), reviewer, app.now())
        assert kept
        return kept


def set_note(
    db: sa.Connection, key: str, entry_id: int | None, text: str, reviewer: str, at: datetime
) -> Review | None:
    """One message is one note, however it is edited or moved. With no entry it is removed."""
    before = _note_of(db, key)
    if before and (before.entry_id, before.value) == (entry_id, text):
        return before
    if before:
        _remove_note(db, before, reviewer, at)
    if entry_id:
        add_note(db, entry_id, text, reviewer, at, key)
    return _note_of(db, key)


def add_note(
    db: sa.Connection, entry_id: int, text: str, reviewer: str, at: datetime, key: str | None = None
) -> None:
    said = Review(entry_id, 0, Act.NOTE, text, at, reviewer, step=key)
    _remark(db, said)
    if said.is_reply:
        derived.refresh(db, entry_id)


def remove_note(app: App, entry_id: int, note_id: int, reviewer: str) -> bool:
    """False if it was gone already."""
    with app.ledger.write() as db:
        notes = loading.thread(db, entry_id, app.viewer).notes
        if kept := next((kept for kept in notes if kept.id == note_id), None):
            _remove_note(db, kept, reviewer, app.now())
        return kept is not None


def mark_old_unknown(app: App, reviewer: str, step: str, as_of: datetime) -> int:
    """Clear a backlog. Unknown gives no signal, so no score moves. Returns how many it marked."""
    now = app.now()
    with app.ledger.write() as db:
        if not _count_in(db, step, app.viewer):
            old = queries.is_old(min(as_of, now)) & visible(app.viewer)
            _review_all(db, old, Review(0, 0, Act.LABEL, Outcome.UNKNOWN, now, reviewer, step=step))
            _update_step(db, step, outcome=Outcome.UNKNOWN, outcome_marked_at=now)
        return _count_in(db, step, app.viewer)


def undo_marking(app: App, reviewer: str, marked: str) -> int:
    """Reopen what `mark_old_unknown` closed, except threads that were reviewed since."""
    step = f"undo:{marked}"
    with app.ledger.write() as db:
        if not _count_in(db, step, app.viewer):
            as_marked = sa.select(reviews.c.entry_id, reviews.c.revision).filter_by(batch=marked)
            untouched = sa.tuple_(entries.c.id, entries.c.revision).in_(as_marked)
            undone = Review(0, 0, Act.UNDO, "", app.now(), reviewer, step=step)
            _review_all(db, untouched & visible(app.viewer), undone)
            _update_step(db, step, outcome=None, outcome_marked_at=None)
        return _count_in(db, step, app.viewer)


@cache
def _state(viewer: Viewer | None) -> sa.Select[*tuple[Any, ...]]:
    return sa.select(
        loading.THREAD.label("thread"),
        *entries.c["revision", "outcome", "void", "worth", "started_at", "last_message_at"],
        entries.c.expected_outcome_window_days.label("window_days"),
    ).where(entries.c.id == sa.bindparam("entry"), visible(viewer))


def _says_nothing_new(given: Answer, now: Row, history: list[Review]) -> bool:
    match given.action:
        case Act.UNDO:
            return not standing(history)
        case Act.LABEL | Act.VOID:
            return given.value in {now.outcome, now.void}
        case Act.WORTH:
            return bool(now.outcome != Outcome.POSITIVE or given.value == now.worth)
        case _:
            return False


def _note_of(db: sa.Connection, key: str) -> Review | None:
    ids = db.scalars(sa.select(reviews.c.entry_id).filter_by(batch=key)).all()
    notes = (kept for said in loading.reviews_of(db, ids).values() for kept in standing_notes(said))
    return next((kept for kept in notes if kept.step == key), None)


def _remove_note(db: sa.Connection, kept: Review, reviewer: str, at: datetime) -> None:
    _remark(db, Review(kept.entry_id, 0, Act.UNNOTE, str(kept.id), at, reviewer))
    if kept.is_reply:
        derived.refresh(db, kept.entry_id)


def _remark(db: sa.Connection, said: Review) -> None:
    """The revision stays, so that the card's buttons keep working."""
    revision = sa.select(entries.c.revision).filter_by(id=said.entry_id)
    _append(db, said, db.execute(revision).scalar_one())
    index.refresh(db, [said.entry_id])


def _append(db: sa.Connection, said: Review, revision: int) -> None:
    place = {"entry_id": said.entry_id, "revision": revision, "round_id": said.round_id}
    db.execute(_INSERT, _texts(said) | place | {"at": said.at})


def _texts(said: Review) -> dict[str, str | None]:
    what = {"action": str(said.action), "value": str(said.value)}
    return {**what, "reviewer": said.reviewer, "batch": said.step}


def _review_all(db: sa.Connection, which: sa.ColumnElement[bool], said: Review) -> None:
    texts = _texts(said)
    rows = sa.select(
        entries.c.id,
        entries.c.revision + 1,
        sa.literal(said.at, UtcTime),
        *map(sa.literal, texts.values()),
    )
    columns = ["entry_id", "revision", "at", *texts]
    db.execute(reviews.insert().from_select(columns, rows.where(which)))


def _update_step(db: sa.Connection, step: str, **values: object) -> None:
    for first in (entries.c.id, entries.c.thread_id):
        reviewed = entries.update().where(_is_in(step, first))
        db.execute(reviewed.values(revision=entries.c.revision + 1, **values))


def _count_in(db: sa.Connection, step: str, viewer: Viewer | None) -> int:
    return queries.count(db, _is_in(step) & visible(viewer))


def _is_in(step: str, first: sa.Column[int] = entries.c.id) -> sa.ColumnElement[bool]:
    return first.in_(sa.select(reviews.c.entry_id).filter_by(batch=step))
