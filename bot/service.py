"""The running bot: its wiring, and the work that it does unasked."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.interval import IntervalTrigger
from telegram.error import InvalidToken, TelegramError

from bot.digest import DigestSender
from bot.dispatch import Dispatcher
from bot.logs import FaultLog
from bot.overview.guidance import MENU
from bot.routes import COMMANDS
from bot.transport import polling
from bot.transport.alarm import LONGEST_SLEEP, Alarm
from bot.transport.connection import connect
from bot.transport.outbox import Outbox
from bot.transport.retries import flood_wait
from bot.transport.standby import Lead
from core.app import App
from core.digest import audience, delivery
from core.errors import OutcomeError
from core.mail import schedule
from core.search import index
from core.settings import Settings
from core.store.schema import NewerSchemaError

TICK_SECONDS = 3
SYNC_SECONDS = 600
_MENU_SECONDS = 86_400  # Sent again, in case Telegram refused it at the start.
_RECONNECT_SECONDS = 10
_GRACE_SECONDS = 10

log = logging.getLogger(__name__)


class _FromNow(IntervalTrigger):  # type: ignore[misc]  # The library has no types.
    """It first fires at the start. After a long sleep, the plain one lists every missed run."""

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        interval: timedelta = self.interval
        return now + interval if previous_fire_time else now


class Service:
    """`sync` does this machine's share of the work, which the bot itself knows nothing of."""

    def __init__(self, app: App, sync: Callable[[App], object]) -> None:
        app = app.for_errands()
        self._app, self._sync = app, sync
        self._bot = connect(_token(app.settings), app.settings.telegram_api_url)
        self._faults, self._alarm = FaultLog(), Alarm(app)
        self._lead = Lead(app, self._faults)
        self._outbox = Outbox(app, self._bot, COMMANDS)
        self._dispatcher = Dispatcher(app, self._outbox)
        self._courier = DigestSender(app, self._outbox, self._alarm, self._synchronise)
        self._started, self._working = asyncio.Event(), asyncio.Lock()
        self._synced_at = -math.inf

    async def run(self) -> None:
        """Until it is cancelled. It raises rather than live on unable to hear."""
        try:
            async with self._online(), self._scheduled() as jobs:
                await _until_one_ends(self._receive(), self._faults.fatal(), _mind_the_clock(jobs))
        except InvalidToken:
            raise OutcomeError(
                "OUTCOME_TELEGRAM_TOKEN: Telegram refused it. Run `outcome init` with the token"
                " that @BotFather shows."
            ) from None

    async def tick(self) -> None:
        """Send what is owed. The scheduler only knocks: the ledger and the wall clock decide."""
        await self._started.wait()
        async with self._working:
            await self._lead.contend()
            if not self._lead.is_ours.is_set():
                return
            self._alarm.reset()
            for errand in self._courier.errands:
                with self._faults.catching(then=self._alarm.stir):
                    await errand()

    @asynccontextmanager
    async def _online(self) -> AsyncIterator[None]:
        try:
            await self._greet_telegram()
            log.info("Connected to Telegram as @%s.", self._bot.username)
            await asyncio.to_thread(audience.introduce_bot, self._app, self._bot.username)
            if code := await asyncio.to_thread(audience.pairing_code, self._app):
                link = audience.link(self._bot.username, code)
                log.warning("To become this bot’s user, open %s (it works once).", link)
            await asyncio.to_thread(delivery.retry_refused, self._app)  # Settings may be mended.
            yield
        finally:
            await self._outbox.close()
            await self._bot.shutdown()

    async def _greet_telegram(self) -> None:
        """A laptop may start the bot before it has a network."""
        while True:
            try:
                await self._bot.initialize()
            except InvalidToken:
                raise
            except TelegramError as error:
                log.warning("Telegram is out of reach (%s). Waiting for it.", error)
                await asyncio.sleep(flood_wait(error) or _RECONNECT_SECONDS)
            else:
                return

    @asynccontextmanager
    async def _scheduled(self) -> AsyncIterator[AsyncIOScheduler]:
        scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        for job, seconds in (
            (self._lead.maintain, TICK_SECONDS),
            (self._tick_if_due, TICK_SECONDS),
            (self._synchronise_if_due, SYNC_SECONDS),
            (self._publish_menu, _MENU_SECONDS),
        ):
            scheduler.add_job(job, _FromNow(seconds=seconds, timezone=UTC))
        await self._lead.contend()
        scheduler.start()
        self._started.set()
        try:
            yield scheduler
        finally:
            scheduler.pause()
            with suppress(TimeoutError):  # A digest cut off in mid-air would be sent again.
                async with asyncio.timeout(_GRACE_SECONDS):
                    await self._working.acquire()
            await self._lead.release()
            scheduler.shutdown(wait=False)

    async def _receive(self) -> None:
        if self._app.settings.webhook_url:
            from bot.transport import webhook  # Its server is slow to import, and seldom wanted.

            await webhook.listen(self._bot, self._handle, self._lead, self._app.settings)
        else:
            await polling.poll(self._bot, self._handle, self._lead)

    async def _handle(self, update: dict[str, Any]) -> None:
        try:
            await self._dispatcher.handle(update)
        except NewerSchemaError as outdated:  # The update stays unconfirmed, for the new release.
            self._faults.end_with(outdated)
            raise
        self._alarm.stir()

    async def _tick_if_due(self) -> None:
        if self._alarm.is_ringing:
            await self.tick()

    async def _synchronise_if_due(self) -> None:
        """Turns in the spool and an unread mailbox are worth waking a database for."""
        home = self._app.home
        is_stale = time.monotonic() - self._synced_at > LONGEST_SLEEP.total_seconds()
        has_work = any(home.spool.glob("[!.]*")) or schedule.is_due(home)
        if self._app.ledger.file or is_stale or has_work:
            await self._synchronise()
            with self._faults.catching():
                await asyncio.to_thread(index.catch_up, self._app)  # So that no search has to.

    async def _synchronise(self) -> None:
        with self._faults.catching():
            await asyncio.to_thread(self._sync, self._app)
            self._synced_at = time.monotonic()
            self._alarm.ring_by(self._app.now())

    async def _publish_menu(self) -> None:
        with self._faults.catching():
            await self._bot.set_my_commands(list(MENU.items()))


async def _until_one_ends(*work: Coroutine[None, None, None]) -> None:
    tasks = [asyncio.create_task(one) for one in work]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def _mind_the_clock(scheduler: AsyncIOScheduler) -> None:
    """With the clock set back, no digest would go out until the old time came round again."""
    while True:
        await asyncio.sleep(1)
        now = datetime.now(UTC)
        for job in scheduler.get_jobs():
            if job.next_run_time > now + job.trigger.interval:
                job.modify(next_run_time=now)


def _token(settings: Settings) -> str:
    if settings.telegram_token is None:
        raise OutcomeError(
            "OUTCOME_TELEGRAM_TOKEN is not set. Send /newbot to @BotFather in Telegram, then run"
            " `outcome init`. To look around first, run `outcome demo`."
        )
    return settings.telegram_token.get_secret_value()
