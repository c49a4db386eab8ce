"""From an update to its reply in the chat, whatever goes wrong on the way."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from typing import Any

from telegram import CallbackQuery, Update
from telegram.error import TelegramError

from bot import incoming, routing
from bot.dialogue import Reply
from bot.incoming import Incoming
from bot.overview import guidance
from bot.screens import refusals
from bot.screens.screen import length
from bot.transport.outbox import MAX_TOAST, Outbox, Sender
from core.app import App
from core.errors import LedgerUnavailableError, OutcomeError

UPDATE_KINDS = (Update.MESSAGE, Update.CALLBACK_QUERY)  # Editing a command does not run it again.
PATIENCE_SECONDS = 3600  # Other updates wait behind the one that waits for the ledger.
_LEDGER_RETRY_SECONDS = 1

Handle = Callable[[dict[str, Any]], Coroutine[None, None, None]]

log = logging.getLogger(__name__)


class Dispatcher:
    """Handles one update at a time. When `handle` returns, Telegram may forget the update."""

    def __init__(self, app: App, outbox: Outbox) -> None:
        self._app, self._outbox = app, outbox
        self._one_at_a_time = asyncio.Lock()

    async def handle(self, data: dict[str, Any]) -> None:
        bot = self._outbox.bot
        try:
            said = incoming.read(Update.de_json(data, bot), bot.bot)
        except Exception as error:  # noqa: BLE001 - One unreadable update must not block the rest.
            log.warning("An update could not be read: %s", type(error).__name__)
            return
        if said:
            async with self._one_at_a_time:
                await _Exchange(self._app, self._outbox, said).run()


class _Exchange:
    """One message or tap, and all that the bot says to it."""

    def __init__(self, app: App, outbox: Outbox, said: Incoming) -> None:
        self._app, self._outbox, self._said = app, outbox, said
        self._unanswered: CallbackQuery | None = said.tap  # A tap takes only one answer.

    async def run(self) -> None:
        try:
            await self._show(await self._reply())
        except OutcomeError as refusal:
            await self._tell(str(refusal))
        except TelegramError as error:
            log.warning("Telegram did not take a reply: %s", error)
        except Exception:
            log.exception("An update failed.")
            await self._tell(guidance.FAILED)

    async def _reply(self) -> Reply:
        """Waits out an outage of the ledger. Meanwhile the update stays unconfirmed."""
        said = self._said
        if said.tap and self._outbox.was_just_edited(said.chat, said.message_id):
            return Reply(guidance.DOUBLE_TAP)
        await self._outbox.caught_up()
        # Anyone can write to the bot, but only those in our chats have a button to tap.
        is_known = bool(said.tap) or said.user_id in self._app.settings.allowed_users
        may_tell = is_known and (said.is_addressed or bool(said.command))
        deadline, is_told = time.monotonic() + PATIENCE_SECONDS, False
        while True:
            try:
                return await asyncio.to_thread(routing.respond, self._app, said)
            except LedgerUnavailableError as outage:
                if time.monotonic() > deadline:
                    log.error("%s An update was given up.", outage)
                    if may_tell:
                        raise OutcomeError(guidance.GAVE_UP) from outage
                    return Reply()
                if may_tell and not is_told:
                    log.warning("%s Waiting for it.", outage)
                    await self._tell(guidance.LEDGER_AWAY)
                    is_told = True
            await asyncio.sleep(_LEDGER_RETRY_SECONDS)

    async def _show(self, reply: Reply) -> None:
        tap, self._unanswered = self._unanswered, None
        answering = [self._outbox.answer(tap, reply.toast)] if tap else []
        await asyncio.gather(self._draw(reply), *answering)

    async def _draw(self, reply: Reply) -> None:
        said = self._said
        if reply.edit:
            await self._outbox.edit(said.chat, said.message_id, reply.edit)
        for screen in reply.send:
            await self._outbox.send(said.chat, screen, to=Sender(said.user_id, said.user_name))
        for message_id, screen in reply.redraw:
            await self._outbox.redraw(said.chat, message_id, screen)
        if reply.attach:
            self._outbox.attach(said.chat, reply.attach, is_picture=reply.is_picture)

    async def _tell(self, problem: str) -> None:
        tap, self._unanswered = self._unanswered, None
        if tap:
            await self._outbox.answer(tap, problem, alert=True)
        if not tap or length(problem) > MAX_TOAST:
            await self._outbox.apologise(self._said.chat, refusals.refusal(problem))
