"""From an update to its handler, behind one guard, and from the handler's reply to the chat."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from telegram import CallbackQuery, Update
from telegram.error import TelegramError
from telegram.ext import (
    Application,
    ApplicationHandlerStop,
    CallbackQueryHandler,
    CommandHandler,
    ContextTypes,
    MessageHandler,
    TypeHandler,
    filters,
)

from bot import buttons
from bot.dialogue import Reply, Request
from bot.handlers import overview, review
from bot.handlers.routes import COMMANDS, TAPS
from bot.outbox import Outbox
from bot.screens import guidance
from bot.screens.screen import label
from core.app import App
from core.digest import audience
from core.errors import LedgerUnavailableError, OutcomeError
from core.text import clean

UPDATE_KINDS = (Update.MESSAGE, Update.CALLBACK_QUERY)
PATIENCE_SECONDS = 3600  # Other updates wait behind the one that waits for the ledger.
_LEDGER_RETRY_SECONDS = 1

T = TypeVar("T")
Telegram = Application[Any, Any, Any, Any, Any, Any]

log = logging.getLogger(__name__)


class Dispatcher:
    """Handles one update at a time. When `handle` returns, Telegram may forget the update."""

    def __init__(self, app: App, telegram: Telegram, outbox: Outbox) -> None:
        self._app, self._telegram, self._outbox = app, telegram, outbox
        self._told_to_wait: Update | None = None  # Its one answer is used up.
        new = filters.UpdateType.MESSAGE  # Editing a command does not run it again.
        unknown = new & filters.COMMAND & filters.ChatType.PRIVATE
        telegram.add_handler(TypeHandler(Update, self._guard), group=-1)
        telegram.add_handlers(
            [
                CallbackQueryHandler(self._tap),
                *(CommandHandler(n, partial(self._run, h), new) for n, h in COMMANDS.items()),
                MessageHandler(unknown, partial(self._run, overview.unknown_command)),
                MessageHandler(
                    new & filters.TEXT & ~filters.COMMAND, partial(self._run, review.take_text)
                ),
            ]
        )
        telegram.add_error_handler(self._failed)

    async def handle(self, data: dict[str, Any]) -> None:
        try:
            update = Update.de_json(data, self._telegram.bot)
        except Exception as error:  # noqa: BLE001 - One unreadable update must not block the rest.
            log.warning("An update could not be read: %s", type(error).__name__)
        else:
            await self._telegram.process_update(update)

    async def _guard(self, update: Update, _: object) -> None:
        """It fails closed: the library would go on to the handlers after an error here."""
        try:
            if await self._admit(update):
                return
        except OutcomeError as outage:
            if update.callback_query:
                await self._tell(update, str(outage))
        except Exception:
            log.exception("An update was dropped at the guard.")
        raise ApplicationHandlerStop

    async def _admit(self, update: Update) -> bool:
        user, chat = update.effective_user, update.effective_chat
        if user is None or chat is None:
            return False
        words = (update.message.text or "").split() if update.message else []
        is_start = bool(words) and words[0].partition("@")[0].lower() == "/start"
        code = words[1] if is_start and words[1:] else None
        admit = partial(audience.admit, self._app, user.id, code)
        # Anyone can write to the bot, but only those in our chats have a button to tap.
        if await self._patiently(update, admit, tell=bool(update.callback_query)):
            return True
        if update.callback_query:
            await self._outbox.answer(update.callback_query, guidance.PRIVATE)
        elif is_start and chat.type == chat.PRIVATE:
            await self._outbox.send(chat.id, guidance.stranger(user.id))
        return False

    async def _tap(self, update: Update, context: object) -> None:
        query, request = update.callback_query, self._request(update)
        assert query
        button = buttons.decode(query.data or "")
        if button is None:
            await self._outbox.answer(query, guidance.UNKNOWN_BUTTON)
        elif self._outbox.was_just_edited(request.chat_id, request.message_id):
            await self._outbox.answer(query, guidance.DOUBLE_TAP)
        else:
            await self._run(lambda request: TAPS[type(button)](request, button), update, context)

    async def _run(self, handler: Callable[[Request], Reply], update: Update, _: object) -> None:
        request = self._request(update)
        try:
            reply = await self._patiently(update, partial(handler, request))
        except OutcomeError as refusal:
            await self._tell(update, str(refusal))
            return
        query = self._unanswered(update)
        answering = [self._outbox.answer(query, reply.toast)] if query else []
        await asyncio.gather(*answering, self._show(request, reply))

    async def _show(self, request: Request, reply: Reply) -> None:
        if reply.edit:
            await self._outbox.edit(request.chat_id, request.message_id, reply.edit)
        for message in reply.send:
            await self._outbox.send(request.chat_id, message)
        if reply.attach:
            self._outbox.attach(request.chat_id, reply.attach)

    async def _patiently(self, update: Update, work: Callable[[], T], *, tell: bool = True) -> T:
        """Wait out an outage of the ledger. Meanwhile the update stays unconfirmed."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return await asyncio.to_thread(work)
            except LedgerUnavailableError as outage:
                if time.monotonic() > deadline:
                    log.error("%s An update was given up.", outage)
                    raise OutcomeError(guidance.GAVE_UP) from outage
                if tell and self._told_to_wait is not update:
                    log.warning("%s Waiting for it.", outage)
                    await self._tell(update, guidance.LEDGER_AWAY)
                    self._told_to_wait = update
                await asyncio.sleep(_LEDGER_RETRY_SECONDS)

    async def _failed(self, update: object, context: ContextTypes.DEFAULT_TYPE) -> None:
        if isinstance(context.error, TelegramError):
            log.warning("Telegram did not take a reply: %s", context.error)
            return
        log.error("An update failed.", exc_info=context.error)
        if isinstance(update, Update):
            await self._tell(update, guidance.FAILED)

    async def _tell(self, update: Update, problem: str) -> None:
        if query := self._unanswered(update):
            await self._outbox.answer(query, problem, alert=True)
        elif update.effective_chat:
            await self._outbox.apologise(update.effective_chat.id, problem)

    def _unanswered(self, update: Update) -> CallbackQuery | None:
        return None if self._told_to_wait is update else update.callback_query

    def _request(self, update: Update) -> Request:
        user, message = update.effective_user, update.message
        about = message or (update.callback_query and update.callback_query.message)
        assert user and about  # noqa: PT018 - The guard has let nothing else through.
        name = f"telegram:{user.id} ({label(user.full_name, 40)})"
        request = Request(self._app, name, about.chat.id, about.message_id)
        if message is None:
            return request
        text, quoted = clean(message.text or "").strip(), message.reply_to_message
        is_ours = quoted and quoted.from_user and quoted.from_user.id == self._telegram.bot.id
        return replace(
            request,
            sent_at=int(message.date.timestamp()),
            text="".join(text.split(maxsplit=1)[1:]) if filters.COMMAND.filter(message) else text,
            quoted=(quoted.text or "") if quoted and is_ours else "",
        )
