"""Putting screens into the chat."""

import asyncio
import logging
import time
from collections.abc import Callable

from telegram import CallbackQuery, ForceReply, InlineKeyboardButton, InlineKeyboardMarkup
from telegram.error import BadRequest, TelegramError
from telegram.ext import ExtBot

from bot.dialogue import Attachment
from bot.screens import guidance
from bot.screens.screen import Key, Screen, inline, label, screen
from core.errors import OutcomeError

_MAX_TOAST = 200
_UPLOAD_SECONDS = 120

log = logging.getLogger(__name__)


class Outbox:
    def __init__(self, bot: ExtBot[bool], guard_seconds: float) -> None:
        self._bot = bot
        self._guard_seconds = guard_seconds
        self._last_edits: dict[int, tuple[int, float]] = {}  # By chat: the message, and when.
        self._uploads: set[asyncio.Task[None]] = set()
        self._one_upload = asyncio.Lock()

    async def send(
        self, chat_id: int, what: Screen, *, silent: bool = True, once: bool = False
    ) -> None:
        """Only the digest rings: everything else answers someone who is looking."""
        hint = what.reply_hint
        markup = ForceReply(input_field_placeholder=hint) if hint else _keyboard(what)
        await self._bot.send_message(
            chat_id,
            what.html,
            reply_markup=markup,
            disable_notification=silent,
            rate_limit_args=once,
        )

    async def edit(self, chat_id: int, message_id: int, what: Screen) -> None:
        try:
            await self._bot.edit_message_text(
                what.html, chat_id, message_id, reply_markup=_keyboard(what)
            )
        except BadRequest as error:
            if "not modified" not in error.message.lower():  # Then the message is gone.
                await self.send(chat_id, what)
        else:
            self._last_edits[chat_id] = message_id, time.monotonic()

    def was_just_edited(self, chat_id: int, message_id: int) -> bool:
        """A tap this soon was meant for what the message showed before."""
        edited, at = self._last_edits.get(chat_id, (None, 0.0))
        return edited == message_id and time.monotonic() - at < self._guard_seconds

    async def answer(self, query: CallbackQuery, toast: str, *, alert: bool = False) -> None:
        try:
            await query.answer(label(toast, _MAX_TOAST) or None, show_alert=alert or None)
        except TelegramError as error:  # The tap is saved. Only its spinner goes unanswered.
            log.info("A tap could not be answered: %s", error)

    def attach(self, chat_id: int, make: Callable[[], Attachment]) -> None:
        task = asyncio.create_task(self._upload(chat_id, make))
        self._uploads.add(task)
        task.add_done_callback(self._uploads.discard)

    async def _upload(self, chat_id: int, make: Callable[[], Attachment]) -> None:
        try:
            async with self._one_upload:
                await self._send_file(chat_id, await asyncio.to_thread(make))
        except OutcomeError as refusal:
            await self.apologise(chat_id, str(refusal))
        except Exception:
            log.exception("A file could not be sent.")
            await self.apologise(chat_id, guidance.FAILED)

    async def _send_file(self, chat_id: int, file: Attachment) -> None:
        send = self._bot.send_photo if file.name.endswith(".png") else self._bot.send_document
        await send(
            chat_id,
            file.content,
            filename=file.name,
            disable_notification=True,
            read_timeout=_UPLOAD_SECONDS,
            write_timeout=_UPLOAD_SECONDS,
        )

    async def apologise(self, chat_id: int, why: str) -> None:
        try:
            await self.send(chat_id, screen(inline(why, 500)))
        except TelegramError as error:
            log.warning("Telegram did not take a message: %s", error)


def _keyboard(what: Screen) -> InlineKeyboardMarkup | None:
    rows = [[_button(key) for key in row] for row in what.keys]
    return InlineKeyboardMarkup(rows) if rows else None


def _button(key: Key) -> InlineKeyboardButton:
    return InlineKeyboardButton(key.text, callback_data=key.button.encode(), style=key.style)
