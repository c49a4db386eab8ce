"""What the bot sends unasked: the weekly digests, replies, edits and decisions carried out."""

import asyncio
import logging
import time
from asyncio import to_thread
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from telegram.error import BadRequest, ChatMigrated, InvalidToken, TelegramError

from bot import summary
from bot.mail.replies import reply_cards
from bot.mail.screens import mailbox_card
from bot.mail.wording import unread_mailbox
from bot.review.card_handlers import round_card
from bot.screens.screen import Screen, screen
from bot.skills import decisions, edits
from bot.transport.alarm import Alarm
from bot.transport.outbox import Outbox
from bot.transport.retries import flood_wait, is_temporary, may_have_arrived
from core.app import App
from core.decisions import approvals
from core.decisions.model import Execution
from core.digest import audience, delivery
from core.digest.audience import Chat, Recipient
from core.digest.delivery import Delivery, Digest
from core.mail import news
from core.reports.summary import Occasion, summarise
from core.versions import minor

_GAP_SECONDS = 1 / 20  # Telegram takes 30 messages a second, and replies need their share.
_GAP_IN_A_CHAT_SECONDS, _GAP_IN_A_GROUP_SECONDS = 1, 3
_NEWS_AT_ONCE = 10  # The digests wait behind them.
_TOPIC_FAULTS = ("thread not found", "topic_")
_LONGEST_HUSH_SECONDS = 60  # A longer wait is for one chat, and must not hold up the others.

Errand = Callable[[], Awaitable[None]]

log = logging.getLogger(__name__)


class _News(NamedTuple):
    chat: Chat
    screen: Screen
    note_told: Callable[[], None]


