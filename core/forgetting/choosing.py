"""What `forget` would erase: whole threads, named by an entry or by their person."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import sqlalchemy as sa

from core.app import App
from core.drafts.people import addressed
from core.drafts.words import words
from core.entries import loading, queries
from core.entries.history import Act, Thread
from core.entries.model import Entry, Origin
from core.entries.visibility import visible
from core.errors import OutcomeError
from core.store.tables import drafts, entries, evidence, reviews
from core.threads.choosing import EntryClues, addressee, is_for_a_namesake

# An old card in the chat still takes a note after its entry was forgotten.
_HAS_WORDS = entries.c.forgotten_at.is_(None) | entries.c.id.in_(
    sa.select(reviews.c.entry_id).where(reviews.c.action == Act.NOTE, reviews.c.value != "")
)


@dataclass(frozen=True)
class Erasure:
    threads: Sequence[Thread]  # Oldest first. Each has words left.
    person: str = ""
    mentions: Sequence[int] = ()  # Entries to others that name the person, and stay.

    @property
    def entries(self) -> list[Entry]:
        return [entry for thread in self.threads for entry in thread.entries]

    @property
    def names(self) -> set[str]:
        """What the person is called, if the threads were chosen by their person."""
        called = (addressed(entry.recipient or "")[0] for entry in self.entries)
        return {self.person, *called} - {""} if self.person else set()


class SeveralPeopleError(OutcomeError):
    def __init__(self, name: str, threads: Sequence[Thread]) -> None:
        self.threads = threads
        super().__init__(f"{name!r} is more than one person, so nothing was erased.")


def of_entries(app: App, names: Iterable[str | int]) -> Erasure:
    """By their numbers or refs."""
    ids = [queries.look_up(app, name).id for name in names]
    with app.ledger.read() as db:
        return Erasure(_threads(db, entries.c.id.in_(ids)))


def of_person(app: App, name: str) -> Erasure:
    """By an address, or by a name, which a surname or a firm may narrow: "Dana Acme"."""
    if not words(name):
        raise OutcomeError("Give the person's name or address.")
    seen = visible(app.viewer)
    with app.ledger.read() as db:
        if addresses := addressee(name).addresses:
            threads = _threads(db, entries.c.id.in_(_to_address(db, addresses)) & seen)
        else:
            threads = _to_name(db, name, seen)
        plan = Erasure(threads, name)
        ids = [entry.id for entry in plan.entries]
        naming = sa.or_(*(_mentions(one, ids) for one in plan.names))
        others = sa.select(entries.c.id).where(naming, seen, entries.c.id.not_in(ids))
        return replace(plan, mentions=sorted(db.scalars(others)))


def _threads(db: sa.Connection, which: sa.ColumnElement[bool]) -> list[Thread]:
    named = sa.select(loading.THREAD).where(which).correlate(None)
    firsts = db.scalars(
        sa.select(loading.THREAD).where(loading.THREAD.in_(named), _HAS_WORDS).distinct()
    )
    return [loading.thread(db, first) for first in sorted(firsts)]


def _to_address(db: sa.Connection, addresses: set[str]) -> list[int]:
    """The mailbox knows the address of many an entry that has only a name."""
    people = sa.select(entries.c.id, entries.c.recipient).union_all(
        sa.select(evidence.c.entry_id, evidence.c.person)
    )
    return [entry for entry, to in db.execute(people) if to and addresses & addressee(to).addresses]


def _to_name(db: sa.Connection, name: str, seen: sa.ColumnElement[bool]) -> list[Thread]:
    """An entry that was typed or imported may have its person only in its summary."""
    wanted = set(words(name))
    whom = sa.func.coalesce(
        entries.c.recipient, sa.case((entries.c.origin != Origin.HOOK, entries.c.summary))
    )
    named = db.execute(sa.select(entries.c.id, whom).where(seen))
    ids = [entry for entry, to in named if to and _may_be(name, to)]
    clues = [(one, [*map(EntryClues, one.entries)]) for one in _threads(db, entries.c.id.in_(ids))]
    found = [(one, known) for one, known in clues if wanted <= _all_said(known)]
    threads = [thread for thread, _ in found]
    if any(is_for_a_namesake(one[0], other) for (_, one), (_, other) in combinations(found, 2)):
        raise SeveralPeopleError(name, threads)
    return threads


def _may_be(name: str, recipient: str) -> bool:
    """It has the first word of the name that is no title. A firm in an address does not count."""
    first = next((word for word in words(name) if word in addressee(name).names), None)
    return first in words(recipient.partition("@")[0])


def _all_said(thread: Iterable[EntryClues]) -> set[str]:
    return {word for clues in thread for word in (*clues.said, *words(clues.entry.summary))}


def _mentions(name: str, erased: Sequence[int]) -> sa.ColumnElement[bool]:
    """Anywhere but in a request that was shared with an `erased` entry, and so goes with it."""

    def holds(*texts: sa.ColumnElement[Any]) -> sa.ColumnElement[bool]:
        return sa.or_(
            *(sa.cast(t, sa.Text).icontains(name.strip(), autoescape=True) for t in texts)
        )

    their_turns = sa.select(drafts.c.turn).where(drafts.c.entry_id.in_(erased)).correlate(None)
    asked = holds(drafts.c.request) & drafts.c.turn.not_in(their_turns)
    beside = sa.union(
        sa.select(drafts.c.entry_id).where(asked | holds(*drafts.c["output", "prediction"])),
        sa.select(reviews.c.entry_id).where(holds(reviews.c.value)),
        sa.select(evidence.c.entry_id).where(holds(*evidence.c["text", "person", "subject"])),
    )
    own = entries.c["summary", "output", "recipient", "prediction", "extra"]
    return holds(*own) | entries.c.id.in_(beside)
