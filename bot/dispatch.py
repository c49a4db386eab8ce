"""From an update to its reply in the chat, whatever goes wrong on the way."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any

from telegram import CallbackQuery, Update
from telegram.error import TelegramError

from bot import incoming, refusals, routing
from bot.dialogue import Attachment, Reply, Request
from bot.screens.screen import length
from bot.transport.outbox import MAX_TOAST, Outbox
from core.app import App
from core.errors import LedgerUnavailableError, OutcomeError
from core.store.schema import NewerSchemaError

PATIENCE_SECONDS = 3600  # Other updates wait behind the one that waits for the ledger.
_LEDGER_RETRY_SECONDS = 1

Respond = Callable[[Request], Reply]

log = logging.getLogger(__name__)


class Dispatcher:
    """Handles one update at a time. When `handle` returns, Telegram may forget the update."""

    def __init__(self, app: App, outbox: Outbox) -> None:
        self._app, self._outbox = app, outbox
        self._one_at_a_time = asyncio.Lock()
        self._respond = partial(routing.respond, started_at=int(time.time()))

    async def handle(self, data: dict[str, Any]) -> None:
        bot = self._outbox.bot
        try:
            update = Update.de_json(data, bot)
            request = incoming.read(self._app, update, bot.bot)
        except Exception as error:  # noqa: BLE001 - One unreadable update must not block the rest.
            log.warning("An update could not be read: %s", type(error).__name__)
            return
        if request:
            async with self._one_at_a_time:
                await _Exchange(self._outbox, request, update.callback_query).run(self._respond)


class _Exchange:
    """One message or tap, and all that the bot says to it."""

    def __init__(self, outbox: Outbox, request: Request, tap: CallbackQuery | None) -> None:
        self._outbox, self._request = outbox, request
        self._unanswered = tap  # A tap takes only one answer.

    async def run(self, respond: Respond) -> None:
        await self._telling_of_failure(self._answer(respond))

    async def _telling_of_failure(self, work: Awaitable[None]) -> None:
        try:
            await work
        except NewerSchemaError:
            self._unanswered = None  # The new release answers it.
            if self._request.is_addressed:
                await self._tell(refusals.OUTDATED)
            raise
        except OutcomeError as refusal:
            await self._tell(str(refusal))
        except TelegramError as error:
            log.warning("Telegram did not take a reply: %s", error)
        except Exception:
            log.exception("An update failed.")
            await self._tell(refusals.FAILED)

    async def _answer(self, respond: Respond) -> None:
        reply = await self._reply(respond)
        tap, self._unanswered = self._unanswered, None
        answering = [self._outbox.answer(tap, reply.toast)] if tap else []
        await asyncio.gather(self._draw(reply), *answering)

    async def _reply(self, respond: Respond) -> Reply:
        """Waits out an outage of the ledger. Meanwhile the update stays unconfirmed."""
        request, is_tap = self._request, self._request.tap is not None
        if is_tap and self._outbox.was_just_edited(request.chat, request.message_id):
            return Reply(refusals.DOUBLE_TAP)
        await self._outbox.caught_up()
        # Anyone can write to the bot, but only those in our chats have a button to tap.
        is_known = is_tap or request.user_id in request.app.settings.allowed_users
        may_tell = is_known and (request.is_addressed or bool(request.command))
        deadline, is_told = time.monotonic() + PATIENCE_SECONDS, False
        while True:
            try:
                return await asyncio.to_thread(respond, request)
            except NewerSchemaError:  # No wait will mend it.
                raise
            except LedgerUnavailableError as outage:
                if time.monotonic() > deadline:
                    log.error("%s An update was given up.", outage)
                    if may_tell or not request.in_group:
                        raise OutcomeError(refusals.GAVE_UP) from outage
                    return Reply()
                if may_tell and not is_told:
                    log.warning("%s Waiting for it.", outage)
                    await self._tell(refusals.LEDGER_AWAY)
                    is_told = True
            await asyncio.sleep(_LEDGER_RETRY_SECONDS)

    async def _draw(self, reply: Reply) -> None:
        outbox, chat = self._outbox, self._request.chat
        request = replace(self._request, key=reply.input_key)
        if reply.edit:
            await outbox.edit(chat, reply.edit_id or request.message_id, reply.edit, to=request)
        for screen in reply.send:
            await outbox.send(chat, screen, to=request)
        for message_id, screen in reply.redraw:
            await outbox.redraw(chat, message_id, screen)
        if reply.attach:
            outbox.start(self._telling_of_failure(self._upload(reply.attach, reply.is_picture)))

    async def _upload(self, make: Callable[[], Attachment], is_picture: bool) -> None:
        try:
            await self._outbox.upload(self._request.chat, make, is_picture=is_picture)
        except TelegramError as error:  # A file that was announced must not just fail to come.
            log.warning("Telegram did not take a file: %s", error)
            await self._tell(refusals.FAILED)

    async def _tell(self, problem: str) -> None:
        tap, self._unanswered = self._unanswered, None
        if tap:
            await self._outbox.answer(tap, problem, alert=True)
        if not tap or length(problem) > MAX_TOAST:
            request = self._request
            to = request if request.command else None  # An answer that waits keeps its question.
            try:
                await self._outbox.send(request.chat, refusals.refusal(problem), to=to)
            except TelegramError as error:
                log.warning("Telegram did not take a message: %s", error)
