"""Transactions on the ledger, the same on SQLite and Postgres."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError

from core.errors import LedgerUnavailableError, OutcomeError
from core.store import exposure, schema
from core.store.engines import (
    LOCK_WAIT_SECONDS,
    WRITER_MARK,
    create_engine,
    is_corruption,
    is_temporary,
    postgres_url,
    upsert,
)

WRITE_LOCK = 0x6F7574636F6D6501  # Postgres advisory locks: "outcome", then a number.
BOT_LOCK = WRITE_LOCK + 1

# Nothing here outlives the transaction, as behind a pooler nothing may. The first limit is for a
# laptop that is suspended in mid-transaction, which must not keep the lock.
_TAKE_TURN = (
    f"BEGIN; SET LOCAL idle_in_transaction_session_timeout = '{LOCK_WAIT_SECONDS}s';"
    f" SET LOCAL lock_timeout = '{2 * LOCK_WAIT_SECONDS}s';"
    f" SET LOCAL outcome.{WRITER_MARK} = 'yes';"
    f" SELECT pg_advisory_xact_lock({WRITE_LOCK})"
)


class LedgerDamagedError(OutcomeError):
    """The file is corrupt. Only a restore helps."""


def database_url(configured: str | None, default: Path) -> sa.URL:
    if not configured:
        return sa.URL.create("sqlite", database=str(default))
    with suppress(ArgumentError, ValueError):  # Their messages may quote the password.
        if configured.startswith("postgres"):
            return postgres_url(configured)
        url = sa.make_url(configured)
        file = Path(url.database or "").expanduser()
        if url.get_backend_name() == "sqlite" and file.is_absolute():
            return database_url(None, file)
    raise OutcomeError(
        "OUTCOME_DATABASE_URL: give postgres://user:password@host/database"
        " or sqlite:////absolute/path."
    )


class Ledger:
    """Writers take turns, so a use case can read, decide and write without racing another."""

    def __init__(self, url: sa.URL, *, read_only: bool = False) -> None:
        try:
            self.engine = create_engine(url, read_only=read_only)
        except ArgumentError:  # Its message may quote part of the URL.
            raise OutcomeError("OUTCOME_DATABASE_URL: a host or port is wrong.") from None
        self.file = Path(url.database or "") if url.drivername == "sqlite" else None
        self.is_read_only = read_only

    @classmethod
    def open(cls, url: sa.URL, *, read_only: bool = False) -> "Ledger":
        ledger = cls(url, read_only=read_only)
        with ExitStack() as on_failure:
            on_failure.callback(ledger.close)
            ledger._migrate()
            on_failure.pop_all()
        return ledger

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """On Postgres each statement stands alone. To stream rows, take a `snapshot`."""
        with self.reaching(), self.engine.connect() as db:
            if self.file:
                db.exec_driver_sql("BEGIN")
            yield db

    @contextmanager
    def snapshot(self) -> Iterator[sa.Connection]:
        """A read whose statements all see one moment, as every read on SQLite does."""
        with self.read() as db:
            if not self.file:
                db.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ")
            yield db

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """Commits if the block ends normally. Refused once a later release has migrated."""
        with self.turn() as db:
            schema.check_unchanged(db)
            yield db

    @contextmanager
    def turn(self) -> Iterator[sa.Connection]:
        """A write that asks nothing of the schema."""
        if self.is_read_only:
            raise LedgerUnavailableError("The ledger is read-only here, as in an agent's sandbox.")
        with self.reaching(), self.engine.begin() as db:
            db.exec_driver_sql("BEGIN IMMEDIATE" if self.file else _TAKE_TURN)
            yield db

    def put(self, table: sa.Table, row: Mapping[str, object]) -> None:
        """Write one row that depends on no other, and so need not take its turn."""
        with self.reaching(), self.engine.connect() as db:
            upsert(db, table, row)

    def wipe(self, tables: Collection[str]) -> bool:
        """Rewrite the files, which keep an old row's bytes until its room is needed.

        False if a long read has held some of them, so that it must be done again.
        """
        with self.reaching(), self.engine.connect() as db:
            if not self.file:
                db.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {', '.join(tables)}")
                return True
            db.exec_driver_sql("VACUUM")
            return not db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy

    @contextmanager
    def reaching(self) -> Iterator[None]:
        """Tell an outage, which is worth waiting for, from a fault in a statement."""
        try:
            yield
        except DBAPIError as error:
            if is_corruption(error):
                complaint = self._complaint("is damaged", error)
                raise LedgerDamagedError(f"{complaint}. Run: outcome doctor") from error
            if not is_temporary(error):
                raise
            raise LedgerUnavailableError(self._complaint("is unavailable", error)) from error

    def rest(self) -> None:
        """Disconnect until the next use, unless something is using the ledger now."""
        pool = self.engine.pool
        if isinstance(pool, sa.QueuePool) and pool.checkedin() and not pool.checkedout():
            self.engine.dispose()

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        try:
            with self.read() as db:
                is_ready = schema.version(db) == schema.HEAD
                is_ready = is_ready and not exposure.open_tables(db, only_ours=True)
            if not is_ready:
                with self.turn() as db:
                    schema.upgrade(db, self.file)
                    exposure.close_tables(db)
        except DBAPIError as error:
            raise OutcomeError(self._complaint("cannot be used", error)) from error

    def _complaint(self, state: str, error: DBAPIError) -> str:
        cause = str(error.orig).partition("\n")[0]
        return f"The ledger ({self.file or 'OUTCOME_DATABASE_URL'}) {state}: {cause}"
