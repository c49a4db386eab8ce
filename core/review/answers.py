"""Recording what a person says about an entry, and passing labels on to the skills."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import sqlalchemy as sa

from core.app import App, Viewer
from core.entries import loading, queries
from core.entries.history import Act, Review, standing, standing_notes, state_after
from core.entries.model import Outcome
from core.entries.visibility import visible
from core.redaction import redact
from core.review.signalling import signal_skills
from core.search import index
from core.store.columns import Row, UtcTime
from core.store.tables import entries, reviews

MAX_NOTE = 4_000

_THIS: sa.BindParameter[int] = sa.bindparam("entry")
_INSERT = reviews.insert()
_UPDATE = entries.update().where(entries.c.id == _THIS)


@dataclass(frozen=True)
class Answer:
    entry_id: int
    action: Act
    value: str = ""
    revision: int | None = None  # If set, the answer holds only for the entry as it was then.
    round_id: int | None = None
    step: str | None = None  # Undo takes back all that was written under one step.


def answer(app: App, given: Answer, reviewer: str) -> bool:
    """False if it changed nothing, being a repeat or a tap on an outdated card."""
    with app.ledger.write() as db:
        return apply(db, given, reviewer, app.now(), app.viewer)


def apply(
    db: sa.Connection, given: Answer, reviewer: str, at: datetime, viewer: Viewer | None = None
) -> bool:
    entry = db.execute(_entry(viewer), {"entry": given.entry_id}).one_or_none()
    if entry is None:
        raise loading.NoSuchEntryError(given.entry_id)
    # Until its first revision an entry has nothing but notes, which change no state.
    history = loading.reviews_of(db, [entry.id] if entry.revision else [])[entry.id]
    if given.revision not in {None, entry.revision} or _says_nothing_new(given, entry, history):
        return False
    said = Review(0, given.action, given.value, at, reviewer, given.round_id, given.step)
    _append(db, entry.id, replace(said, revision=entry.revision + 1))
    state = state_after([*history, said], entry.timestamp + timedelta(days=entry.window_days))
    db.execute(_UPDATE, {"entry": entry.id, "revision": entry.revision + 1, **vars(state)})
    if state.outcome != entry.outcome:
        signal_skills(db, entry, state.outcome, at)
    if given.action is Act.UNDO:
        for kept in _notes_kept_by(standing(history)[-1], history):
            _remove_note(db, entry.id, kept.id, reviewer, at)
    return True


def undo(app: App, entry_id: int, revision: int, reviewer: str) -> Act | None:
    """Take back the last answer, or a note if that came later. Returns which, if anything."""
    with app.ledger.write() as db:
        late_note = _note_since_last_answer(loading.reviews_of(db, [entry_id])[entry_id])
        taken = Answer(entry_id, Act.UNDO, "", revision)
        if late_note:
            taken = replace(taken, action=Act.UNNOTE, value=str(late_note.id))
        if not apply(db, taken, reviewer, app.now(), app.viewer):
            return None
        if late_note:
            index.refresh(db, [entry_id])
        return taken.action


def reworded(db: sa.Connection, entry_id: int, at: datetime) -> None:
    """The entry has a new draft, and its time. No card that shows the old one can answer it."""
    apply(db, Answer(entry_id, Act.REWORDED), "agent", at)
    index.refresh(db, [entry_id])


def note(app: App, entry_id: int, text: str, reviewer: str, key: str) -> Review:
    """Kept once for each `key`, masked, and cut at MAX_NOTE characters."""
    text = redact(text.strip(), MAX_NOTE)
    with app.ledger.write() as db:
        loading.get(db, entry_id, app.viewer)
        if not _count_in(db, key, None):
            add_note(db, entry_id, text, reviewer, app.now(), key)
        history = loading.reviews_of(db, [entry_id])[entry_id]
        return next((said for said in history if said.step == key), history[-1])


def add_note(
    db: sa.Connection, entry_id: int, text: str, reviewer: str, at: datetime, key: str | None = None
) -> None:
    _remark(db, entry_id, Review(0, Act.NOTE, text, at, reviewer, None, key))


def remove_note(app: App, entry_id: int, note_id: int, reviewer: str) -> bool:
    """False if it was gone already."""
    with app.ledger.write() as db:
        loading.get(db, entry_id, app.viewer)
        notes = standing_notes(loading.reviews_of(db, [entry_id])[entry_id])
        if is_there := note_id in {kept.id for kept in notes}:
            _remove_note(db, entry_id, note_id, reviewer, app.now())
        return is_there


def mark_old_unknown(app: App, reviewer: str, batch: str, as_of: datetime) -> int:
    """Clear a backlog. Unknown gives no signal, so no score moves. Returns how many it marked."""
    now = app.now()
    with app.ledger.write() as db:
        if not _count_in(db, batch, app.viewer):
            old = queries.is_old(min(as_of, now)) & visible(app.viewer)
            _review_all(db, old, Review(0, Act.LABEL, Outcome.UNKNOWN, now, reviewer, None, batch))
            _update_step(db, batch, app.viewer, outcome=Outcome.UNKNOWN, outcome_marked_at=now)
        return _count_in(db, batch, app.viewer)


def undo_marking(app: App, reviewer: str, marked: str) -> int:
    """Reopen what `mark_old_unknown` closed, except entries that were reviewed since."""
    step = f"undo:{marked}"
    with app.ledger.write() as db:
        if not _count_in(db, step, app.viewer):
            as_marked = sa.select(reviews.c.entry_id, reviews.c.revision).filter_by(batch=marked)
            untouched = sa.tuple_(entries.c.id, entries.c.revision).in_(as_marked)
            undone = Review(0, Act.UNDO, "", app.now(), reviewer, None, step)
            _review_all(db, untouched & visible(app.viewer), undone)
            _update_step(db, step, app.viewer, outcome=None, outcome_marked_at=None)
        return _count_in(db, step, app.viewer)


@cache
def _entry(viewer: Viewer | None) -> sa.Select[*tuple[Any, ...]]:
    return sa.select(
        *entries.c["id", "key", "ref", "revision", "timestamp", "outcome", "void", "context"],
        entries.c.expected_outcome_window_days.label("window_days"),
    ).where(entries.c.id == _THIS, visible(viewer))


def _says_nothing_new(given: Answer, entry: Row, history: list[Review]) -> bool:
    if given.action is Act.UNDO:
        return not standing(history)
    return given.action in {Act.LABEL, Act.VOID} and given.value in {entry.outcome, entry.void}


def _note_since_last_answer(history: list[Review]) -> Review | None:
    """The latest note, unless it came before the last answer or with it."""
    notes = standing_notes(history)
    if answers := standing(history):
        with_it = _notes_kept_by(answers[-1], history)
        notes = [kept for kept in notes if kept.id > answers[-1].id and kept not in with_it]
    return notes[-1] if notes else None


def _notes_kept_by(act: Review, history: list[Review]) -> list[Review]:
    return [kept for kept in standing_notes(history) if act.step and kept.step == act.step]


def _remove_note(db: sa.Connection, entry_id: int, note: int, reviewer: str, at: datetime) -> None:
    _remark(db, entry_id, Review(0, Act.UNNOTE, str(note), at, reviewer, None))


def _remark(db: sa.Connection, entry_id: int, said: Review) -> None:
    """The entry's revision stays, so that the card's buttons keep working."""
    revision = db.execute(sa.select(entries.c.revision).filter_by(id=entry_id)).scalar_one()
    _append(db, entry_id, replace(said, revision=revision))
    index.refresh(db, [entry_id])


def _append(db: sa.Connection, entry_id: int, said: Review) -> None:
    place = {"entry_id": entry_id, "revision": said.revision, "round_id": said.round_id}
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


def _update_step(db: sa.Connection, step: str, viewer: Viewer | None, **values: object) -> None:
    reviewed = entries.update().where(_is_in(step), visible(viewer))
    db.execute(reviewed.values(revision=entries.c.revision + 1, **values))


def _count_in(db: sa.Connection, step: str, viewer: Viewer | None) -> int:
    return queries.count(db, _is_in(step) & visible(viewer))


def _is_in(step: str) -> sa.ColumnElement[bool]:
    return entries.c.id.in_(sa.select(reviews.c.entry_id).filter_by(batch=step))
