"""Putting screens into the chat, and keeping the ledger's record of them."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import NamedTuple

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

from bot.dialogue import Attachment
from bot.overview import guidance
from bot.screens import groups, refusals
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


class Sender(NamedTuple):
    id: int
    name: str


class Outbox:
    def __init__(self, app: App, bot: ExtBot[bool]) -> None:
        self._app, self.bot = app, bot
        self._last_edits: dict[int, tuple[int, float]] = {}  # By chat: the message, and when.
        self._background: set[asyncio.Task[None]] = set()
        self._one_upload, self._recording = asyncio.Lock(), asyncio.Lock()

    async def send(
        self,
        chat: Chat,
        what: Screen,
        *,
        to: Sender | None = None,
        silent: bool = True,
        once: bool = False,
    ) -> None:
        """A prompt is put `to` one person. Only the digest rings: the rest answers who is there."""
        asked = to if what.reply_hint else None
        if asked and chat.is_group:
            what = groups.asking(what, *asked)
        prompt = ForceReply(chat.is_group or None, input_field_placeholder=what.reply_hint)
        sent = await self.bot.send_message(
            chat.id,
            self._html(chat, what),
            message_thread_id=chat.topic,
            reply_markup=_keyboard(what) or (prompt if what.reply_hint else None),
            disable_notification=silent,
            rate_limit_args=once,
        )
        await self._record(chat, sent.message_id, what, asked)

    async def edit(self, chat: Chat, message_id: int, what: Screen) -> None:
        """If the message is gone, or is a picture, the screen is sent as a new one."""
        if not await self.redraw(chat, message_id, what, guarded=True):
            await self.send(chat, what)

    async def redraw(
        self, chat: Chat, message_id: int, what: Screen, *, guarded: bool = False
    ) -> bool:
        """Whether the message now shows the screen. `guarded` is against a double tap."""
        try:
            await self.bot.edit_message_text(
                self._html(chat, what), chat.id, message_id, reply_markup=_keyboard(what)
            )
        except BadRequest as error:
            if "not modified" not in error.message.lower():
                return False
        else:
            if guarded:
                self._last_edits[chat.id] = message_id, time.monotonic()
        await self._record(chat, message_id, what)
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
            toast = groups.addressed(toast, self.bot.username)
        answering = self._start(_answer(query, label(toast, MAX_TOAST), alert))
        await asyncio.wait([answering], timeout=_TOAST_WAIT_SECONDS)

    def attach(self, chat: Chat, make: Callable[[], Attachment], *, is_picture: bool) -> None:
        action = ChatAction.UPLOAD_PHOTO if is_picture else ChatAction.UPLOAD_DOCUMENT
        self._start(self._upload(chat, make, action))

    async def apologise(self, chat: Chat, what: Screen) -> None:
        try:
            await self.send(chat, what)
        except TelegramError as error:
            log.warning("Telegram did not take a message: %s", error)

    async def close(self) -> None:
        """Give up the files and toasts that are still on their way."""
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
        return task

    def _html(self, chat: Chat, what: Screen) -> str:
        return (groups.for_group(what, self.bot.username) if chat.is_group else what).html

    async def _record(
        self, chat: Chat, message_id: int, what: Screen, asked: Sender | None = None
    ) -> None:
        on_reply = what.on_reply.encode() if what.on_reply else None
        drawn = chat_log.Drawn(
            chat.id, message_id, what.buttons, on_reply, asked.id if asked else None
        )
        try:
            async with self._recording:
                await asyncio.to_thread(chat_log.record, self._app, drawn)
        except OutcomeError as outage:  # The message stands. A reply to it will not be trusted.
            log.info("A message could not be recorded: %s", outage)

    async def _upload(self, chat: Chat, make: Callable[[], Attachment], action: str) -> None:
        showing = self._start(self._show_action(chat, action))
        try:
            async with self._one_upload:
                await self._send_file(chat, await asyncio.to_thread(make))
        except OutcomeError as refusal:
            await self.apologise(chat, refusals.refusal(str(refusal)))
        except Exception:
            log.exception("A file could not be sent.")
            await self.apologise(chat, refusals.refusal(guidance.FAILED))
        finally:
            showing.cancel()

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
