"""What `forget` would erase: whole threads, named by an entry or by their person."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import sqlalchemy as sa

from core.app import App
from core.drafts.people import addressed
from core.drafts.words import words
from core.entries import loading, queries
from core.entries.history import Thread
from core.entries.model import Entry, Origin
from core.entries.visibility import visible
from core.errors import OutcomeError
from core.store.tables import entries, reviews
from core.store.tables.mail_tables import evidence
from core.threads.choosing import Clues, addressee, is_for_a_namesake

_UNFORGOTTEN = entries.c.forgotten_at.is_(None)


@dataclass(frozen=True)
class Erasure:
    threads: Sequence[Thread]  # Oldest first. None has been forgotten already.
    person: str = ""
    mentions: Sequence[int] = ()  # Entries to others that name the person, and stay.

    @property
    def entries(self) -> list[Entry]:
        return [entry for thread in self.threads for entry in thread.entries]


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
        theirs = Erasure(threads).entries
        names = {name, *(addressed(entry.recipient or "")[0] for entry in theirs)} - {""}
        naming = set(
            db.scalars(sa.select(entries.c.id).where(sa.or_(*map(_mentions, names)), seen))
        )
    return Erasure(threads, name, sorted(naming - {entry.id for entry in theirs}))


def _threads(db: sa.Connection, which: sa.ColumnElement[bool]) -> list[Thread]:
    firsts = db.scalars(sa.select(loading.THREAD).where(which, _UNFORGOTTEN).distinct())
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
    clues = [(one, [*map(Clues, one.entries)]) for one in _threads(db, entries.c.id.in_(ids))]
    found = [(one, known) for one, known in clues if wanted <= _all_said(known)]
    threads = [thread for thread, _ in found]
    if any(is_for_a_namesake(one[0], other) for (_, one), (_, other) in combinations(found, 2)):
        raise SeveralPeopleError(name, threads)
    return threads


def _may_be(name: str, recipient: str) -> bool:
    """It has the first word of the name that is no title. A firm in an address does not count."""
    first = next((word for word in words(name) if word in addressee(name).names), None)
    return first in words(recipient.partition("@")[0])


def _all_said(thread: Iterable[Clues]) -> set[str]:
    return {word for clues in thread for word in (*clues.said, *words(clues.entry.summary))}


def _mentions(name: str) -> sa.ColumnElement[bool]:
    def holds(text: sa.ColumnElement[str]) -> sa.ColumnElement[bool]:
        return text.icontains(name.strip(), autoescape=True)

    remarked = sa.select(reviews.c.entry_id).where(holds(reviews.c.value))
    answered = sa.select(evidence.c.entry_id).where(holds(evidence.c.text))
    texts = map(holds, entries.c["summary", "output"])
    return sa.or_(*texts, entries.c.id.in_(remarked.union(answered)))
