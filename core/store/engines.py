"""What SQLite and Postgres each need in order to be safe."""

import math
import re
import sqlite3
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError, DisconnectionError, OperationalError
from sqlalchemy.pool import ConnectionPoolEntry

from core.errors import OutcomeError

LOCK_WAIT_SECONDS = 30
OLDEST_SQLITE = (3, 35)  # It brought RETURNING.
# The first two releases write on after a migration. Triggers refuse whoever lacks this mark: a
# function on SQLite, whose name is all that their log will show, and a setting on Postgres.
WRITER_MARK = "restart_after_upgrading"
_STILL_ALIVE_SECONDS = 0.05

_TEMPORARY_IN_SQLITE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY,
}
# Connection, read-only or idle too long, deadlock, resources, lock wait, shutdown, disk.
_TEMPORARY_IN_POSTGRES = ("08", "25006", "25P03", "40", "53", "55P03", "57", "58")
# Hosts add these to the addresses that they show, and libpq refuses them.
_FOR_OTHER_CLIENTS = ("pgbouncer", "supa", "connection_limit", "pool_timeout")
_POSTGRES_ADDRESS = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?:(?P<user>[^:/@?]*)(?::(?P<password>[^@]*))?@)?"
    r"(?P<place>[^?]*)\??(?P<options>.*)"
)


class OldSqliteError(OutcomeError):
    """Python was built against a SQLite that lacks what the ledger's statements need."""


def postgres_url(address: str) -> sa.URL:
    """As libpq reads it, except that a password may hold any character but an @ unescaped."""
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    if not (parts := _POSTGRES_ADDRESS.fullmatch(address)):
        raise ValueError("not an address")
    if "@" in parts["place"]:
        raise OutcomeError("OUTCOME_DATABASE_URL: write an @ in the password as %40.")
    options = [o for o in parts["options"].split("&") if o.split("=")[0] not in _FOR_OTHER_CLIENTS]
    try:
        read = conninfo_to_dict(f"postgresql://{parts['place']}?{'&'.join(options)}")
    except ProgrammingError:  # Its message may quote a password.
        raise OutcomeError("OUTCOME_DATABASE_URL: a host or an option after ? is wrong.") from None
    query = {name: str(value) for name, value in read.items()}
    user, password = (part and unquote(part) for part in parts.group("user", "password"))
    database = query.pop("dbname", None)
    return sa.URL.create("postgresql+psycopg", user, password, database=database, query=query)


def create_engine(url: sa.URL, *, read_only: bool) -> sa.Engine:
    return _sqlite(url, read_only) if url.drivername == "sqlite" else _postgres(url)


def is_temporary(error: DBAPIError) -> bool:
    if (code := getattr(error.orig, "sqlite_errorcode", None)) is not None:
        return code & 0xFF in _TEMPORARY_IN_SQLITE
    if sqlstate := getattr(error.orig, "sqlstate", None):
        return bool(sqlstate.startswith(_TEMPORARY_IN_POSTGRES))
    return error.connection_invalidated or isinstance(error, OperationalError)


def is_corruption(error: DBAPIError) -> bool:
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_CORRUPT


def upsert(db: sa.Connection, table: sa.Table, row: Mapping[str, object]) -> None:
    """Insert the row or, if its key is taken, set the columns that it names."""
    db.execute(_upsert(db.dialect.name, table, tuple(row)), row)


def copy_sqlite(file: Path, copy: Path) -> None:
    """Consistent also while the file is being written, which copying its bytes is not."""
    copy.touch(mode=0o600)
    read_only = f"{file.absolute().as_uri()}?mode=ro"
    with (
        closing(sqlite3.connect(read_only, uri=True)) as source,
        closing(sqlite3.connect(copy)) as target,
    ):
        source.backup(target)


@cache
def _upsert(dialect: str, table: sa.Table, names: tuple[str, ...]) -> sa.Insert:
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)  # Only the one in use.
    given = {name: insert.excluded[name] for name in names if not table.c[name].primary_key}
    statement: sa.Insert = insert.on_conflict_do_update(
        index_elements=table.primary_key, set_=given
    )
    return statement


def _sqlite(url: sa.URL, read_only: bool) -> sa.Engine:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise OldSqliteError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and the ledger needs"
            f" {'.'.join(map(str, OLDEST_SQLITE))} or newer. Install with another Python, as"
            " `uv tool install --managed-python` does."
        )
    file = Path(url.database or "")
    if read_only:
        # Without its log nothing has the file open, and SQLite could not make one here.
        way = {"mode": "ro"} if Path(f"{file}-wal").exists() else {"mode": "ro", "immutable": "1"}
        url = url.set(database=file.as_uri(), query={"uri": "true", **way})
    else:
        with suppress(OSError):  # If it cannot be made, connecting says why.
            file.touch(mode=0o600, exist_ok=False)
    # The driver would open transactions late, and none for DDL. `Ledger` opens them itself.
    options = {"timeout": LOCK_WAIT_SECONDS, "isolation_level": None}
    engine = sa.create_engine(url, hide_parameters=True, connect_args=options)
    if not read_only:
        sa.event.listen(engine, "connect", _switch_to_wal)
    sa.event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA cache_size = -8000")  # In KB. An import outgrows the usual 2 MB.
    # Not every build has `power`, and the built-in `lower` knows only ASCII.
    connection.create_function("power", 2, math.pow, deterministic=True)
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)
    connection.create_function(WRITER_MARK, 0, int, deterministic=True)


def _switch_to_wal(connection: sqlite3.Connection, _: object) -> None:
    """This one statement ignores the busy timeout, and processes race to it on a new ledger."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
        else:
            return


def _postgres(url: sa.URL) -> sa.Engine:
    defaults = {
        "connect_timeout": "5",
        "keepalives_idle": "20",
        "keepalives_interval": "5",
        "tcp_user_timeout": "30000",
        "client_encoding": "utf8",
    }
    given = dict(url.query)
    if given.get("sslrootcert") == "system":
        given = {"sslmode": "verify-full"} | given | {"sslrootcert": _trusted_certificates()}
    url = url.set(query=defaults | given)
    # As with SQLite, `Ledger` opens the transactions, and so spends no round trip on a bare BEGIN.
    options = {"autocommit": True}
    engine = sa.create_engine(url, hide_parameters=True, connect_args=options)
    sa.event.listen(engine, "connect", _prepare_postgres)
    sa.event.listen(engine, "checkin", _note_use)
    sa.event.listen(engine, "checkout", _ping_if_rested)
    return engine


def _trusted_certificates() -> str:
    """The OpenSSL inside psycopg looks for the system's in a folder that only its builder had."""
    import ssl

    import certifi

    return ssl.get_default_verify_paths().cafile or certifi.where()


def _note_use(_: object, record: ConnectionPoolEntry) -> None:
    record.info["used_at"] = time.monotonic()


def _ping_if_rested(connection: Any, record: ConnectionPoolEntry, _: object) -> None:
    """As `pool_pre_ping`, which would cost one tap a round trip for each of its transactions."""
    if time.monotonic() - record.info.get("used_at", math.inf) > _STILL_ALIVE_SECONDS:
        try:
            connection.execute("")
        except connection.Error as error:
            raise DisconnectionError from error


def _prepare_postgres(connection: Any, _: object) -> None:
    """Behind a pooler each transaction may meet another server, which has prepared nothing.

    A pooler shows itself by greeting us with a process number that is not the server's.
    """
    [server] = connection.execute("SELECT pg_backend_pid()").fetchone()
    if server != connection.info.backend_pid:
        connection.prepare_threshold = None
