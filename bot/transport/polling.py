"""Long polling that confirms an update only once it has been handled.

The library's own poller confirms first, so a crash would lose the tap that it was handling.
"""

import asyncio
import logging
import warnings
from typing import Any

from telegram import Bot
from telegram.error import Conflict, EndPointNotFound, InvalidToken, TelegramError

from bot.transport.connection import UPDATE_KINDS, Handle
from bot.transport.retries import flood_wait
from bot.transport.standby import Lead

_POLL_SECONDS = 25
_LONGEST_PAUSE_SECONDS = 30

log = logging.getLogger(__name__)


async def poll(bot: Bot, handle: Handle, lead: Lead) -> None:
    """Ends only if the token is refused."""
    # The updates are fetched raw, so that one which the library cannot parse spoils no others.
    warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")
    offset, pause, webhook_is_gone = None, 0.5, False
    while await lead.is_ours.wait():
        try:
            webhook_is_gone = webhook_is_gone or await bot.delete_webhook()
            updates = await _fetch(bot, offset)
        except (InvalidToken, EndPointNotFound):  # A raw call's 401 comes as the second.
            raise InvalidToken from None
        except TelegramError as error:
            if isinstance(error, Conflict):  # Another bot polls, or has set a webhook.
                webhook_is_gone = False
                lead.note_rival()
            log.warning("Polling failed: %s", error)
            await asyncio.sleep(flood_wait(error) or pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
            continue
        lead.beat()
        # After a quiet week Telegram numbers updates afresh, so an offset is used only once.
        offset, pause = None, 0.5
        for update in updates:
            await handle(update)
            offset = update["update_id"] + 1


async def _fetch(bot: Bot, offset: int | None) -> list[dict[str, Any]]:
    query = {"offset": offset, "timeout": _POLL_SECONDS, "allowed_updates": UPDATE_KINDS}
    updates: list[dict[str, Any]] = await bot.do_api_request(
        "getUpdates", query, read_timeout=_POLL_SECONDS + 10
    )
    return updates
