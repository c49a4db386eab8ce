"""Of several bots on one ledger, one works and the others stand by."""

from contextlib import ExitStack, suppress

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from core.errors import LedgerUnavailableError
from core.files import locked
from core.store.ledger import BOT_LOCK, Ledger

SILENCE_SECONDS = 90  # Postgres drops a leader that stays silent this long, as in suspend.


class Leadership:
    """A lock that the kernel or the database frees when its holder dies, so no lease can linger."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._resources = ExitStack()
        self._session: sa.Connection | None = None
        self._held = False

    def hold(self) -> bool:
        """Take the lead if it is free, or confirm that it is still ours."""
        try:
            with self._ledger.reaching():
                if self._session:
                    self._session.exec_driver_sql("SELECT 1")
                self._held = self._held or self._acquire()
        except LedgerUnavailableError:
            self._held = False
            raise
        finally:
            if not self._held:
                self.release()
        return self._held

    def release(self) -> None:
        with suppress(DBAPIError):
            self._resources.close()
        self._session, self._held = None, False

    def _acquire(self) -> bool:
        if file := self._ledger.file:
            lock = locked(file.with_name(f"{file.name}.bot-lock"), wait=False)
            return self._resources.enter_context(lock)
        # The lock lasts as long as a transaction, for which even a pooler keeps to one server.
        self._session = self._resources.enter_context(self._ledger.engine.connect())
        self._session.exec_driver_sql(
            f"BEGIN; SET LOCAL idle_in_transaction_session_timeout = '{SILENCE_SECONDS}s'"
        )
        taken = self._session.exec_driver_sql(f"SELECT pg_try_advisory_xact_lock({BOT_LOCK})")
        return bool(taken.scalar())
