"""How long each surface waits before its review, and learning that from the reviews."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa

from core.app import App
from core.entries import loading
from core.entries.evidence import EvidenceKind, MailState
from core.entries.history import SIGNAL_VALUES, Act, Thread, first_due
from core.entries.model import Entry, Origin, Outcome
from core.entries.visibility import visible
from core.review import answers
from core.search import index
from core.store import state
from core.store.tables import entries
from core.surfaces import DEFAULT_WINDOW_DAYS, MAX_WINDOW_DAYS, TO_A_PERSON, Surface, check_window
from core.team import Viewer

MIN_HINTS = 3  # Early labels and Later taps that a proposal needs.
MIN_REPLIES = 5
_USUAL_DAYS = (14, 30)  # With fewer, a thread is due by the Sunday on which it goes quiet.
_REPLIES = (Outcome.POSITIVE, Outcome.NEGATIVE)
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
    """Change one thread's surface or window. A surface brings its own, unless one was chosen."""
    with app.ledger.write() as db:
        entry, usual = loading.thread(db, entry_id, app.viewer).first, current(db)
        surface, chosen = surface or entry.surface, "" if days is None else str(check_window(days))
        if days is None:
            keeps = surface is entry.surface or _has_own_window(db, entry, usual)
            days = entry.window_days if keeps else usual[surface]
        this = entries.update().where(loading.in_thread(entry.id)).returning(entries.c.id)
        ids = db.scalars(this.values(surface=surface, expected_outcome_window_days=days)).all()
        if chosen or days != entry.window_days:
            answers.apply(db, answers.Answer(entry_id, Act.WINDOW, chosen), reviewer, app.now())
        index.refresh(db, ids)
        return loading.get(db, entry_id)


def proposals(db: sa.Connection, viewer: Viewer | None = None) -> list[Proposal]:
    is_reviewed = (entries.c.revision > 0) & (entries.c.origin != Origin.IMPORT)
    found = []
    for surface, days in current(db).items():
        reviewed = loading.load(db, _recent(db, surface, is_reviewed, viewer))
        found.append(_shorter(db, surface, days, viewer) or propose(surface, days, reviewed))
    return [proposal for proposal in found if proposal]


def shorter(db: sa.Connection, viewer: Viewer | None) -> list[Proposal]:
    """Where most replies came well inside the window. Their `hints` are those replies."""
    days = current(db)
    found = (_shorter(db, surface, days[surface], viewer) for surface in TO_A_PERSON)
    return [proposal for proposal in found if proposal]


def fit_to_replies(surface: Surface, days: int, waits: Sequence[float]) -> Proposal | None:
    """The shortest usual window, of at most half the present one, that four in five came within."""
    for fewer in _USUAL_DAYS:
        within = sum(wait <= fewer for wait in waits)
        if 2 * fewer <= days and within >= max(MIN_REPLIES, 0.8 * len(waits)):
            return Proposal(surface, fewer, days, within)
    return None


def propose(surface: Surface, days: int, reviewed: Sequence[Entry]) -> Proposal | None:
    """The median time that a result took, if that is a quarter off the present window."""
    waits = [(wait, entry) for entry in reviewed if (wait := _days_until_known(entry)) is not None]
    hints = sum(wait != entry.window_days for wait, entry in waits)
    if hints < MIN_HINTS:
        return None
    typical = min(MAX_WINDOW_DAYS, max(1, round(statistics.median(wait for wait, _ in waits))))
    if surface in TO_A_PERSON:
        typical = max(typical, min(days, _USUAL_DAYS[0]))
        if typical > days and sum(entry.is_open for _, entry in waits) < MIN_HINTS:
            return None  # Only Later shows that a window was too short. Follow-ups stretch it too.
    return Proposal(surface, typical, days, hints) if abs(typical - days) > days / 4 else None


def _recent(
    db: sa.Connection, surface: Surface, which: sa.ColumnElement[bool], viewer: Viewer | None
) -> Sequence[int]:
    firsts = sa.select(entries.c.id).where(which, loading.IS_FIRST, visible(viewer))
    latest = firsts.filter_by(surface=surface).order_by(entries.c.id.desc())
    return db.scalars(latest.limit(_RECENT)).all()


def _shorter(
    db: sa.Connection, surface: Surface, days: int, viewer: Viewer | None
) -> Proposal | None:
    if surface not in TO_A_PERSON:
        return None
    has_reply = (entries.c.heard == MailState.REPLIED) | entries.c.outcome.in_(_REPLIES)
    threads = loading.threads(db, _recent(db, surface, has_reply, viewer))
    return fit_to_replies(surface, days, [_days_until_reply(thread) for thread in threads])


def _days_until_reply(thread: Thread) -> float:
    """From the message before it. An answer that came first tells that it was there by then."""
    first = thread.first
    known = [reply.at for reply in thread.mail.all(EvidenceKind.REPLY)]
    known += [note.at for note in thread.notes if note.is_reply]
    came = min(filter(None, [*known, first.outcome_marked_at]), default=first.due_at)
    return (
        came - (first.last_message_at if first.last_message_at < came else first.started_at)
    ) / _DAY


def _days_until_known(entry: Entry) -> float | None:
    """A label after the due date says only that the window was long enough."""
    if entry.outcome in SIGNAL_VALUES and entry.outcome_marked_at:
        return (min(entry.outcome_marked_at, entry.due_at) - entry.started_at) / _DAY
    was_put_off = entry.due_at > first_due(
        entry.started_at, entry.last_message_at, entry.window_days
    )
    return (entry.due_at - entry.started_at) / _DAY if entry.is_open and was_put_off else None


def _has_own_window(db: sa.Connection, entry: Entry, usual: dict[Surface, int]) -> bool:
    """It was chosen on the card, or came with the entry and is not its surface's."""
    history = loading.reviews_of(db, [entry.id])[entry.id]
    was_tapped = any(act.action is Act.WINDOW and act.value for act in history)
    ordinary = {usual[entry.surface], DEFAULT_WINDOW_DAYS[entry.surface]}
    return was_tapped or entry.window_days not in ordinary
