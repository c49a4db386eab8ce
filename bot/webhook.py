"""Receiving updates by webhook, behind a proxy that speaks HTTPS.

The library's own server says 200 before handling, so a crash would lose the tap.
"""

import asyncio
import json
import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from telegram import Bot
from telegram.error import BadRequest, InvalidToken, TelegramError

from bot.dispatch import UPDATE_KINDS, Dispatcher
from core.errors import OutcomeError
from core.settings import Settings

MAX_UPDATE_BYTES = 1 << 20
_CHECK_SECONDS = 30

Accept = Callable[[dict[str, Any]], HTTPStatus]

log = logging.getLogger(__name__)


async def listen(
    bot: Bot,
    dispatcher: Dispatcher,
    leading: asyncio.Event,
    heard: Callable[[], None],
    settings: Settings,
) -> None:
    """Ends only if the token or the address is refused."""
    if not (settings.webhook_url and settings.webhook_secret):
        raise OutcomeError("OUTCOME_WEBHOOK_SECRET: a webhook needs one, to keep strangers out.")
    secret = settings.webhook_secret.get_secret_value()
    loop, one_at_a_time = asyncio.get_running_loop(), threading.Lock()

    def accept(update: dict[str, Any]) -> HTTPStatus:
        if not leading.is_set():
            return HTTPStatus.SERVICE_UNAVAILABLE
        with one_at_a_time:
            asyncio.run_coroutine_threadsafe(dispatcher.handle(update), loop).result()
        return HTTPStatus.OK

    with _bind(settings, partial(_Handler, secret, accept)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            await _keep_registered(bot, settings.webhook_url, secret, leading, heard)
        finally:
            server.shutdown()


def _bind(settings: Settings, handler: Callable[..., "_Handler"]) -> ThreadingHTTPServer:
    try:
        return ThreadingHTTPServer((settings.webhook_host, settings.webhook_port), handler)
    except OSError as error:
        where = f"{settings.webhook_host}:{settings.webhook_port}"
        raise OutcomeError(f"OUTCOME_WEBHOOK_PORT: cannot listen on {where}: {error}") from error


async def _keep_registered(
    bot: Bot, url: str, secret: str, leading: asyncio.Event, heard: Callable[[], None]
) -> None:
    """Asking again and again also shows a revoked token, which no update would."""
    is_registered = False
    while await leading.wait():
        try:
            if not is_registered or (await bot.get_webhook_info()).url != url:
                is_registered = await bot.set_webhook(
                    url, secret_token=secret, allowed_updates=UPDATE_KINDS, max_connections=1
                )
            heard()
        except InvalidToken:
            raise
        except BadRequest as error:
            raise OutcomeError(f"OUTCOME_WEBHOOK_URL: Telegram says: {error}") from None
        except TelegramError as error:
            log.warning("The webhook could not be checked: %s", error)
        await asyncio.sleep(_CHECK_SECONDS)


class _Handler(BaseHTTPRequestHandler):
    timeout = 30

    def __init__(self, secret: str, accept: Accept, *connection: Any) -> None:
        self._secret, self._accept = secret, accept
        super().__init__(*connection)

    def do_POST(self) -> None:
        self.send_response(self._status())
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_: Any, **__: Any) -> None:
        """A line per request would say nothing."""

    def _status(self) -> HTTPStatus:
        given = self.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
        if not secrets.compare_digest(given.encode(), self._secret.encode()):
            return HTTPStatus.FORBIDDEN
        update = None
        with suppress(ValueError, RecursionError):
            size = int(self.headers.get("Content-Length", ""))
            if not 0 <= size <= MAX_UPDATE_BYTES:
                return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
            update = json.loads(self.rfile.read(size))
        return self._accept(update) if isinstance(update, dict) else HTTPStatus.BAD_REQUEST
