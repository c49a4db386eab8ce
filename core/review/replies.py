"""A reply has arrived: finding the entry that it answers, and keeping it once that is known."""

import uuid
from dataclasses import dataclass, replace
from itertools import accumulate

import sqlalchemy as sa

from core.app import App, Viewer
from core.entries import loading
from core.entries.loading import LAST_DUE_FIRST
from core.entries.model import Entry
from core.entries.visibility import visible
from core.review import answers
from core.review.answers import MAX_NOTE, Answer
from core.review.inbox import Received
from core.search import index, likeness, lookup
from core.search.likeness import Clues
from core.store.tables import entries, search_terms
from core.text import clip

MOST_OFFERS = 3
_LATEST = 250  # Open entries that are always weighed. An older one needs a rare word.
_MOST_BY_RARE_WORDS = 500
_MOST_NAMES_RESPELT = 3


@dataclass(frozen=True)
class Offers:
    entries: list[Entry]  # Best first.
    is_clear: bool  # The first is so far ahead that its card may open unasked.


def match(app: App, reply: Received) -> Offers:
    clues = likeness.read(reply.text, reply.sender)
    index.catch_up(app)
    with app.ledger.read() as db:
        holders = lookup.frequencies(db, clues.words)
        clues = _respelt(db, clues, holders)
        ranked = likeness.rank(clues, _pool(db, holders, app.viewer))
        return Offers(loading.load(db, ranked.ids[:MOST_OFFERS]), ranked.is_clear)


def answer(app: App, given: Answer, reply: Received, reviewer: str) -> bool:
    """The answer and the reply, as its note, are one step: Undo takes back both."""
    now, step = app.now(), f"reply:{uuid.uuid4().hex}"
    note = clip(f"{reply.sender}: {reply.text}" if reply.sender else reply.text, MAX_NOTE)
    with app.ledger.write() as db:
        changed = answers.apply(db, replace(given, step=step), reviewer, now, app.viewer)
        if changed and note not in loading.get(db, given.entry_id).notes:
            answers.add_note(db, given.entry_id, note, reviewer, now, step)
        return changed


def _respelt(db: sa.Connection, clues: Clues, holders: dict[str, int]) -> Clues:
    """A name that no entry holds may be spelt otherwise there, as Mueller is for Müller."""
    unknown = sorted((clues.sender | clues.signature) - holders.keys())[:_MOST_NAMES_RESPELT]
    near = {other for word in unknown for other in lookup.near_spellings(db, word)}
    return replace(clues, respelt=frozenset(near))


def _pool(db: sa.Connection, holders: dict[str, int], viewer: Viewer | None) -> dict[int, set[str]]:
    """The terms of the open entries that are worth weighing."""
    is_open = sa.select(entries.c.id).where(loading.IS_OPEN, visible(viewer))
    ids = set(db.scalars(is_open.order_by(*LAST_DUE_FIRST).limit(_LATEST)))
    if len(ids) == _LATEST and (rare := _rarest(holders)):
        ids.update(lookup.with_any(db, rare, viewer))
    rows = db.execute(search_terms.select().where(search_terms.c.entry_id.in_(ids)))
    return {row.entry_id: set(row.terms.split()) for row in rows}


def _rarest(holders: dict[str, int]) -> list[str]:
    words = sorted(holders, key=lambda word: (holders[word], word))
    totals = accumulate(holders[word] for word in words)
    return [word for word, total in zip(words, totals, strict=True) if total <= _MOST_BY_RARE_WORDS]
