"""Putting entries into threads, and correcting that by hand."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.entries import loading
from core.entries.history import Act, Thread, state_after
from core.entries.model import Entry, Outcome, Void
from core.errors import OutcomeError
from core.review import answers, signalling
from core.review.answers import Answer
from core.store.tables import entries
from core.threads import derived
from core.threads.choosing import addressee, choose

REACH = timedelta(days=60)  # After this long a silence, a message starts afresh.

_AGENT = "agent"
_NEVER_WENT = (Void.NEVER_SENT, Void.NOT_HIGH_STAKES)
_MOST_THREADS = 50  # To one name. The latest are weighed.


class Arrival(NamedTuple):
    """A new entry, and what its turn says of it."""

    entry_id: int
    follows_up: bool = False
    step_of: int | None = None  # An entry that it is known to continue, as in a sequence.


def place(db: sa.Connection, app: App, arrivals: Sequence[Arrival]) -> None:
    """Put each into the thread that it continues, if any. They have their credit already."""
    for arrival in arrivals:
        if not (arrival.follows_up or arrival.step_of):
            continue
        new = loading.get(db, arrival.entry_id)
        continued = arrival.step_of or choose(new, _threads_to(db, app, new, new.timestamp))
        if continued and _takes_more(db, continued):
            _merge(db, loading.thread(db, continued), loading.thread(db, new.id), _AGENT, app.now())


def join(app: App, entry_id: int, other_id: int, reviewer: str) -> Thread:
    """Into the other's thread. A first entry brings its follow-ups along."""
    with app.ledger.write() as db:
        own, other = (loading.thread(db, one, app.viewer) for one in (entry_id, other_id))
        if own.first.id != other.first.id:
            _check_fit(own.entry(entry_id), other.entry(other_id))
            if own.first.id != entry_id:
                _part(db, own, entry_id, reviewer, app.now())
            both = (loading.thread(db, entry_id), other)
            older, newer = sorted(both, key=lambda one: (one.first.timestamp, one.first.id))
            _merge(db, older, newer, reviewer, app.now())
        return loading.thread(db, entry_id)


def part(app: App, entry_id: int, reviewer: str) -> Thread:
    """Make it a thread of its own. Both it and the rest keep the answer that they had."""
    with app.ledger.write() as db:
        thread = loading.thread(db, entry_id, app.viewer)
        if thread.entries[1:]:
            _part(db, thread, entry_id, reviewer, app.now())
        return loading.thread(db, entry_id)


def drop(app: App, entry_id: int, reviewer: str) -> None:
    """This follow-up was never sent, so its thread is as it was without it."""
    with app.ledger.write() as db:
        thread = loading.thread(db, entry_id, app.viewer)
        if entry_id != thread.first.id:
            _part(db, thread, entry_id, reviewer, app.now())
            answers.apply(db, Answer(entry_id, Act.VOID, Void.NEVER_SENT), reviewer, app.now())


def restore(db: sa.Connection, entry_id: int, first_id: int, at: datetime) -> None:
    """As an export had it. An entry that does not fit there stays where it is."""
    own, other = loading.thread(db, entry_id), loading.thread(db, first_id)
    is_free = own.first.is_open and not own.entries[1:] and other.first.id != entry_id
    if is_free and own.first.owner == other.first.owner:
        _regroup(db, [*other.entries, own.first], "import", at)


def likely_threads(app: App, entry_id: int, limit: int) -> list[Entry]:
    """The first entries of those that it could be joined to: its person's, then unnamed ones."""
    with app.ledger.read() as db:
        entry = loading.get(db, entry_id, app.viewer)
        earlier = sa.select(loading.THREAD).where(*_within_reach(app, entry, entry.timestamp))
        nearest = db.scalars(earlier.order_by(entries.c.timestamp.desc()).limit(4 * limit))
        ids = dict.fromkeys([*_threads_to(db, app, entry, app.now()), *nearest])
        found = loading.load(db, [one for one in ids if one != entry.thread], app.viewer)
    return [one for one in found if _may_go_with(entry, one) and not _misfit(entry, one)][:limit]


def _may_go_with(entry: Entry, other: Entry) -> bool:
    is_same = addressee(entry.recipient or "").is_same(addressee(other.recipient or ""))
    return entry.surface is other.surface if is_same is None else is_same


def _within_reach(app: App, new: Entry, until: datetime) -> list[sa.ColumnElement[bool]]:
    """In a team, an entry without an owner is its machine's."""
    is_own = entries.c.owner.is_not_distinct_from(new.owner)
    if app.viewer and new.owner is None:
        is_own &= entries.c.machine_id.is_not_distinct_from(new.machine_id)
    return [
        is_own,
        entries.c.id != new.id,
        entries.c.timestamp <= until,
        entries.c.last_message_at >= new.timestamp - REACH,
        entries.c.void.is_(None) | entries.c.void.not_in(_NEVER_WENT),
    ]


