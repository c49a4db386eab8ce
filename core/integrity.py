"""Whether the ledger agrees with itself."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.exc import DatabaseError

from core.app import App
from core.scoring import tallies


@dataclass(frozen=True)
class Integrity:
    damage: str | None = None  # In the database's own words.
    tallies_match: bool = True


def examine(app: App) -> Integrity:
    try:
        with app.ledger.snapshot() as db:
            if app.ledger.file and (damage := _file_damage(db)):
                return Integrity(damage)
            return Integrity(tallies_match=tallies.match_signals(db))
    except DatabaseError as error:
        return Integrity(str(error.orig).partition("\n")[0])


def recount(app: App) -> None:
    with app.ledger.write() as db:
        tallies.rebuild(db)


def _file_damage(db: sa.Connection) -> str | None:
    """Postgres guards its own files and references. Any SQLite client can break both."""
    verdict: str = db.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
    if verdict != "ok":
        return " ".join(verdict.split())
    orphan = db.exec_driver_sql("PRAGMA foreign_key_check").first()
    return f"a row of {orphan.table} names a missing row of {orphan.parent}" if orphan else None
