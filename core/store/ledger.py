"""Transactions on the ledger, the same on SQLite and Postgres."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError

from core.errors import LedgerUnavailableError, OutcomeError
from core.store import schema
from core.store.engines import create_engine, is_corruption, is_temporary, upsert

WRITE_LOCK = 0x6F7574636F6D6501  # Postgres advisory locks: "outcome", then a number.
BOT_LOCK = WRITE_LOCK + 1


class LedgerDamagedError(OutcomeError):
    """The file is corrupt. Only a restore helps."""


def database_url(configured: str | None, default: Path) -> sa.URL:
    if not configured:
        return sa.URL.create("sqlite", database=str(default))
    try:
        url = sa.make_url(configured)
    except (ArgumentError, ValueError):
        url = sa.URL.create("invalid")
    if url.get_backend_name() in {"postgres", "postgresql"}:
        if "@" in (url.host or ""):
            raise OutcomeError("OUTCOME_DATABASE_URL: write an @ in the password as %40.")
        return url.set(drivername="postgresql+psycopg")
    file = Path(url.database or "").expanduser()
    if url.get_backend_name() == "sqlite" and file.is_absolute():
        return database_url(None, file)
    raise OutcomeError(
        "OUTCOME_DATABASE_URL: give postgres://user:password@host/database"
        " or sqlite:////absolute/path."
    )


class Ledger:
    """Writers take turns, so a use case can read, decide and write without racing another."""

    def __init__(self, url: sa.URL) -> None:
        try:
            self.engine = create_engine(url)
        except ArgumentError:  # Its message may quote part of the URL.
            raise OutcomeError("OUTCOME_DATABASE_URL: a host or port after ? is wrong.") from None
        self.file = Path(url.database or "") if url.drivername == "sqlite" else None

    @classmethod
    def open(cls, url: sa.URL) -> "Ledger":
        ledger = cls(url)
        with ExitStack() as on_failure:
            on_failure.callback(ledger.close)
            ledger._migrate()
            on_failure.pop_all()
        return ledger

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self.reaching(), self.engine.connect() as db:
            if self.file:
                db.exec_driver_sql("BEGIN")
            yield db

    @contextmanager
    def snapshot(self) -> Iterator[sa.Connection]:
        """A read whose statements all see one moment, as every read on SQLite does."""
        with self.read() as db:
            if not self.file:
                db.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield db

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """Commits if the block ends normally."""
        lock = "BEGIN IMMEDIATE" if self.file else f"SELECT pg_advisory_xact_lock({WRITE_LOCK})"
        with self.reaching(), self.engine.begin() as db:
            db.exec_driver_sql(lock)
            yield db

    def put(self, table: sa.Table, row: Mapping[str, object]) -> None:
        """Write one whole row over any that has its key."""
        with self.write() as db:
            db.execute(upsert(table, db.dialect.name), row)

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

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        try:
            with self.read() as db:
                up_to_date = schema.version(db) == schema.HEAD
            if not up_to_date:
                with self.write() as db:
                    schema.upgrade(db, self.file)
        except DBAPIError as error:
            raise OutcomeError(self._complaint("cannot be used", error)) from error

    def _complaint(self, state: str, error: DBAPIError) -> str:
        cause = str(error.orig).partition("\n")[0]
        return f"The ledger ({self.file or 'OUTCOME_DATABASE_URL'}) {state}: {cause}"
