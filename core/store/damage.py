"""Finding what a failing disk or another SQL client has done to a ledger."""

import sqlalchemy as sa

from core.store.tables import metadata


def find_damage(db: sa.Connection) -> str | None:
    if missing := metadata.tables.keys() - sa.inspect(db).get_table_names():
        return f"the table {min(missing)} is missing"
    if db.dialect.name != "sqlite":  # Postgres guards its own files and references.
        return None
    verdict: str = db.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
    if verdict != "ok":
        return " ".join(verdict.split())
    orphan = db.exec_driver_sql("PRAGMA foreign_key_check").first()
    return f"a row of {orphan.table} names a missing row of {orphan.parent}" if orphan else None
