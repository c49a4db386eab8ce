"""Asking Telegram whether a token and a chat work. Nothing is sent to anyone."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import datetime

from telegram import Bot, WebhookInfo
from telegram.error import BadRequest, ChatMigrated, Forbidden, InvalidToken, TelegramError

from bot.transport.connection import ProxySettingError, connect
from core.errors import OutcomeError
from core.settings import Settings

_PATIENCE_SECONDS = 30


class TokenRefusedError(OutcomeError):
    """The token is wrong or revoked."""


class ChatRefusedError(OutcomeError):
    """Telegram works, and the bot has no access to the chat."""


class NoAnswerError(OutcomeError):
    """Nothing was learned about the token or the chat."""


def bot_name(settings: Settings) -> str:
    """The username of the bot that the token belongs to."""

    async def ask(bot: Bot) -> str:
        return bot.username  # Starting the bot has called getMe.

    return _run(settings, ask)


def chat_name(settings: Settings, chat_id: int) -> str:
    async def ask(bot: Bot) -> str:
        try:
            try:
                chat = await bot.get_chat(chat_id)
            except ChatMigrated as moved:  # The digest follows it too.
                chat = await bot.get_chat(moved.new_chat_id)
        except (BadRequest, Forbidden) as error:
            raise ChatRefusedError(error.message) from None
        return chat.effective_name or str(chat.id)

    return _run(settings, ask)


def webhook_fault(settings: Settings) -> str | None:
    """Why Telegram cannot deliver the updates that wait for the webhook, if any do."""

    async def ask(bot: Bot) -> str:
        return delivery_fault(await bot.get_webhook_info()) or ""

    return _run(settings, ask) or None


def delivery_fault(info: WebhookInfo, since: datetime | None = None) -> str | None:
    """Telegram never clears its last error, so one counts only while updates are waiting."""
    is_recent = info.last_error_date and (since is None or info.last_error_date >= since)
    if not (is_recent and info.pending_update_count):
        return None
    return f"Telegram cannot deliver to OUTCOME_WEBHOOK_URL: {info.last_error_message}"


def _run(settings: Settings, ask: Callable[[Bot], Awaitable[str]]) -> str:
    """The library's errors and log lines quote the token, so neither is passed on as it is."""
    if not settings.telegram_token:
        raise TokenRefusedError("There is no token.")
    token = settings.telegram_token.get_secret_value()

    async def connected() -> str:
        bot = connect(token, settings.telegram_api_url, retrying=False)
        async with asyncio.timeout(_PATIENCE_SECONDS), bot:
            return await ask(bot)

    logging.disable()
    try:
        return asyncio.run(connected())
    except InvalidToken:
        raise TokenRefusedError("Telegram refused the token.") from None
    except TelegramError as error:
        cause = error.message.replace(token, "[token]").partition("\n")[0][:120].rstrip(" :.")
        raise NoAnswerError(f"Telegram did not answer ({cause}).") from None
    except TimeoutError:
        raise NoAnswerError("Telegram did not answer (timed out).") from None
    except ProxySettingError as error:
        raise NoAnswerError(str(error)) from None
    except (KeyError, TypeError):  # How the library takes JSON of another shape.
        raise NoAnswerError("OUTCOME_TELEGRAM_API_URL does not answer as Telegram does.") from None
    finally:
        logging.disable(logging.NOTSET)
