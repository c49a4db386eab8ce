"""Looking words up in the index, for a person's search and for a reply alike."""

import re
from collections.abc import Collection, Iterable, Sequence

import sqlalchemy as sa

from core.entries.loading import THREAD
from core.entries.visibility import visible
from core.search.index import Mark, ends_of, owner_term
from core.search.terms import LONGEST
from core.store import fulltext
from core.store.columns import Row
from core.store.fulltext import PREFIX, Query
from core.store.tables import entries, search_terms, search_words
from core.team import Viewer
from core.words import fold, is_unspaced

_SHORTEST_PREFIX = 3
_SHORTEST_MISSPELT = 4
_TWO_SLIPS_FROM = 8  # Letters.
_MOST_GUESSES = 20  # For one word.
_FEW = 5_000  # Entries that hold a word.
_WORDS = sa.select(search_words.c.word)


def with_every(
    db: sa.Connection, wanted: Sequence[str], viewer: Viewer | None, limit: int
) -> list[int]:
    """For each thread, the newest entry that holds each word or a word that starts with it.

    The newest come first, but those to a person whom the words name come before the others.

    Only if none does, a word may also be misspelt. Failing that, it may be part of a longer one.
    """
    groups: list[set[str]] = [set() for _ in wanted]
    for reading in (_completions, near_spellings, _compounds):
        wider = [group | reading(db, word) for group, word in zip(groups, wanted, strict=True)]
        if all(wider) and wider != groups and (found := _newest(db, wider, viewer, limit)):
            return found
        groups = wider
    return []


def with_any(db: sa.Connection, rare: Collection[str], viewer: Viewer | None) -> list[int]:
    """The entries that hold one of these words."""
    rows = _last_stored(db, [_anywhere(rare)], viewer, _FEW, are_few=True)
    return [row.id for row in rows if row.is_visible]


def frequencies(db: sa.Connection, wanted: Collection[str]) -> dict[str, int]:
    """How many entries hold each word, for those that any holds."""
    query = sa.select(*search_words.c["word", "entries"]).where(search_words.c.word.in_(wanted))
    return {row.word: row.entries for row in db.execute(query)}


def near_spellings(db: sa.Connection, word: str) -> set[str]:
    """The index's words that are one slip of the thumb away, or two for a long word."""
    from rapidfuzz import process  # Here, since the hook's worker never searches.
    from rapidfuzz.distance import OSA

    if not _can_be_misspelt(word):
        return set()
    slips = 2 if len(word) >= _TWO_SLIPS_FROM else 1
    lengths = range(len(word) - slips, len(word) + slips + 1)
    # One slip leaves the first or the last two letters, unless it swaps the middle two of four.
    likes = (word, word[0] + word[2] + word[-2:])
    heads, tails = zip(*(ends_of(like, n) for like in likes for n in lengths), strict=True)
    alike = search_words.c.head.in_(set(heads)) | search_words.c.tail.in_(set(tails))
    known = sorted(db.scalars(_WORDS.where(alike)))
    near = process.extract(
        word, known, scorer=OSA.distance, score_cutoff=slips, limit=_MOST_GUESSES
    )
    return {spelling for spelling, _, _ in near}


def _compounds(db: sa.Connection, word: str) -> set[str]:
    if not _can_be_misspelt(word):
        return set()
    holding = db.scalars(_WORDS.where(search_words.c.word.contains(word)))
    return set(sorted(holding, key=lambda longer: (len(longer), longer))[:_MOST_GUESSES])


def _can_be_misspelt(word: str) -> bool:
    """Not a figure: 2900 is no slip for 2800."""
    return len(word) >= _SHORTEST_MISSPELT and not any(map(str.isdigit, word))


def _completions(db: sa.Connection, word: str) -> set[str]:
    """Spelt out if they are few: to find a prefix, the index gathers all its entries first."""
    if is_unspaced(word) and not word[1:]:
        return {word + PREFIX}
    if word.isdigit() or len(word) < _SHORTEST_PREFIX:
        return {word}
    heads = [ends_of(word, length)[0] for length in range(len(word), LONGEST + 1)]
    starting = _WORDS.where(search_words.c.head.in_(heads), search_words.c.word.startswith(word))
    found = set(db.scalars(starting.limit(_MOST_GUESSES + 1)))
    return {word + PREFIX} if len(found) > _MOST_GUESSES else found


def _newest(
    db: sa.Connection, groups: Sequence[set[str]], viewer: Viewer | None, limit: int
) -> list[int]:
    holders = frequencies(db, set().union(*groups))
    are_few = any(sum(holders.get(word, 0) for word in group) <= _FEW for group in groups)
    query = [_anywhere(group) for group in groups]
    rows = _last_stored(db, query, viewer, limit, are_few=are_few)
    seen = sum(row.is_visible for row in rows)
    if viewer and seen < len(rows) == limit:
        # Other people's entries have used up the limit. Leaving them out is the slower search.
        query.append([owner_term(None), owner_term(viewer.owner)])
        rows = _last_stored(db, query, viewer, limit, are_few=are_few or seen < limit / 10)
    return _one_per_thread([row for row in rows if row.is_visible], set().union(*groups))


def _one_per_thread(rows: Sequence[Row], wanted: set[str]) -> list[int]:
    holds_one = re.compile("|".join(re.escape(word.removesuffix(PREFIX)) for word in wanted)).search
    named = {row.recipient for row in rows if row.recipient and holds_one(fold(row.recipient))}
    by_thread: dict[int, int] = {}
    for row in sorted(rows, key=lambda row: row.recipient not in named):
        by_thread.setdefault(row.thread, row.id)
    return list(by_thread.values())


def _last_stored(
    db: sa.Connection, query: Query, viewer: Viewer | None, limit: int, *, are_few: bool
) -> list[Row]:
    """The entries' states are columns, as conditions would tempt a database to read them all."""
    last = fulltext.last_matches(db, search_terms, query, limit, are_few=are_few)
    rows = sa.select(
        *entries.c["id", "recipient"], THREAD.label("thread"), visible(viewer).label("is_visible")
    )
    newest = rows.order_by(entries.c.timestamp.desc(), entries.c.id.desc())
    return list(db.execute(newest.where(entries.c.id.in_(last))))


def _anywhere(words: Iterable[str]) -> list[str]:
    return [mark + word for word in words for mark in ("", Mark.AROUND)]
