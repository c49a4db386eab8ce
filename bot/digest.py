"""What the bot sends unasked: the weekly digests, and word that a decision was carried out."""

import asyncio
import logging
from asyncio import to_thread
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial

from telegram.error import BadRequest, ChatMigrated, InvalidToken, TelegramError

from bot.alarm import Alarm
from bot.outbox import Outbox
from bot.retries import flood_wait, is_temporary, may_have_arrived
from bot.screens import decisions, rounds, summary
from bot.screens.screen import Screen
from core.app import App
from core.digest import audience, delivery
from core.digest.audience import Chat, Recipient
from core.digest.delivery import Delivery, Digest
from core.ratchet import approvals
from core.ratchet.model import Execution

_GAP_SECONDS = 1 / 20  # Telegram takes 30 messages a second, and replies need their share.
_TOPIC_FAULTS = ("thread not found", "topic_")
_LONGEST_HUSH_SECONDS = 60  # A longer wait is for one chat, and must not hold up the others.

Errand = Callable[[], Awaitable[None]]

log = logging.getLogger(__name__)


class Courier:
    """Each errand does what is owed now, and sets the alarm for what will be."""

    def __init__(self, app: App, outbox: Outbox, alarm: Alarm, sync: Errand) -> None:
        self._app, self._outbox, self._alarm, self._sync = app, outbox, alarm, sync
        self._hushed_until = app.now()
        self.errands: tuple[Errand, ...] = (self._send_digests, self._report_decisions)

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
            await self._send(to.chat, digest)
        except TelegramError as error:
            log.warning("The digest for %s was not confirmed: %s", to.chat.id, error)
            if wait := flood_wait(error) or 0:
                hush = timedelta(seconds=min(wait, _LONGEST_HUSH_SECONDS))
                self._hushed_until = self._app.now() + hush
            if not may_have_arrived(error):
                await to_thread(
                    delivery.settle, self._app, digest, _fate(error), error.message, wait
                )
        else:
            log.info("Sent the digest to %s.", to.chat.id)
            await to_thread(delivery.settle, self._app, digest, Delivery.SENT)
        await asyncio.sleep(_GAP_SECONDS)

    async def _send(self, chat: Chat, digest: Digest) -> None:
        """The ledger keeps the retries, so that they outlive the process."""
        first = _first_screen(self._app, digest)
        send = partial(self._outbox.send, what=first, silent=digest.silent, once=True)
        try:
            await send(chat)
        except ChatMigrated as moved:
            await to_thread(audience.follow_chat, self._app, chat.id, moved.new_chat_id)
            await send(chat._replace(id=moved.new_chat_id))
        except BadRequest as error:
            if not (chat.topic and any(word in error.message.lower() for word in _TOPIC_FAULTS)):
                raise
            log.warning("OUTCOME_TOPIC_ID: %s. The digest goes to the General topic.", error)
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


def _first_screen(app: App, digest: Digest) -> Screen:
    if digest.round and digest.round.card:
        return rounds.current(digest.round, app.local_now())
    return summary.nothing_due(digest.last_capture, app.local_now())


def _fate(error: TelegramError) -> Delivery:
    # With a refused token the bot is about to exit, and its next start owes the digest.
    is_worth_retrying = is_temporary(error) or isinstance(error, InvalidToken)
    return Delivery.UNSENT if is_worth_retrying else Delivery.REFUSED
