"""Where an entry's words are stored. It holds for a ledger of any schema, as old copies have."""

import sqlalchemy as sa

from core.entries.history import Act
from core.store.tables import drafts, entries, evidence, reviews

FORGOTTEN = "[forgotten]"  # Its summary, so that every list still has something to show.
PASTES = ("inbox", "message_parts")
INDEX = ("search_terms", "search_words")  # A ledger without it builds it again.
TABLES_WITH_WORDS = ("entries", "drafts", "reviews", "evidence", *PASTES, *INDEX)

_BLANK_DRAFT = {"request": "", "output": "", "prediction": None}
_BLANK_ENTRY: dict[str, object] = {
    **_BLANK_DRAFT,
    "summary": FORGOTTEN,
    "recipient": None,
    "session_id": None,
    "stake_signals": [],
    "classifier_metadata": None,
    "critic_verdict": None,
    "extra": {},
}


def blank(db: sa.Connection, which: sa.ColumnElement[bool]) -> list[int]:
    """Returns the entries that changed, with the rest of their batch."""
    schema = sa.inspect(db)
    ids = list(db.scalars(sa.select(entries.c.id).where(which)))
    columns = {column["name"] for column in schema.get_columns(entries.name)}
    values = {name: value for name, value in _BLANK_ENTRY.items() if name in columns}
    db.execute(entries.update().where(entries.c.id.in_(ids)).values(values))
    notes = reviews.update().where(reviews.c.entry_id.in_(ids), reviews.c.action == Act.NOTE)
    db.execute(notes.values(value=""))
    if schema.has_table(evidence.name):
        db.execute(evidence.delete().where(evidence.c.entry_id.in_(ids)))
    return [*ids, *_blank_drafts(db, ids)] if schema.has_table(drafts.name) else ids


def _blank_drafts(db: sa.Connection, ids: list[int]) -> set[int]:
    """One request may have asked for several messages, and each of them has a copy of it."""
    theirs = drafts.c.entry_id.in_(ids)
    in_their_turns = drafts.c.turn.in_(db.scalars(sa.select(drafts.c.turn).where(theirs)).all())
    copies = db.execute(sa.select(drafts.c.entry_id, drafts.c.request).where(in_their_turns)).all()
    is_a_copy = sa.tuple_(entries.c.id, entries.c.request).in_([*map(tuple, copies)])
    db.execute(entries.update().where(is_a_copy).values(request=""))
    judged = entries.c.id.in_([copy.entry_id for copy in copies])  # A critic read the whole turn.
    db.execute(entries.update().where(judged).values(critic_verdict=None))
    db.execute(drafts.update().where(in_their_turns).values(request=""))
    db.execute(drafts.update().where(theirs).values(_BLANK_DRAFT))
    return {copy.entry_id for copy in copies}
