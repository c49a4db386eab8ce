"""What the bot sends unasked: the weekly digest, and word that a decision was carried out."""

import logging
from asyncio import to_thread
from collections.abc import Awaitable, Callable
from functools import partial

from telegram.error import ChatMigrated, InvalidToken, TelegramError

from bot.outbox import Outbox
from bot.retries import flood_wait, is_temporary, may_have_arrived
from bot.screens import card, decisions, summary
from bot.screens.screen import Screen
from core.app import App
from core.digest import audience, delivery
from core.digest.audience import Chat
from core.digest.delivery import Delivery, Digest
from core.ratchet import approvals
from core.ratchet.model import Execution

log = logging.getLogger(__name__)


async def send_if_owed(app: App, outbox: Outbox, sync: Callable[[], Awaitable[None]]) -> None:
    if not await to_thread(delivery.is_owed, app):
        return
    if (chat := await to_thread(audience.shared_chat, app)) is None:
        return
    await sync()
    if (digest := await to_thread(delivery.claim, app)) is None:
        return
    try:
        await _send(app, outbox, chat, digest)
    except TelegramError as error:
        log.warning("The digest was not confirmed: %s", error)
        if not may_have_arrived(error):
            wait = flood_wait(error) or 0
            await to_thread(delivery.settle, app, digest, _fate(error), error.message, wait)
    else:
        log.info("Sent the digest.")
        await to_thread(delivery.settle, app, digest, Delivery.SENT)


async def report_decisions(app: App, outbox: Outbox) -> None:
    for followup, receipts in await to_thread(approvals.finished, app):
        chat_id, message_id, seal = followup.preview
        news = decisions.results(receipts, seal)
        try:
            await outbox.edit(Chat(chat_id), message_id, news)
            if any(receipt.record.execution is Execution.REFUSED for receipt in receipts):
                await outbox.send(Chat(chat_id), news)  # An edit far up the chat goes unseen.
        except TelegramError as error:
            log.warning("A decision could not be reported: %s", error)
            if is_temporary(error):
                return
        await to_thread(approvals.forget, app, followup)


async def _send(app: App, outbox: Outbox, chat: Chat, digest: Digest) -> None:
    """The ledger keeps the retries, so that they outlive the process."""
    send = partial(outbox.send, what=_first_screen(app, digest), silent=digest.silent, once=True)
    try:
        await send(chat)
    except ChatMigrated as moved:
        await to_thread(audience.follow_chat, app, chat.id, moved.new_chat_id)
        await send(Chat(moved.new_chat_id))


def _first_screen(app: App, digest: Digest) -> Screen:
    if digest.round and digest.round.card:
        return card.card(digest.round.card, app.local_now(), digest.round)
    return summary.nothing_due(digest.last_capture, app.local_now())


def _fate(error: TelegramError) -> Delivery:
    # With a refused token the bot is about to exit, and its next start owes the digest.
    is_worth_retrying = is_temporary(error) or isinstance(error, InvalidToken)
    return Delivery.UNSENT if is_worth_retrying else Delivery.REFUSED
