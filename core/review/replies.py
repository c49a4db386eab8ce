"""A reply has arrived: finding the thread that it answers, and keeping it there."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import accumulate

import sqlalchemy as sa

from core.app import App
from core.entries import loading
from core.entries.history import REPLY_STEP, standing_notes
from core.entries.loading import IS_OPEN, LAST_DUE_FIRST, THREAD
from core.entries.model import Entry
from core.entries.visibility import visible
from core.review import answers, inbox
from core.review.answers import MAX_NOTE
from core.review.inbox import Received
from core.search import index, likeness, lookup
from core.search.likeness import Clues
from core.store.tables import entries, reviews, search_terms
from core.team import Viewer
from core.text import clip

MOST_OFFERS = 3
_LATEST = 250  # So many open entries are always weighed, and so many of any kind.
_MOST_BY_RARE_WORDS = 500  # An older one needs a rare word.
_MOST_NAMES_RESPELT = 3


@dataclass(frozen=True)
class Offers:
    entries: list[Entry]  # The first entry of each thread, best first.
    is_clear: bool  # The first is so far ahead that its card may open unasked.


def match(app: App, reply: Received, batch: str | None = None) -> Offers:
    """An answered thread competes as an open one does, or a late reply would go to a namesake."""
    clues = likeness.read(reply.text, reply.sender)
    index.catch_up(app)
    with app.ledger.read() as db:
        holders = lookup.frequencies(db, clues.words)
        clues = _respelt(db, clues, holders)
        ids = _of_batch(db, batch, app.viewer) if batch else _likely(db, holders, app.viewer)
        ranked = likeness.rank(clues, *_threads(db, ids))
        return Offers(loading.load(db, ranked.ids[:MOST_OFFERS], app.viewer), ranked.is_clear)


def keep(app: App, reply: Received, entry_id: int | None, reviewer: str) -> None:
    """As a note on this entry, and on no other. With no entry, it is taken off."""
    note = clip(f"{reply.sender}: {reply.text}" if reply.sender else reply.text, MAX_NOTE)
    with app.ledger.write() as db:
        if entry_id:
            loading.get(db, entry_id, app.viewer)
        answers.set_note(db, REPLY_STEP + reply.key, entry_id, note, reviewer, app.now())


def kept_with(app: App, reply: Received) -> int | None:
    step = REPLY_STEP + reply.key
    with app.ledger.read() as db:
        history = loading.reviews_of(db, db.scalars(_noted_by(step)).all())
    notes = (note for said in history.values() for note in standing_notes(said))
    return next((note.entry_id for note in notes if note.step == step), None)


def keep_if_loose(app: App, reply_id: int, entry_id: int, reviewer: str) -> None:
    """For a card that shows a reply which no entry has ever kept."""
    if reply := inbox.look_up(app, reply_id):
        with app.ledger.read() as db:
            is_loose = db.scalar(_noted_by(REPLY_STEP + reply.key).limit(1)) is None
        if is_loose:
            keep(app, reply, entry_id, reviewer)


def _noted_by(step: str) -> sa.Select[int]:
    return sa.select(reviews.c.entry_id).filter_by(batch=step)


def _respelt(db: sa.Connection, clues: Clues, holders: dict[str, int]) -> Clues:
    """A name that no entry holds may be spelt otherwise there, as Mueller is for Müller."""
    unknown = sorted((clues.sender | clues.signature) - holders.keys())[:_MOST_NAMES_RESPELT]
    near = {other for word in unknown for other in lookup.near_spellings(db, word)}
    return replace(clues, respelt=frozenset(near))


def _of_batch(db: sa.Connection, batch: str, viewer: Viewer | None) -> set[int]:
    return set(db.scalars(sa.select(entries.c.id).filter_by(batch=batch).where(visible(viewer))))


def _likely(db: sa.Connection, holders: dict[str, int], viewer: Viewer | None) -> set[int]:
    seen = sa.select(entries.c.id).where(visible(viewer)).limit(_LATEST)
    ids = set(db.scalars(seen.order_by(entries.c.id.desc())))
    if len(ids) == _LATEST:
        ids.update(db.scalars(seen.where(IS_OPEN).order_by(*LAST_DUE_FIRST)))
        if rare := _rarest(holders):
            ids.update(lookup.with_any(db, rare, viewer))
    return ids


def _threads(db: sa.Connection, ids: set[int]) -> tuple[dict[int, set[str]], set[int]]:
    """The terms of each thread, and which threads are open. What was never sent gets no reply."""
    columns = (THREAD.label("thread"), IS_OPEN.label("is_open"), entries.c.void)
    rows = sa.select(*columns, search_terms.c.terms).join_from(entries, search_terms)
    terms: dict[int, set[str]] = defaultdict(set)
    open_ones = set()
    for row in db.execute(rows.where(entries.c.id.in_(ids))):
        if not row.void:
            terms[row.thread].update(row.terms.split())
        if row.is_open:
            open_ones.add(row.thread)
    return terms, open_ones


def _rarest(holders: dict[str, int]) -> list[str]:
    words = sorted(holders, key=lambda word: (holders[word], word))
    totals = accumulate(holders[word] for word in words)
    return [word for word, total in zip(words, totals, strict=True) if total <= _MOST_BY_RARE_WORDS]
