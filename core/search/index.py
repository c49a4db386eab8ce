"""Keeping the search index: for each entry, the words of all that its card can show.

New entries are taken in by their numbers before each search, so storing one costs nothing here.
Whatever changes the text of an entry calls `refresh`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum

import sqlalchemy as sa

from core.app import App
from core.entries.loading import load
from core.entries.model import Entry
from core.search.terms import spellings, words
from core.store.tables import drafts, entries, search_terms, search_words

_AT_ONCE = 2_000  # Entries in one transaction, which other writers wait for.
_MOST_AROUND = 50_000  # Characters. Postgres refuses a row whose terms pass a megabyte.
_OWNER = "¶"  # Before an owner's id.
_SUBJECT = re.compile(
    r"^\W{0,4}(?:subject|betreff|objet|asunto|assunto|oggetto|тема|件名|主题)\W{0,3}[:：](.+)",
    re.IGNORECASE | re.MULTILINE,
)
_DOMAIN = re.compile(r"(?<=\w)@\S+")  # It names a firm, not the person.
_LAST_INDEXED = sa.select(sa.func.coalesce(sa.func.max(search_terms.c.entry_id), 0))
_NEW = (
    sa.select(entries.c.id)
    .where(entries.c.id > _LAST_INDEXED.scalar_subquery())
    .order_by(entries.c.id)
    .limit(_AT_ONCE)
)
_COUNT_WORD = sa.text(
    "INSERT INTO search_words (word, entries, head, tail) VALUES (:word, :entries, :head, :tail)"
    " ON CONFLICT (word) DO UPDATE SET entries = search_words.entries + excluded.entries"
)


class Mark(StrEnum):
    """What stands before a word. No word holds one of these, so none can be typed."""

    AROUND = "°"  # The word is only in the request, a note or the like: it was never sent.
    RECIPIENT = "→"
    SUBJECT = "§"


_WORD_MARKS = "".join(Mark)


def owner_term(owner: int | None) -> str:
    return f"{_OWNER}{owner or 0}"


def subject_of(text: str) -> str:
    found = _SUBJECT.search(text)
    return found[1] if found else ""


def ends_of(word: str, length: int) -> tuple[str, str]:
    """The `head` and `tail` of a word that starts and ends like this one, and has that length."""
    return f"{length}{word[:2]}", f"{length}{word[-2:]}"


def catch_up(app: App) -> None:
    """Take in the entries that are new. With none, it is one quick read."""
    with app.ledger.read() as db:
        is_behind = db.scalar(_NEW.limit(1)) is not None
    while is_behind:
        with app.ledger.write() as db:
            ids = db.scalars(_NEW).all()
            _store(db, ids, Counter())
        is_behind = len(ids) == _AT_ONCE


def refresh(db: sa.Connection, ids: Collection[int]) -> None:
    """Those that are not in the index yet are left to `catch_up`."""
    outdated = search_terms.delete().where(search_terms.c.entry_id.in_(ids))
    removed = db.execute(outdated.returning(search_terms)).all()
    counts: Counter[str] = Counter()
    for row in removed:
        counts.subtract(_words_in(row.terms.split()))
    _store(db, [row.entry_id for row in removed], counts)


def _store(db: sa.Connection, ids: Sequence[int], counts: Counter[str]) -> None:
    if not ids:
        return
    found, rows = load(db, ids), []
    earlier = _drafts(db, [entry.id for entry in found if entry.drafts > 1])
    for entry in found:
        terms = _terms(entry, earlier[entry.id])
        counts.update(_words_in(terms))
        rows.append({"entry_id": entry.id, "terms": " ".join(terms)})
    # With RETURNING the rows go in as few statements, after each of which FTS5 writes out.
    db.execute(search_terms.insert().returning(search_terms.c.entry_id), rows)
    if changed := [_word_row(word, number) for word, number in counts.items() if number]:
        db.execute(_COUNT_WORD, changed)
    if lessened := [word for word, number in counts.items() if number < 0]:
        unused = search_words.c.word.in_(lessened) & (search_words.c.entries <= 0)
        db.execute(search_words.delete().where(unused))


def _drafts(db: sa.Connection, ids: Sequence[int]) -> dict[int, list[str]]:
    texts: dict[int, list[str]] = defaultdict(list)
    query = sa.select(*drafts.c["entry_id", "request", "output"]).where(drafts.c.entry_id.in_(ids))
    for entry_id, *text in db.execute(query) if ids else ():
        texts[entry_id] += text
    return texts


def _terms(entry: Entry, earlier: Sequence[str]) -> list[str]:
    sent = spellings(f"{entry.recipient or ''}\n{entry.output or entry.summary}")
    facts = (entry.summary, entry.request, entry.prediction, entry.project, entry.surface)
    beside = "\n".join(filter(None, [*facts, *entry.skills, *entry.notes, *earlier]))
    around = spellings(beside[:_MOST_AROUND])
    return [
        owner_term(entry.owner),
        *sent,
        *(Mark.AROUND + word for word in around - sent),
        *(Mark.RECIPIENT + word for word in set(words(_DOMAIN.sub("", entry.recipient or "")))),
        *(Mark.SUBJECT + word for word in set(words(subject_of(entry.output)))),
    ]


def _words_in(terms: Iterable[str]) -> set[str]:
    return {term.lstrip(_WORD_MARKS) for term in terms if term[0] != _OWNER}


def _word_row(word: str, number: int) -> dict[str, object]:
    head, tail = ends_of(word, len(word))
    return {"word": word, "entries": number, "head": head, "tail": tail}
