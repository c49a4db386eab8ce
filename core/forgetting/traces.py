"""The files that hold words after the ledger's rows no longer do."""

import json
import re
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from pathlib import Path

import sqlalchemy as sa

from core.drafts import memory
from core.entries.history import Act
from core.entries.model import Entry
from core.forgetting.words import FORGOTTEN, INDEX, PASTES, blank
from core.home import Home
from core.store import backup, fulltext, schema, state
from core.store.ledger import Ledger, database_url
from core.store.state import Name
from core.store.tables import drafts, entries, reviews


def erase_from_hook(
    home: Home, drafted: Collection[tuple[str, int]], names: Collection[str]
) -> None:
    """What it remembers of their sessions, and the turns about them that it has set aside."""
    memory.erase(home, drafted)
    marks = {turn for turn, _ in drafted} | {*names, *(json.dumps(name)[1:-1] for name in names)}
    # As a whole word, also after JSON's escaped line break: Al is not in every "also".
    words = [rf"(?:(?<![a-z])|(?<=\\n)){re.escape(mark)}(?![a-z])" for mark in marks if mark]
    for file in home.spool.glob("*.rejected"):
        with suppress(FileNotFoundError):
            text = file.read_text(errors="replace")
            if any(re.search(word, text, re.IGNORECASE) for word in words):
                file.unlink()


def erase_forgotten_from_hook(home: Home, ledger: Ledger) -> None:
    if turns := {message.id.turn for message in memory.remembered(home)}:
        query = sa.select(drafts.c.turn, drafts.c.position).where(drafts.c.turn.in_(turns))
        with ledger.read() as db:
            gone = db.execute(query.join(entries).where(entries.c.forgotten_at.is_not(None))).all()
        if gone:
            memory.erase(home, {(row.turn, row.position) for row in gone})


def wipe(ledger: Ledger) -> None:
    """What is owed stays owed until it is done, so a kill or a busy ledger only delays it."""
    with ledger.read() as db:
        owed = state.get(db, Name.UNWIPED)
    if not owed:
        return
    with ledger.write() as db:
        fulltext.compact(db)
    for file in schema.copies(ledger.file) if ledger.file else ():
        _erase_from_copy(ledger, file)
    if ledger.wipe(owed["tables"]):
        with ledger.write() as db:
            if state.get(db, Name.UNWIPED) == owed:
                state.put(db, Name.UNWIPED, None)


def owe_wipe(db: sa.Connection, tables: Collection[str]) -> None:
    """The count tells a wipe that is under way that more has been erased since it began."""
    owed = state.get(db, Name.UNWIPED, {"tables": [], "times": 0})
    more = {"tables": sorted({*owed["tables"], *tables}), "times": owed["times"] + 1}
    state.put(db, Name.UNWIPED, more)


def backups_holding(home: Home, forgotten: Iterable[Entry]) -> list[Path]:
    keys = json.dumps([entry.key for entry in forgotten])
    return [file for file in backup.known(home) if _holds_any(file, keys)]


def _holds_any(file: Path, keys: str) -> bool:
    """One that cannot be read may."""
    query = "SELECT 1 FROM entries WHERE summary != ? AND key IN (SELECT value FROM json_each(?))"
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as db:
            return db.execute(query, (FORGOTTEN, keys)).fetchone() is not None
    except sqlite3.Error:
        return True


def _erase_from_copy(ledger: Ledger, file: Path) -> None:
    """The copy that a migration left beside the ledger keeps its schema, to go back to."""
    with ledger.read() as db:
        forgotten = sa.select(entries.c.key).where(entries.c.forgotten_at.is_not(None))
        erased = sa.select(reviews.c.id).filter_by(action=Act.NOTE, value="")
        keys, notes = db.scalars(forgotten).all(), db.scalars(erased).all()
    with closing(Ledger(database_url(None, file))) as copy:
        with copy.turn() as db:
            blank(db, entries.c.key.in_(keys))
            same_notes = reviews.update().where(reviews.c.id.in_(notes)).filter_by(action=Act.NOTE)
            db.execute(same_notes.values(value=""))
            for table in filter(sa.inspect(db).has_table, PASTES + INDEX):
                db.execute(sa.table(table).delete())
            fulltext.compact(db)
        copy.wipe(())