class DigestSender:
    """Each errand does what is owed now, and sets the alarm for what will be."""

    def __init__(self, app: App, outbox: Outbox, alarm: Alarm, sync: Errand) -> None:
        self._app, self._outbox, self._alarm, self._sync = app, outbox, alarm, sync
        self._hushed_until, self._next_news_at = app.now(), time.monotonic()
        self.errands: tuple[Errand, ...] = (
            self._show_edits,  # These two come first, so that the digest ends the chat.
            self._show_replies,
            self._send_digests,
            self._report_decisions,
        )

    async def _send_digests(self) -> None:
        agenda = await to_thread(delivery.agenda, self._app)
        self._alarm.ring_by(agenda.next_at)
        if agenda.owed and not self._is_hushed:
            await self._sync()  # It may bring an owner's first entry.
            await self._show_replies()  # Or a reply, whose card must not bury the digest.
            for recipient in (await to_thread(delivery.agenda, self._app)).owed:
                if not self._is_hushed:
                    await self._send_digest(recipient)

    @property
    def _is_hushed(self) -> bool:
        return 0 < (self._hushed_until - self._app.now()).total_seconds() <= _LONGEST_HUSH_SECONDS

    async def _send_digest(self, to: Recipient) -> None:
        if (digest := await to_thread(delivery.claim, self._app, to)) is None:
            return
        first, is_worth_a_ring = await to_thread(_opening, self._app, to, digest)
        try:
            await self._send(to.chat, first, silent=digest.is_repeat or not is_worth_a_ring)
        except TelegramError as error:
            log.warning("The digest for %s was not confirmed: %s", to.chat.id, error)
            self._heed(error)
            if not may_have_arrived(error):
                known = (_fate(error), error.message, flood_wait(error) or 0)
                await to_thread(delivery.settle, self._app, digest, *known)
        else:
            log.info("Sent the digest to %s.", to.chat.id)
            await to_thread(delivery.settle, self._app, digest, Delivery.SENT)
        await asyncio.sleep(_GAP_SECONDS)

    async def _send(self, chat: Chat, what: Screen, *, silent: bool = True) -> None:
        """The ledger keeps the retries, so that they outlive the process."""
        send = partial(self._outbox.send, what=what, silent=silent, once=True)
        try:
            await send(chat)
        except ChatMigrated as moved:
            await to_thread(audience.follow_chat, self._app, chat.id, moved.new_chat_id)
            await send(chat._replace(id=moved.new_chat_id))
        except BadRequest as error:
            if not (chat.topic and any(word in error.message.lower() for word in _TOPIC_FAULTS)):
                raise
            log.warning("OUTCOME_TOPIC_ID: %s. Using the General topic.", error)
            await send(Chat(chat.id))

    async def _report_decisions(self) -> None:
        for followup, receipts in await to_thread(approvals.finished, self._app):
            chat_id, message_id, seal = followup.preview
            outcome = decisions.results(receipts, seal)
            try:
                await self._outbox.edit(Chat(chat_id), message_id, outcome)
                if any(receipt.record.execution is Execution.REFUSED for receipt in receipts):
                    await self._outbox.send(Chat(chat_id), outcome)  # An old edit goes unseen.
            except TelegramError as error:
                log.warning("A decision could not be reported: %s", error)
                if is_temporary(error):
                    break
            await to_thread(approvals.forget, self._app, followup)
        if await to_thread(approvals.any_awaited, self._app):
            self._alarm.doze()

    async def _show_edits(self) -> None:
        new = await to_thread(minor.unannounced, self._app, _NEWS_AT_ONCE)
        if new and (shared := await to_thread(audience.shared_chat, self._app)):
            await self._tell(
                _News(
                    Chat(edit.owner) if edit.owner else shared,
                    edits.new_edit(edit),
                    partial(minor.note_announced, self._app, edit),
                )
                for edit in new
            )

    async def _show_replies(self) -> None:
        if cards := await to_thread(reply_cards, self._app, _NEWS_AT_ONCE):
            paused = await to_thread(delivery.paused_chats, self._app)
            await self._tell(
                _News(chat, card, partial(news.note_announced, self._app, reply))
                for chat, card, reply in cards
                if chat not in paused
            )

    async def _tell(self, waiting: Iterable[_News]) -> None:
        """Silently, and once: what may have arrived is not sent again."""
        for chat, what, note_told in waiting:
            self._alarm.stir()  # There may be more.
            if self._is_hushed:
                return
            await self._keep_pace(chat)
            try:
                await self._send(chat, what)
            except TelegramError as error:
                log.warning("News for %s could not be shown: %s", chat.id, error)
                self._heed(error)
                if is_temporary(error) and not may_have_arrived(error):
                    return
            await to_thread(note_told)

    async def _keep_pace(self, chat: Chat) -> None:
        await asyncio.sleep(self._next_news_at - time.monotonic())
        gap = _GAP_IN_A_GROUP_SECONDS if chat.is_group else _GAP_IN_A_CHAT_SECONDS
        self._next_news_at = time.monotonic() + gap

    def _heed(self, error: TelegramError) -> None:
        if wait := flood_wait(error):
            hush = timedelta(seconds=min(wait, _LONGEST_HUSH_SECONDS))
            self._hushed_until = self._app.now() + hush


def _opening(app: App, to: Recipient, digest: Digest) -> tuple[Screen, bool]:
    """The digest's one message, and whether it holds anything to answer or to do."""
    app = replace(app, viewer=to.viewer)
    if digest.round and digest.round.card:
        first = mailbox_card(app, digest.round.id) or round_card(app, digest.round)
        is_worth_a_ring = True
    else:
        found = summarise(app, Occasion(to.chat.id, f"digest:{digest.id}"))
        first, is_worth_a_ring = summary.nothing_due(app, found), bool(found.todos)
    return replace(first, html=screen(first.html, unread_mailbox(app)).html), is_worth_a_ring


def _fate(error: TelegramError) -> Delivery:
    # With a refused token the bot is about to exit, and its next start owes the digest.
    is_worth_retrying = is_temporary(error) or isinstance(error, InvalidToken)
    return Delivery.UNSENT if is_worth_retrying else Delivery.REFUSED
