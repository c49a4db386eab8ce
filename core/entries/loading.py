"""From rows to entries. The statements are built once: building one costs more than running it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import fields
from functools import cache
from typing import Any

import sqlalchemy as sa

from core.entries.evidence import Mail, mail_of
from core.entries.history import REMARKS, Act, Review, Thread, standing_notes
from core.entries.model import Entry, Origin, Outcome, Void, Worth
from core.entries.visibility import visible
from core.errors import OutcomeError
from core.skills.model import Kind
from core.store.columns import Row
from core.store.tables import artifacts, drafts, entries, entry_skills, evidence, reviews, scopes
from core.surfaces import Surface
from core.team import Viewer

IS_OPEN = entries.c.outcome.is_(None) & entries.c.void.is_(None)
IS_FIRST = entries.c.thread_id.is_(None)  # Count these to count threads, and so people.
THREAD = sa.func.coalesce(entries.c.thread_id, entries.c.id)
IDS: sa.BindParameter[list[int]] = sa.bindparam("ids", expanding=True)
# Postgres reads the index on `due_at` in order only if the columns before it are named too.
LAST_DUE_FIRST = [column.desc() for column in entries.c["outcome", "void", "due_at", "id"]]
THREAD_ORDER = (entries.c.thread_id.is_not(None), entries.c.timestamp, entries.c.id)

_FIELDS = [field.name for field in fields(Entry)]
_MEMBERS = (
    sa.select(entries.c.id)
    .where(entries.c.id.in_(IDS) | entries.c.thread_id.in_(IDS))
    .order_by(*THREAD_ORDER)
)
_REVIEWS = (
    sa.select(
        *reviews.c["entry_id", "id", "action", "value", "at", "reviewer", "round_id"],
        *reviews.c["batch", "revision"],
    )
    .where(reviews.c.entry_id.in_(IDS))
    .order_by(reviews.c.id)
)


class NoSuchEntryError(OutcomeError):
    """Another person's entry gets the same words, which so give nothing away."""

    def __init__(self, name: int | str) -> None:
        super().__init__(
            f"There is no entry #{name}."
            if isinstance(name, int)
            else f"There is no entry {name[:40]!r}. Give its number or its ref."
        )


def load(db: sa.Connection, ids: Sequence[int], viewer: Viewer | None = None) -> list[Entry]:
    """In the order of `ids`, less those that the viewer may not see."""
    return _load(db, ids, viewer)[0]


def get(db: sa.Connection, entry_id: int, viewer: Viewer | None = None) -> Entry:
    found = load(db, [entry_id], viewer)
    if not found:
        raise NoSuchEntryError(entry_id)
    return found[0]


def in_thread(first: int | sa.ColumnElement[int]) -> sa.ColumnElement[bool]:
    return (entries.c.id == first) | (entries.c.thread_id == first)


def thread(db: sa.Connection, entry_id: int, viewer: Viewer | None = None) -> Thread:
    found = threads(db, [entry_id], viewer)
    if not found:
        raise NoSuchEntryError(entry_id)
    return found[0]


def threads(db: sa.Connection, ids: Sequence[int], viewer: Viewer | None = None) -> list[Thread]:
    """The thread of each of these entries that the viewer may see."""
    named, history = _load(db, ids, viewer)
    members = {entry.thread: [entry] for entry in named if entry.messages == 1}
    if longer := [entry.thread for entry in named if entry.messages > 1]:
        others, their_history = _load(db, db.scalars(_MEMBERS, {"ids": longer}).all(), None)
        history |= their_history
        for entry in others:
            members.setdefault(entry.thread, []).append(entry)
    return [_thread(members[entry.thread], history) for entry in named]


def reviews_of(db: sa.Connection, ids: Collection[int]) -> dict[int, list[Review]]:
    found = defaultdict(list)
    rows = db.execute(_REVIEWS, {"ids": list(ids)}) if ids else ()
    for entry_id, review_id, action, *rest in rows:
        found[entry_id].append(Review(entry_id, review_id, Act(action), *rest))
    return found


def _load(
    db: sa.Connection, ids: Sequence[int], viewer: Viewer | None
) -> tuple[list[Entry], dict[int, list[Review]]]:
    rows = defaultdict(list)
    for row in db.execute(_entries(viewer), {"ids": ids}):
        rows[row.id].append(row)
    history = reviews_of(db, [row.id for row, *_ in rows.values() if row.is_reviewed])
    mail = mail_of(db, [row.id for row, *_ in rows.values() if row.has_mail])
    return [_entry(rows[i], history[i], mail[i]) for i in ids if i in rows], history


def _thread(members: list[Entry], history: dict[int, list[Review]]) -> Thread:
    first, *later = (history[entry.id] for entry in members)
    remarks = [review for said in later for review in said if review.action in REMARKS]
    return Thread(members, sorted([*first, *remarks], key=lambda review: review.id))


@cache
def _entries(viewer: Viewer | None) -> sa.Select[*tuple[Any, ...]]:
    """A row for each skill of each entry."""
    return (
        sa.select(
            entries,
            entries.c.expected_outcome_window_days.label("window_days"),
            scopes.c.name.label("project"),
            THREAD.label("thread"),
            artifacts.c.name.label("skill"),
            (artifacts.c.kind == Kind.INSTRUCTIONS).label("is_instructions"),
            sa.select(sa.func.count()).where(drafts.c.entry_id == entries.c.id).label("drafts"),
            sa.exists().where(reviews.c.entry_id == entries.c.id).label("is_reviewed"),
            sa.exists().where(evidence.c.entry_id == entries.c.id).label("has_mail"),
        )
        .outerjoin(scopes, scopes.c.id == entries.c.scope_id)
        .outerjoin(entry_skills, entry_skills.c.entry_id == entries.c.id)
        .outerjoin(artifacts, artifacts.c.id == entry_skills.c.artifact_id)
        .where(entries.c.id.in_(IDS), visible(viewer))
        .order_by(entry_skills.c.id)
    )


def _entry(rows: list[Row], history: list[Review], mail: Mail) -> Entry:
    row, skills = rows[0], [one.skill for one in rows if one.skill and not one.is_instructions]
    stored: dict[str, Any] = row._asdict() | {
        "origin": Origin(row.origin),
        "surface": Surface(row.surface),
        "outcome": row.outcome and Outcome(row.outcome),
        "void": row.void and Void(row.void),
        "stake_signals": tuple(row.stake_signals),
        "skills": (*skills, *(name for name in row.extra.get("skills", ()) if name not in skills)),
        "notes": tuple(note.value for note in standing_notes(history)),
        "instructions": next((one.skill for one in rows if one.is_instructions), None),
        "mail": mail,
        "worth": row.worth and Worth.from_stored(row.worth),
    }
    return Entry(**{name: stored[name] for name in _FIELDS})
