"""Reading entries."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from core.app import App
from core.entries.history import Act, Review, standing
from core.entries.model import Entry, Origin, Outcome, Void
from core.errors import OutcomeError
from core.stakes.surfaces import Surface
from core.store.columns import Row
from core.store.tables import artifacts, drafts, entries, entry_skills, reviews, scopes
from core.text import clean

OLD_AFTER = timedelta(days=30)  # How long an entry must be overdue to count as old.
MAX_SEARCH_WORDS = 10
IS_OPEN = entries.c.outcome.is_(None) & entries.c.void.is_(None)
OLDEST_FIRST = (entries.c.timestamp, entries.c.id)

_PAGE = 500
_ID = re.compile(r"#?(\d{1,15})")
_REF = re.compile(r"rfb-\d{4}-\d\d-\d\d-\d+")
# The taps' statements are built once: building one costs more than running it.
_IDS: sa.BindParameter[list[int]] = sa.bindparam("ids", expanding=True)
_ENTRIES = (
    sa.select(
        entries,
        entries.c.expected_outcome_window_days.label("window_days"),
        scopes.c.name.label("project"),
        sa.select(sa.func.count()).where(drafts.c.entry_id == entries.c.id).label("drafts"),
    )
    .outerjoin(scopes)
    .where(entries.c.id.in_(_IDS))
)
_SKILLS = (
    sa.select(entry_skills.c.entry_id, artifacts.c.name)
    .join(artifacts)
    .where(entry_skills.c.entry_id.in_(_IDS))
    .order_by(entry_skills.c.id)
)
_REVIEWS = (
    sa.select(reviews.c.entry_id, *(reviews.c[field.name] for field in fields(Review)))
    .where(reviews.c.entry_id.in_(_IDS))
    .order_by(reviews.c.id)
)


@dataclass(frozen=True)
class Selection:
    entries: list[Entry]
    total: int


@dataclass(frozen=True)
class Pending:
    due: Selection
    waiting: Selection  # Soonest first.
    old: int


def is_due(now: datetime | sa.BindParameter[datetime]) -> sa.ColumnElement[bool]:
    return IS_OPEN & (entries.c.due_at <= now)


def is_old(now: datetime) -> sa.ColumnElement[bool]:
    return is_due(now - OLD_AFTER)


def count(db: sa.Connection, condition: sa.ColumnElement[bool]) -> int:
    return db.execute(sa.select(sa.func.count()).select_from(entries).where(condition)).scalar_one()


def last_capture(db: sa.Connection) -> datetime | None:
    latest = sa.select(sa.func.max(entries.c.timestamp)).filter_by(origin=Origin.HOOK)
    found: datetime | None = db.scalar(latest)
    return found


def latest_capture(app: App) -> datetime | None:
    with app.ledger.read() as db:
        return last_capture(db)


def load(db: sa.Connection, ids: Sequence[int]) -> list[Entry]:
    """In the order of `ids`."""
    skills = defaultdict(list)
    for entry_id, name in db.execute(_SKILLS, {"ids": ids}):
        skills[entry_id].append(name)
    history = reviews_of(db, ids)
    rows = {row.id: row for row in db.execute(_ENTRIES, {"ids": ids})}
    return [_entry(rows[i], skills[i], history[i]) for i in ids if i in rows]


def get(db: sa.Connection, entry_id: int) -> Entry:
    found = load(db, [entry_id])
    if not found:
        raise OutcomeError(f"There is no entry #{entry_id}.")
    return found[0]


def reviews_of(db: sa.Connection, ids: Collection[int]) -> dict[int, list[Review]]:
    found = defaultdict(list)
    for entry_id, review_id, action, *rest in db.execute(_REVIEWS, {"ids": list(ids)}):
        found[entry_id].append(Review(review_id, Act(action), *rest))
    return found


def names_an_entry(name: str) -> bool:
    return bool(_ID.fullmatch(name) or _REF.fullmatch(name.lower()))


def look_up(app: App, name: str | int) -> Entry:
    """By its number, with or without a #, or by its ref."""
    with app.ledger.read() as db:
        if number := _ID.fullmatch(str(name)):
            return get(db, int(number[1]))
        found = db.scalar(sa.select(entries.c.id).filter_by(ref=clean(str(name).lower())))
        if found is None:
            raise OutcomeError(f"There is no entry {str(name)[:40]!r}. Give its number or its ref.")
        return get(db, found)


def history_of(app: App, entry: Entry) -> list[Review]:
    with app.ledger.read() as db:
        return reviews_of(db, [entry.id])[entry.id]


def every(app: App, *, due_only: bool = False) -> Iterator[Entry]:
    """Oldest first, a page at a time."""
    query = sa.select(entries.c.id).order_by(*OLDEST_FIRST)
    with app.ledger.read() as db:
        ids = db.scalars(query.where(is_due(app.now())) if due_only else query).all()
    for start in range(0, len(ids), _PAGE):
        with app.ledger.read() as db:
            page = load(db, ids[start : start + _PAGE])
        yield from page


def find(app: App, text: str, limit: int) -> Selection:
    """The newest entries that hold every word, in any letter case."""
    words = [word.strip("\"'“”‘’„«»") for word in clean(text).lower().split()]
    matches = [_mentions(word) for word in words[:MAX_SEARCH_WORDS]]
    with app.ledger.read() as db:
        return _select(db, sa.and_(sa.true(), *matches), [entries.c.timestamp.desc()], limit)


def pending(app: App, limit: int) -> Pending:
    now = app.now()
    with app.ledger.read() as db:
        return Pending(
            due=_select(db, is_due(now), OLDEST_FIRST, limit),
            waiting=_select(db, IS_OPEN & (entries.c.due_at > now), [entries.c.due_at], limit),
            old=count(db, is_old(now)),
        )


def _mentions(word: str) -> sa.ColumnElement[bool]:
    """In anything that the entry's card shows."""

    def holds(column: sa.Column[str]) -> sa.ColumnElement[bool]:
        return column.icontains(word, autoescape=True)

    noted = sa.select(reviews.c.entry_id).filter_by(action=Act.NOTE).where(holds(reviews.c.value))
    credited = sa.select(entry_skills.c.entry_id).join(artifacts).where(holds(artifacts.c.name))
    return sa.or_(
        *map(holds, entries.c["summary", "request", "output", "prediction", "surface", "ref"]),
        entries.c.id.in_(noted),
        entries.c.id.in_(credited),
        entries.c.scope_id.in_(sa.select(scopes.c.id).where(holds(scopes.c.name))),
    )


def _select(
    db: sa.Connection, condition: sa.ColumnElement[bool], order: Sequence[Any], limit: int
) -> Selection:
    ids = db.scalars(sa.select(entries.c.id).where(condition).order_by(*order).limit(limit)).all()
    return Selection(load(db, ids), count(db, condition) if len(ids) == limit else len(ids))


def _entry(row: Row, skills: list[str], history: list[Review]) -> Entry:
    stored: dict[str, Any] = row._asdict() | {
        "origin": Origin(row.origin),
        "surface": Surface(row.surface),
        "outcome": row.outcome and Outcome(row.outcome),
        "void": row.void and Void(row.void),
        "stake_signals": tuple(row.stake_signals),
        "skills": tuple(skills or row.extra.get("skills", ())),
        "notes": tuple(review.value for review in history if review.action is Act.NOTE),
        "can_undo": bool(standing(history)),
    }
    return Entry(**{field.name: stored[field.name] for field in fields(Entry)})
