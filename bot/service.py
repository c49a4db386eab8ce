"""The running bot: its wiring, its scheduler, and who leads when two share a ledger."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from telegram.error import InvalidToken, TelegramError

from bot import digest, polling, webhook
from bot.connection import connect
from bot.dispatch import Dispatcher
from bot.logs import FaultLog
from bot.outbox import Outbox
from bot.retries import flood_wait
from bot.scheduler import Scheduler
from bot.screens.guidance import MENU
from core.app import App
from core.digest import audience, delivery
from core.errors import OutcomeError
from core.settings import Settings
from core.store.leadership import Leadership

TICK_SECONDS = 3
SYNC_SECONDS = 600
_MENU_SECONDS = 86_400  # Sent again, in case Telegram refused it at the start.
_RECONNECT_SECONDS = 10
_GRACE_SECONDS = 10

log = logging.getLogger(__name__)


class Service:
    """`sync` does this machine's share of the work, which the bot itself knows nothing of."""

    def __init__(self, app: App, sync: Callable[[App], object]) -> None:
        self._app, self._sync = app, sync
        self._bot = connect(_token(app.settings), app.settings.telegram_api_url)
        self._outbox = Outbox(app, self._bot)
        self._dispatcher = Dispatcher(app, self._outbox)
        self._leadership = Leadership(app.ledger)
        self._leading, self._started = asyncio.Event(), asyncio.Event()
        self._contending, self._working = asyncio.Lock(), asyncio.Lock()
        self._was_leading: bool | None = None
        self._surviving = FaultLog().catching

    async def run(self) -> None:
        """Until it is cancelled. It raises rather than live on unable to hear."""
        try:
            async with self._online(), self._scheduled():
                await self._receive()
        except InvalidToken:
            raise OutcomeError(
                "OUTCOME_TELEGRAM_TOKEN: Telegram refused it. Run `outcome init` with the token"
                " that @BotFather shows."
            ) from None

    async def tick(self) -> None:
        """Send what is owed. The scheduler only knocks: the ledger and the wall clock decide."""
        await self._started.wait()
        async with self._working:
            if self._leading.is_set():
                with self._surviving():
                    await digest.send_if_owed(self._app, self._outbox, self._synchronise)
                with self._surviving():
                    await digest.report_decisions(self._app, self._outbox)

    @asynccontextmanager
    async def _online(self) -> AsyncIterator[None]:
        try:
            await self._greet_telegram()
            if code := await asyncio.to_thread(audience.pairing_code, self._app):
                link = f"https://t.me/{self._bot.username}?start={code}"
                log.warning("To become this bot’s user, open %s (it works once).", link)
            await asyncio.to_thread(delivery.retry_refused, self._app)  # Settings may be mended.
            yield
        finally:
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
    async def _scheduled(self) -> AsyncIterator[None]:
        scheduler = Scheduler()
        scheduler.every(TICK_SECONDS, self._contend)
        scheduler.every(TICK_SECONDS, self.tick)
        scheduler.every(SYNC_SECONDS, self._synchronise)
        scheduler.every(_MENU_SECONDS, self._publish_menu)
        await self._contend()
        scheduler.start()
        self._started.set()
        try:
            yield
        finally:
            scheduler.pause()
            with suppress(TimeoutError):  # A digest cut off in mid-air would be sent again.
                async with asyncio.timeout(_GRACE_SECONDS):
                    await self._working.acquire()
                    await self._contending.acquire()
            scheduler.stop()
            self._leadership.release()

    async def _receive(self) -> None:
        parts = (self._bot, self._dispatcher, self._leading, self._beat)
        if self._app.settings.webhook_url:
            await webhook.listen(*parts, self._app.settings)
        else:
            await polling.poll(*parts)

    async def _contend(self) -> None:
        leads = None  # Not known, while the ledger is away.
        async with self._contending:
            with self._surviving():
                leads = await asyncio.to_thread(self._leadership.hold)
        if leads is False:
            self._leading.clear()
            self._beat()
        elif leads:
            self._leading.set()
        if leads not in {None, self._was_leading}:
            self._was_leading = leads
            name = self._bot.username
            log.info(f"@{name} is listening." if leads else "Standing by: another bot leads.")

    async def _synchronise(self) -> None:
        with self._surviving():
            await asyncio.to_thread(self._sync, self._app)

    async def _publish_menu(self) -> None:
        with self._surviving():
            await self._bot.set_my_commands(list(MENU.items()))

    def _beat(self) -> None:
        with self._surviving():
            self._app.home.heartbeat.touch()


def _token(settings: Settings) -> str:
    if settings.telegram_token is None:
        raise OutcomeError(
            "OUTCOME_TELEGRAM_TOKEN is not set. Send /newbot to @BotFather in Telegram, then run"
            " `outcome init`. To look around first, run `outcome demo`."
        )
    return settings.telegram_token.get_secret_value()
