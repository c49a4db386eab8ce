"""What the bot sends unasked: the weekly digests, new edits, and decisions carried out."""

import asyncio
import logging
import time
from asyncio import to_thread
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial

from telegram.error import BadRequest, ChatMigrated, InvalidToken, TelegramError

from bot.review import rounds, summary
from bot.screens.screen import Screen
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
from core.versions import minor

_GAP_SECONDS = 1 / 20  # Telegram takes 30 messages a second, and replies need their share.
_GAP_IN_A_CHAT_SECONDS, _GAP_IN_A_GROUP_SECONDS = 1, 3
_EDITS_AT_ONCE = 10  # The digests wait behind them.
_TOPIC_FAULTS = ("thread not found", "topic_")
_LONGEST_HUSH_SECONDS = 60  # A longer wait is for one chat, and must not hold up the others.

Errand = Callable[[], Awaitable[None]]

log = logging.getLogger(__name__)


class DigestSender:
    """Each errand does what is owed now, and sets the alarm for what will be."""

    def __init__(self, app: App, outbox: Outbox, alarm: Alarm, sync: Errand) -> None:
        self._app, self._outbox, self._alarm, self._sync = app, outbox, alarm, sync
        self._hushed_until, self._next_edit_at = app.now(), time.monotonic()
        self.errands: tuple[Errand, ...] = (
            self._show_edits,
            self._send_digests,
            self._report_decisions,
        )

    async def _send_digests(self) -> None:
        agenda = await to_thread(delivery.agenda, self._app)
        self._alarm.ring_by(agenda.next_at)
        if agenda.owed and not self._is_hushed:
            await self._sync()  # It may bring an owner's first entry.
            for recipient in (await to_thread(delivery.agenda, self._app)).owed:
                if not self._is_hushed:
                    await self._send_digest(recipient)

    @property
    def _is_hushed(self) -> bool:
        return 0 < (self._hushed_until - self._app.now()).total_seconds() <= _LONGEST_HUSH_SECONDS

    async def _send_digest(self, to: Recipient) -> None:
        if (digest := await to_thread(delivery.claim, self._app, to)) is None:
            return
        try:
            await self._send(to.chat, _first_screen(self._app, digest), silent=digest.silent)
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
            news = decisions.results(receipts, seal)
            try:
                await self._outbox.edit(Chat(chat_id), message_id, news)
                if any(receipt.record.execution is Execution.REFUSED for receipt in receipts):
                    await self._outbox.send(Chat(chat_id), news)  # An old edit goes unseen.
            except TelegramError as error:
                log.warning("A decision could not be reported: %s", error)
                if is_temporary(error):
                    break
            await to_thread(approvals.forget, self._app, followup)
        if await to_thread(approvals.any_awaited, self._app):
            self._alarm.doze()

    async def _show_edits(self) -> None:
        """Before the digests, so that a card is the last thing in the chat."""
        new = await to_thread(minor.unannounced, self._app, _EDITS_AT_ONCE)
        if not new or not (chat := await to_thread(audience.shared_chat, self._app)):
            return
        self._alarm.stir()  # There may be more.
        for edit in new:
            if self._is_hushed:
                return
            await self._keep_pace(chat)
            try:
                await self._send(chat, edits.new_edit(edit))
            except TelegramError as error:
                log.warning("An edit could not be shown: %s", error)
                self._heed(error)
                if is_temporary(error) and not may_have_arrived(error):
                    return
            await to_thread(minor.note_announced, self._app, edit)

    async def _keep_pace(self, chat: Chat) -> None:
        await asyncio.sleep(self._next_edit_at - time.monotonic())
        gap = _GAP_IN_A_GROUP_SECONDS if chat.is_group else _GAP_IN_A_CHAT_SECONDS
        self._next_edit_at = time.monotonic() + gap

    def _heed(self, error: TelegramError) -> None:
        if wait := flood_wait(error):
            hush = timedelta(seconds=min(wait, _LONGEST_HUSH_SECONDS))
            self._hushed_until = self._app.now() + hush


def _first_screen(app: App, digest: Digest) -> Screen:
    if digest.round and digest.round.card:
        return rounds.current(digest.round, app.local_now())
    return summary.nothing_due(digest.last_capture, app.local_now())


def _fate(error: TelegramError) -> Delivery:
    # With a refused token the bot is about to exit, and its next start owes the digest.
    is_worth_retrying = is_temporary(error) or isinstance(error, InvalidToken)
    return Delivery.UNSENT if is_worth_retrying else Delivery.REFUSED
