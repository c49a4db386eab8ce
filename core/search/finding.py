"""Finding entries by their words, their number or their answer."""

import sqlalchemy as sa

from core.app import App
from core.entries.loading import IS_FIRST, load
from core.entries.model import Outcome, Void
from core.entries.queries import IS_VOID, Selection, ids_named, names_an_entry
from core.entries.visibility import visible
from core.search import lookup
from core.search.index import catch_up
from core.search.terms import words
from core.store.tables import entries
from core.team import Viewer
from core.text import clean

MAX_SEARCH_WORDS = 10
MAX_MATCHES = 1_000
VOIDED = "voided"  # As a search, it lists all that will never have an outcome.
_BY_ANSWER: dict[str, sa.ColumnElement[bool]] = {
    VOIDED: IS_VOID,
    "void": IS_VOID,
    **{" ".join(words(void)): IS_VOID & (entries.c.void == void) for void in Void},
    **{outcome: (entries.c.outcome == outcome) & entries.c.void.is_(None) for outcome in Outcome},
}


def find(app: App, text: str, limit: int, skip: int = 0) -> Selection:
    """An entry of each of the newest threads that hold every word, up to MAX_MATCHES.

    An entry's number finds it ahead of any others, and an answer's name finds those that have it.
    """
    text = clean(text).strip()
    catch_up(app)
    with app.ledger.read() as db:
        ids = ids_named(db, text, app.viewer)
        if text.isdigit() or not names_an_entry(text):
            wanted = words(text)
            ids += _answered(db, wanted, app.viewer) or _worded(db, wanted, app.viewer)
        ids = list(dict.fromkeys(ids))[:MAX_MATCHES]
        return Selection(load(db, ids[skip : skip + limit]), len(ids))


def _answered(db: sa.Connection, wanted: list[str], viewer: Viewer | None) -> list[int]:
    if (has_it := _BY_ANSWER.get(" ".join(wanted))) is None:
        return []
    query = sa.select(entries.c.id).where(has_it, IS_FIRST, visible(viewer))
    return list(db.scalars(query.order_by(entries.c.id.desc()).limit(MAX_MATCHES)))


def _worded(db: sa.Connection, wanted: list[str], viewer: Viewer | None) -> list[int]:
    distinct = list(dict.fromkeys(wanted))[:MAX_SEARCH_WORDS]
    return lookup.with_every(db, distinct, viewer, MAX_MATCHES) if distinct else []
