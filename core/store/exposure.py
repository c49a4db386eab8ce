"""Keeping the ledger from a host's web API.

Supabase grants every new table to the roles behind its public key, unless rows are secured.
"""

from collections.abc import Sequence

import sqlalchemy as sa

from core.store.columns import Row
from core.store.tables import metadata

_EXPOSED = sa.text(
    "SELECT relname, rolname, pg_has_role(relowner, 'USAGE') AS is_ours FROM pg_class, pg_roles"
    " WHERE relname = ANY(:tables) AND pg_table_is_visible(pg_class.oid) AND NOT relrowsecurity"
    " AND rolname IN ('anon', 'authenticated')"
    " AND has_table_privilege(pg_roles.oid, pg_class.oid, 'SELECT, INSERT, UPDATE, DELETE')"
).bindparams(tables=[*metadata.tables, "alembic_version"])


def open_tables(db: sa.Connection, *, only_ours: bool = False) -> list[str]:
    """Those that the public key can reach. Only a table's owner can close it."""
    return sorted({row.relname for row in _exposed(db) if row.is_ours or not only_ours})


def close_tables(db: sa.Connection) -> None:
    """Row security with no policy shuts out everyone but the tables' owner."""
    for table, role, is_ours in _exposed(db):
        if is_ours:
            db.exec_driver_sql(f'ALTER TABLE "{table}" ENABLE ROW LEVEL SECURITY')
            db.exec_driver_sql(f'REVOKE ALL ON "{table}" FROM {role}')


def _exposed(db: sa.Connection) -> Sequence[Row]:
    return db.execute(_EXPOSED).all() if db.dialect.name == "postgresql" else ()
