"""Looking words up in the index, for a person's search and for a reply alike."""

from collections.abc import Collection, Iterable, Sequence

import sqlalchemy as sa
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.app import Viewer
from core.entries._index import Mark, ends_of, owner_term
from core.entries._words import is_unspaced
from core.entries.visibility import visible
from core.store import fulltext
from core.store.fulltext import PREFIX
from core.store.tables import entries, search_terms, search_words

_SHORTEST_PREFIX = 3
_SHORTEST_MISSPELT = 4
_TWO_SLIPS_FROM = 8  # Letters.
_MOST_GUESSES = 20  # For one word.


def with_every(
    db: sa.Connection, wanted: Sequence[str], viewer: Viewer | None, limit: int
) -> list[int]:
    """The entries that hold each word or a word that starts with it, newest first.

    Only if none does, a word may also be misspelt. Failing that, it may be part of a longer one.
    """
    groups = [{_as_typed(word)} for word in wanted]
    if found := _newest(db, groups, viewer, limit):
        return found
    for guess in (near_spellings, _compounds):
        wider = [group | guess(db, word) for group, word in zip(groups, wanted, strict=True)]
        if wider != groups and (found := _newest(db, wider, viewer, limit)):
            return found
        groups = wider
    return []


def with_any(db: sa.Connection, wanted: Collection[str], viewer: Viewer | None) -> sa.Select[int]:
    return sa.select(_matching(db, [wanted], viewer).c.entry_id)


def frequencies(db: sa.Connection, wanted: Collection[str]) -> dict[str, int]:
    """How many entries hold each word, for those that any holds."""
    query = sa.select(*search_words.c["word", "entries"]).where(search_words.c.word.in_(wanted))
    return {row.word: row.entries for row in db.execute(query)}


def near_spellings(db: sa.Connection, word: str) -> set[str]:
    """The index's words that are one slip of the thumb away, or two for a long word."""
    if not _can_be_misspelt(word):
        return set()
    slips = 2 if len(word) >= _TWO_SLIPS_FROM else 1
    lengths = range(len(word) - slips, len(word) + slips + 1)
    # One slip leaves the first or the last two letters, unless it swaps the middle two of four.
    likes = (word, word[0] + word[2] + word[-2:])
    heads, tails = zip(*(ends_of(like, n) for like in likes for n in lengths), strict=True)
    alike = search_words.c.head.in_(set(heads)) | search_words.c.tail.in_(set(tails))
    known = sorted(db.scalars(sa.select(search_words.c.word).where(alike)))
    near = process.extract(
        word, known, scorer=OSA.distance, score_cutoff=slips, limit=_MOST_GUESSES
    )
    return {spelling for spelling, _, _ in near}


def _compounds(db: sa.Connection, word: str) -> set[str]:
    if not _can_be_misspelt(word):
        return set()
    holding = db.scalars(sa.select(search_words.c.word).where(search_words.c.word.contains(word)))
    return set(sorted(holding, key=lambda longer: (len(longer), longer))[:_MOST_GUESSES])


def _can_be_misspelt(word: str) -> bool:
    """Not a figure: 2900 is no slip for 2800."""
    return len(word) >= _SHORTEST_MISSPELT and not any(map(str.isdigit, word))


def _as_typed(word: str) -> str:
    is_start = len(word) == 1 if is_unspaced(word) else len(word) >= _SHORTEST_PREFIX
    return word + PREFIX if is_start and not word.isdigit() else word


def _newest(
    db: sa.Connection, groups: Iterable[Collection[str]], viewer: Viewer | None, limit: int
) -> list[int]:
    """The index is read by number, so that a common word costs no more than `limit` rows."""
    hits = _matching(db, groups, viewer)
    last = sa.select(hits.c.entry_id).order_by(hits.c.entry_id.desc()).limit(limit)
    query = sa.select(entries.c.id).where(entries.c.id.in_(last), visible(viewer))
    return list(db.scalars(query.order_by(entries.c.timestamp.desc(), entries.c.id.desc())))


def _matching(
    db: sa.Connection, groups: Iterable[Collection[str]], viewer: Viewer | None
) -> sa.Subquery:
    query = [[mark + word for word in group for mark in ("", Mark.AROUND)] for group in groups]
    if viewer:  # Or other people's entries would use up the limit.
        query.append([owner_term(None), owner_term(viewer.owner)])
    return fulltext.matching(db, search_terms, query)
