"""When the bot next needs its ledger. A serverless Postgres sleeps only while it is left alone."""

import time
from datetime import datetime, timedelta

from core.app import App

LONGEST_SLEEP = timedelta(hours=6)  # What other machines write is seen at the latest by then.
_LONGEST_DOZE = timedelta(minutes=30)


class Alarm:
    def __init__(self, app: App) -> None:
        self._app = app
        self._due = self._stirred_at = app.now()
        self._reset_at = time.monotonic()

    @property
    def is_ringing(self) -> bool:
        """Looking into a file costs nothing, so with SQLite it always rings."""
        slept = timedelta(seconds=time.monotonic() - self._reset_at)  # The clock may be set back.
        return bool(self._app.ledger.file) or self._app.now() >= self._due or slept > LONGEST_SLEEP

    def reset(self) -> None:
        """Call it before looking, so that whatever happens during the look rings again."""
        self._due, self._reset_at = self._app.now() + LONGEST_SLEEP, time.monotonic()

    def ring_by(self, moment: datetime) -> None:
        self._due = min(self._due, moment)

    def stir(self) -> None:
        """Someone did something, or something failed, and either may have left work."""
        self._stirred_at = self._app.now()
        self.ring_by(self._stirred_at)

    def doze(self) -> None:
        """Another machine is awaited. Look soon at first, and less often the longer it takes."""
        now = self._app.now()
        self.ring_by(now + min((now - self._stirred_at) / 10, _LONGEST_DOZE))