def _threads_to(
    db: sa.Connection, app: App, new: Entry, until: datetime
) -> dict[int, Sequence[Entry]]:
    """Answered ones too: a follow-up to one of them must not fall to a namesake's."""
    person = addressee(new.recipient or "")
    named = sa.select(loading.THREAD, entries.c.recipient).where(entries.c.recipient.is_not(None))
    recent = db.execute(named.where(*_within_reach(app, new, until)).order_by(entries.c.id.desc()))
    firsts = dict.fromkeys(first for first, to in recent if person.is_same(addressee(to)))
    threads = loading.threads(db, list(firsts)[:_MOST_THREADS])
    return {thread.first.id: thread.entries for thread in threads}


def _takes_more(db: sa.Connection, entry_id: int) -> bool:
    is_silent = loading.IS_OPEN | (entries.c.outcome == Outcome.NEUTRAL)
    which = sa.select(entries.c.id).filter_by(id=entry_id, stays_alone=False, forgotten_at=None)
    return db.scalar(which.where(is_silent)) is not None


def _check_fit(one: Entry, other: Entry) -> None:
    if why := _misfit(one, other):
        raise OutcomeError(f"#{one.id} and #{other.id} cannot be one thread: {why}")


def _misfit(one: Entry, other: Entry) -> str | None:
    if one.owner != other.owner:
        return "they have different owners."
    if one.answer and other.answer and one.answer != other.answer:
        said = " and ".join(answer.replace("_", " ") for answer in (one.answer, other.answer))
        return f"they have different answers, {said}. Change or undo one first."
    if one.worth and other.worth and one.worth != other.worth:
        return f"they are two wins, worth {one.worth} and {other.worth}."
    return None


def _merge(db: sa.Connection, older: Thread, newer: Thread, reviewer: str, at: datetime) -> None:
    """An open follow-up ends a silence, so Neutral and Later no longer hold. Other answers stay."""
    first, follower = older.first, newer.first
    _regroup(db, [*older.entries, *newer.entries], reviewer, at)
    if follower.answer:
        _give(db, first.id, follower, reviewer)
    elif older.last_act and first.answer in {None, Outcome.NEUTRAL}:
        answers.apply(db, Answer(first.id, Act.REOPENED, str(follower.id)), reviewer, at)


def _part(db: sa.Connection, thread: Thread, entry_id: int, reviewer: str, at: datetime) -> None:
    rest = [entry for entry in thread.entries if entry.id != entry_id]
    old, new = sorted((rest, [thread.entry(entry_id)]), key=lambda part: part[0] != thread.first)
    _regroup(db, new, reviewer, at, afresh=True)
    _regroup(db, old, reviewer, at)
    _give(db, new[0].id, thread.first, reviewer, with_worth=False)
    _bring_back_neutral(db, thread, entry_id, reviewer)


def _bring_back_neutral(db: sa.Connection, thread: Thread, leaver: int, reviewer: str) -> None:
    """The one that was taken back because of the entry that now leaves."""
    reopened = next((r for r in reversed(thread.history) if r.action is Act.REOPENED), None)
    ends_it = thread.first.is_open and thread.latest.id == leaver  # A later one awaits its reply.
    if reopened and reopened.value == str(leaver) and ends_it:
        before = state_after([r for r in thread.history if r.id < reopened.id], reopened.at)
        if before.outcome and before.outcome_marked_at:
            label = Answer(thread.first.id, Act.LABEL, before.outcome)
            answers.apply(db, label, reviewer, before.outcome_marked_at)


def _regroup(
    db: sa.Connection, members: Sequence[Entry], reviewer: str, at: datetime, afresh: bool = False
) -> None:
    """`afresh` is for a first entry that was not one, whose answers of old must not come back."""
    first, ids = members[0].id, [member.id for member in members]
    values = {
        "thread_id": sa.case((entries.c.id != first, first)),
        "messages": len(members),
        "revision": max(member.revision for member in members),
    }
    db.execute(entries.update().where(entries.c.id.in_(ids)).values(values))
    derived.refresh(db, first)
    answers.apply(db, Answer(first, Act.REOPENED if afresh else Act.REGROUPED), reviewer, at)
    signalling.recount(db, first, at)


def _give(
    db: sa.Connection, first: int, like: Entry, reviewer: str, with_worth: bool = True
) -> None:
    """The answer that `like` has, as of when it was given."""
    at = like.outcome_marked_at or like.last_message_at
    if like.answer:
        act = Act.LABEL if like.outcome else Act.VOID
        answers.apply(db, Answer(first, act, like.answer), reviewer, at)
    if like.worth and with_worth:
        answers.apply(db, Answer(first, Act.WORTH, like.worth.stored), reviewer, at)
