"""Whether this bot works or stands by, at no cost to a ledger that has only one."""

import asyncio
import logging
import math
import time

from bot.logs import FaultLog
from core import heartbeat
from core.app import App
from core.store.leadership import Leadership

LINGER_SECONDS = 60  # Less than the silence after which Postgres would take the lock away.
_RIVALRY_SECONDS = 3600

log = logging.getLogger(__name__)


class Lead:
    """Holding the lock keeps a serverless database awake, so an idle bot that is alone lets go.

    It listens on. Should another bot start, Telegram tells both of the clash and they contend.
    """

    def __init__(self, app: App, faults: FaultLog) -> None:
        self.is_ours = asyncio.Event()
        self._app, self._faults = app, faults
        self._leadership = Leadership(app.ledger)
        self._turn = asyncio.Lock()
        self._was_ours: bool | None = None
        self._held_since: float | None = None
        self._rival_seen = -math.inf

    async def contend(self) -> None:
        """Take the lead or confirm it. While the ledger is away, things stay as they are."""
        async with self._turn:
            with self._faults.catching():
                self._settle(await asyncio.to_thread(self._leadership.hold))

    async def maintain(self) -> None:
        has_rival = time.monotonic() - self._rival_seen < _RIVALRY_SECONDS
        if has_rival or not self.is_ours.is_set():
            await self.contend()
        elif self._held_since is None:
            await asyncio.to_thread(self._app.ledger.rest)
        elif time.monotonic() - self._held_since > LINGER_SECONDS:
            await self.release()

    async def release(self) -> None:
        async with self._turn:
            self._held_since = None
            await asyncio.to_thread(self._leadership.release)

    def note_rival(self) -> None:
        self._rival_seen = time.monotonic()

    def beat(self, fault: str | None = None) -> None:
        """Show `outcome health` that this bot is alive, and what keeps it from hearing."""
        with self._faults.catching():
            heartbeat.beat(self._app.home, fault)

    def _settle(self, is_ours: bool) -> None:
        self._held_since = time.monotonic() if is_ours else None
        if is_ours:
            self.is_ours.set()
        else:
            self.is_ours.clear()
            self.note_rival()
            self.beat()
        if is_ours != self._was_ours:
            self._was_ours = is_ours
            log.info("The bot is listening." if is_ours else "Standing by: another bot leads.")
