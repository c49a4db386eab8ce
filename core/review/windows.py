"""How long each surface waits before its review, and learning that from the reviews."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa

from core.app import App, Viewer
from core.entries import loading
from core.entries.history import SIGNAL_VALUES, Act
from core.entries.model import Entry, Origin
from core.entries.visibility import visible
from core.review import answers
from core.search import index
from core.store import state
from core.store.tables import entries
from core.surfaces import DEFAULT_WINDOW_DAYS, MAX_WINDOW_DAYS, Surface, check_window

MIN_HINTS = 3  # Early labels and Later taps that a proposal needs.
_RECENT = 40
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Proposal:
    surface: Surface
    days: int
    instead_of: int
    hints: int


def current(db: sa.Connection) -> dict[Surface, int]:
    chosen = state.get(db, state.Name.WINDOWS, {})
    return {surface: chosen.get(surface, days) for surface, days in DEFAULT_WINDOW_DAYS.items()}


def choose(app: App, surface: Surface, days: int) -> None:
    """Applies to new entries. Those that wait already keep the date that they were given."""
    check_window(days)
    with app.ledger.write() as db:
        state.put(db, state.Name.WINDOWS, state.get(db, state.Name.WINDOWS, {}) | {surface: days})


def overview(app: App) -> tuple[dict[Surface, int], list[Proposal]]:
    with app.ledger.read() as db:
        return current(db), proposals(db, app.viewer)


def retune(
    app: App, entry_id: int, surface: Surface | None, days: int | None, reviewer: str = ""
) -> Entry:
    """Change one entry's surface or window. A surface brings its own, unless one was chosen."""
    with app.ledger.write() as db:
        entry, usual = loading.get(db, entry_id, app.viewer), current(db)
        surface, chosen = surface or entry.surface, "" if days is None else str(check_window(days))
        if days is None:
            keeps = surface is entry.surface or _has_own_window(db, entry, usual)
            days = entry.window_days if keeps else usual[surface]
        this = entries.update().filter_by(id=entry_id)
        db.execute(this.values(surface=surface, expected_outcome_window_days=days))
        if chosen or days != entry.window_days:
            answers.apply(db, answers.Answer(entry_id, Act.WINDOW, chosen), reviewer, app.now())
        index.refresh(db, [entry_id])
        return loading.get(db, entry_id)


def proposals(db: sa.Connection, viewer: Viewer | None = None) -> list[Proposal]:
    reviewed = sa.select(entries.c.id).where(
        entries.c.revision > 0, entries.c.origin != Origin.IMPORT, visible(viewer)
    )
    found = []
    for surface, days in current(db).items():
        recent = reviewed.filter_by(surface=surface).order_by(entries.c.id.desc()).limit(_RECENT)
        found.append(propose(surface, days, loading.load(db, db.scalars(recent).all())))
    return [proposal for proposal in found if proposal]


def propose(surface: Surface, days: int, reviewed: Sequence[Entry]) -> Proposal | None:
    """The median time that a result took, if that is a quarter off the present window."""
    waits = [(wait, entry) for entry in reviewed if (wait := _days_until_known(entry)) is not None]
    hints = sum(wait != entry.window_days for wait, entry in waits)
    if hints < MIN_HINTS:
        return None
    typical = min(MAX_WINDOW_DAYS, max(1, round(statistics.median(wait for wait, _ in waits))))
    return Proposal(surface, typical, days, hints) if abs(typical - days) > days / 4 else None


def _days_until_known(entry: Entry) -> float | None:
    """A label after the due date says only that the window was long enough."""
    if entry.outcome in SIGNAL_VALUES and entry.outcome_marked_at:
        return (min(entry.outcome_marked_at, entry.due_at) - entry.timestamp) / _DAY
    put_off = (entry.due_at - entry.timestamp) / _DAY
    return put_off if entry.is_open and put_off > entry.window_days else None


def _has_own_window(db: sa.Connection, entry: Entry, usual: dict[Surface, int]) -> bool:
    """It was chosen on the card, or came with the entry and is not its surface's."""
    history = loading.reviews_of(db, [entry.id])[entry.id]
    was_tapped = any(act.action is Act.WINDOW and act.value for act in history)
    ordinary = {usual[entry.surface], DEFAULT_WINDOW_DAYS[entry.surface]}
    return was_tapped or entry.window_days not in ordinary
