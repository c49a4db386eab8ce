"""From rows to entries. The statements are built once: building one costs more than running it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import fields
from functools import cache
from typing import Any

import sqlalchemy as sa

from core.app import Viewer
from core.entries.history import Act, Review, standing, standing_notes
from core.entries.model import Entry, Origin, Outcome, Void
from core.entries.visibility import visible
from core.errors import OutcomeError
from core.store.columns import Row
from core.store.tables import artifacts, drafts, entries, entry_skills, reviews, scopes
from core.surfaces import Surface

IS_OPEN = entries.c.outcome.is_(None) & entries.c.void.is_(None)
IDS: sa.BindParameter[list[int]] = sa.bindparam("ids", expanding=True)
# Postgres reads the index on `due_at` in order only if the columns before it are named too.
LAST_DUE_FIRST = [column.desc() for column in entries.c["outcome", "void", "due_at", "id"]]

_FIELDS = [field.name for field in fields(Entry)]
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
    rows, skills = {}, defaultdict(list)
    for row in db.execute(_entries(viewer), {"ids": ids}):
        rows[row.id] = row
        if row.skill:
            skills[row.id].append(row.skill)
    history = reviews_of(db, [row.id for row in rows.values() if row.is_reviewed])
    return [_entry(rows[i], skills[i], history[i]) for i in ids if i in rows]


def get(db: sa.Connection, entry_id: int, viewer: Viewer | None = None) -> Entry:
    found = load(db, [entry_id], viewer)
    if not found:
        raise NoSuchEntryError(entry_id)
    return found[0]


def reviews_of(db: sa.Connection, ids: Collection[int]) -> dict[int, list[Review]]:
    found = defaultdict(list)
    rows = db.execute(_REVIEWS, {"ids": list(ids)}) if ids else ()
    for entry_id, review_id, action, *rest in rows:
        found[entry_id].append(Review(review_id, Act(action), *rest))
    return found


@cache
def _entries(viewer: Viewer | None) -> sa.Select[*tuple[Any, ...]]:
    """A row for each skill of each entry."""
    return (
        sa.select(
            entries,
            entries.c.expected_outcome_window_days.label("window_days"),
            scopes.c.name.label("project"),
            artifacts.c.name.label("skill"),
            sa.select(sa.func.count()).where(drafts.c.entry_id == entries.c.id).label("drafts"),
            sa.exists().where(reviews.c.entry_id == entries.c.id).label("is_reviewed"),
        )
        .outerjoin(scopes, scopes.c.id == entries.c.scope_id)
        .outerjoin(entry_skills, entry_skills.c.entry_id == entries.c.id)
        .outerjoin(artifacts, artifacts.c.id == entry_skills.c.artifact_id)
        .where(entries.c.id.in_(IDS), visible(viewer))
        .order_by(entry_skills.c.id)
    )


def _entry(row: Row, skills: list[str], history: list[Review]) -> Entry:
    stored: dict[str, Any] = row._asdict() | {
        "origin": Origin(row.origin),
        "surface": Surface(row.surface),
        "outcome": row.outcome and Outcome(row.outcome),
        "void": row.void and Void(row.void),
        "stake_signals": tuple(row.stake_signals),
        "skills": (*skills, *(name for name in row.extra.get("skills", ()) if name not in skills)),
        "notes": tuple(note.value for note in standing_notes(history)),
        "can_undo": bool(standing(history)),
    }
    return Entry(**{name: stored[name] for name in _FIELDS})
