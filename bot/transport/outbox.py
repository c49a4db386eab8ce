"""Putting screens into the chat, and keeping the ledger's record of them."""

import asyncio
import logging
import time
from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress

from telegram import (
    CallbackQuery,
    CopyTextButton,
    ForceReply,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
)
from telegram.constants import ChatAction
from telegram.error import BadRequest, TelegramError
from telegram.ext import ExtBot

from bot.dialogue import Attachment, Request
from bot.screens import groups
from bot.screens.screen import MAX_COPY, Copy, Key, Screen, cut, label
from core.app import App
from core.digest import chat_log
from core.digest.audience import Chat
from core.errors import OutcomeError

MAX_TOAST = 200
_UPLOAD_SECONDS = 120
_TOAST_WAIT_SECONDS = 0.5
_ACTION_SECONDS = 4  # Telegram shows one for five.

log = logging.getLogger(__name__)


class Outbox:
    def __init__(self, app: App, bot: ExtBot[bool], commands: Collection[str]) -> None:
        self._app, self.bot, self._commands = app, bot, commands
        self._last_edits: dict[int, tuple[int, float]] = {}  # By chat: the message, and when.
        self._background: set[asyncio.Task[None]] = set()
        self._one_upload, self._recording = asyncio.Lock(), asyncio.Lock()

    async def send(
        self,
        chat: Chat,
        what: Screen,
        *,
        to: Request | None = None,
        silent: bool = True,
        once: bool = False,
    ) -> None:
        """`to` is what it answers. Only the digest rings: the rest answers who is there."""
        if to and what.reply_hint and chat.is_group:
            what = groups.asking(what, to.user_id, to.user_name)
        prompt = ForceReply(chat.is_group or None, input_field_placeholder=what.reply_hint)
        sent = await self.bot.send_message(
            chat.id,
            self._html(chat, what),
            message_thread_id=chat.topic,
            reply_markup=_keyboard(what) or (prompt if what.reply_hint else None),
            disable_notification=silent,
            rate_limit_args=once,
        )
        await self._record(chat, sent.message_id, what, to)

    async def edit(
        self, chat: Chat, message_id: int, what: Screen, *, to: Request | None = None
    ) -> None:
        """If the message is gone, or is a picture, the screen is sent as a new one."""
        if not await self.redraw(chat, message_id, what, to=to):
            await self.send(chat, what, to=to)

    async def redraw(
        self, chat: Chat, message_id: int, what: Screen, *, to: Request | None = None
    ) -> bool:
        """Whether the message now shows the screen."""
        try:
            await self.bot.edit_message_text(
                self._html(chat, what), chat.id, message_id, reply_markup=_keyboard(what)
            )
        except BadRequest as error:
            if "not modified" not in error.message.lower():
                return False
        else:
            if to:
                self._last_edits[chat.id] = message_id, time.monotonic()
        await self._record(chat, message_id, what, to)
        return True

    def was_just_edited(self, chat: Chat, message_id: int) -> bool:
        """A tap this soon was meant for what the message showed before."""
        edited, at = self._last_edits.get(chat.id, (None, 0.0))
        return edited == message_id and time.monotonic() - at < self._app.settings.tap_guard_seconds

    async def caught_up(self) -> None:
        """Returns once the ledger knows of every message that Telegram has confirmed."""
        async with self._recording:
            return

    async def answer(self, query: CallbackQuery, toast: str, *, alert: bool = False) -> None:
        """One that hangs goes on in the background, since other updates wait behind this one."""
        if query.message and Chat(query.message.chat.id).is_group:
            toast = groups.addressed(toast, self.bot.username, self._commands)
        answering = self.start(_answer(query, label(toast, MAX_TOAST), alert))
        await asyncio.wait([answering], timeout=_TOAST_WAIT_SECONDS)

    async def upload(self, chat: Chat, make: Callable[[], Attachment], *, is_picture: bool) -> None:
        """Meanwhile the chat says what is coming."""
        action = ChatAction.UPLOAD_PHOTO if is_picture else ChatAction.UPLOAD_DOCUMENT
        showing = self.start(self._show_action(chat, action))
        try:
            async with self._one_upload:
                await self._send_file(chat, await asyncio.to_thread(make))
        finally:
            showing.cancel()

    async def close(self) -> None:
        """Give up the files and toasts that are still on their way."""
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)

    def start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        """In the background, where no tap waits for it."""
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
        return task

    def _html(self, chat: Chat, what: Screen) -> str:
        if chat.is_group:
            return groups.for_group(what, self.bot.username, self._commands).html
        return what.html

    async def _record(
        self, chat: Chat, message_id: int, what: Screen, to: Request | None = None
    ) -> None:
        drawn = chat_log.Drawn(
            *chat,
            message_id,
            what.buttons,
            on_reply=what.on_reply.encode() if what.on_reply else None,
            user_id=to.user_id if to else None,
            input_key=(to and to.key) or None,
            asked=to.user_id if to and what.reply_hint else None,
        )
        try:
            async with self._recording:
                await asyncio.to_thread(chat_log.record, self._app, drawn)
        except OutcomeError as outage:  # The message stands. A reply to it will not be trusted.
            log.info("A message could not be recorded: %s", outage)

    async def _show_action(self, chat: Chat, action: str) -> None:
        while True:
            with suppress(TelegramError):
                await self.bot.send_chat_action(chat.id, action, chat.topic, rate_limit_args=True)
            await asyncio.sleep(_ACTION_SECONDS)

    async def _send_file(self, chat: Chat, file: Attachment) -> None:
        send = self.bot.send_photo if file.name.endswith(".png") else self.bot.send_document
        caption = file.caption or Screen("")
        sent = await send(
            chat.id,
            file.content,
            filename=file.name,
            caption=self._html(chat, caption) or None,
            reply_markup=_keyboard(caption),
            message_thread_id=chat.topic,
            disable_notification=True,
            read_timeout=_UPLOAD_SECONDS,
            write_timeout=_UPLOAD_SECONDS,
        )
        await self._record(chat, sent.message_id, caption)


async def _answer(query: CallbackQuery, toast: str, alert: bool) -> None:
    try:
        await query.answer(toast or None, show_alert=alert or None)
    except TelegramError as error:  # The tap is saved. Only its spinner goes unanswered.
        log.info("A tap could not be answered: %s", error)


def _keyboard(what: Screen) -> InlineKeyboardMarkup | None:
    rows = [[_button(key) for key in row] for row in what.keys]
    return InlineKeyboardMarkup(rows) if rows else None


def _button(key: Key) -> InlineKeyboardButton:
    if isinstance(key.button, Copy):
        copied = CopyTextButton(cut(key.button.text, MAX_COPY))
        return InlineKeyboardButton(key.text, copy_text=copied, style=key.style)
    return InlineKeyboardButton(key.text, callback_data=key.button.encode(), style=key.style)
