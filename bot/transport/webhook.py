"""Receiving updates by webhook, behind a proxy that speaks HTTPS.

The library's own server says 200 before handling, so a crash would lose the tap.
"""

import asyncio
import json
import logging
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from telegram import Bot, WebhookInfo
from telegram.error import BadRequest, InvalidToken, TelegramError

from bot.dispatch import UPDATE_KINDS, Handle
from bot.transport.standby import Lead
from core.errors import OutcomeError
from core.settings import Settings

MAX_UPDATE_BYTES = 1 << 20
ANSWER_SECONDS = 40  # Telegram hangs up after 60.
CHECK_SECONDS = 30

Accept = Callable[[dict[str, Any]], HTTPStatus]

log = logging.getLogger(__name__)


async def listen(bot: Bot, handle: Handle, lead: Lead, settings: Settings) -> None:
    """Ends only if the token or the address is refused."""
    if not (settings.webhook_url and settings.webhook_secret):
        raise OutcomeError("OUTCOME_WEBHOOK_SECRET: a webhook needs one, to keep strangers out.")
    secret = settings.webhook_secret.get_secret_value()
    inbox = _Inbox(handle, lead)
    with _bind(settings, partial(_Handler, secret, inbox.accept)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            await _keep_registered(bot, settings.webhook_url, secret, lead, inbox)
        finally:
            server.shutdown()


def delivery_fault(info: WebhookInfo, since: datetime | None = None) -> str | None:
    """Telegram never clears its last error, so one counts only while updates are waiting."""
    is_recent = info.last_error_date and (since is None or info.last_error_date >= since)
    if not (is_recent and info.pending_update_count):
        return None
    return f"Telegram cannot deliver to OUTCOME_WEBHOOK_URL: {info.last_error_message}"


class _Inbox:
    """Takes updates from the server's threads to the event loop."""

    def __init__(self, handle: Handle, lead: Lead) -> None:
        self._handle, self._lead, self._loop = handle, lead, asyncio.get_running_loop()
        self._unconfirmed: dict[str, Future[None]] = {}  # By the update's number.
        self.last_accepted: datetime | None = None

    def accept(self, update: dict[str, Any]) -> HTTPStatus:
        """A slow update goes on in the background. Telegram's next try waits for the same work."""
        if not self._lead.is_ours.is_set():
            return HTTPStatus.SERVICE_UNAVAILABLE
        number = str(update.get("update_id"))
        if number not in self._unconfirmed:
            work = asyncio.run_coroutine_threadsafe(self._handle(update), self._loop)
            self._unconfirmed[number] = work
        try:
            self._unconfirmed[number].result(ANSWER_SECONDS)
        except (TimeoutError, CancelledError):
            return HTTPStatus.SERVICE_UNAVAILABLE
        self._unconfirmed.pop(number, None)
        self.last_accepted = datetime.now(UTC)
        return HTTPStatus.OK


def _bind(settings: Settings, handler: Callable[..., "_Handler"]) -> ThreadingHTTPServer:
    try:
        return ThreadingHTTPServer((settings.webhook_host, settings.webhook_port), handler)
    except OSError as error:
        where = f"{settings.webhook_host}:{settings.webhook_port}"
        raise OutcomeError(f"OUTCOME_WEBHOOK_PORT: cannot listen on {where}: {error}") from error


async def _keep_registered(bot: Bot, url: str, secret: str, lead: Lead, inbox: _Inbox) -> None:
    """Asking again and again also shows a revoked token, which no update would."""
    is_registered = False
    while await lead.is_ours.wait():
        try:
            info = await bot.get_webhook_info()
            if fault := delivery_fault(info, inbox.last_accepted) if info.url == url else None:
                log.error("%s", fault)
            if not is_registered or info.url != url:
                is_registered = await bot.set_webhook(
                    url, secret_token=secret, allowed_updates=UPDATE_KINDS, max_connections=1
                )
            lead.beat(fault)
        except InvalidToken:
            raise
        except BadRequest as error:
            raise OutcomeError(f"OUTCOME_WEBHOOK_URL: Telegram says: {error}") from None
        except TelegramError as error:
            log.warning("The webhook could not be checked: %s", error)
        await asyncio.sleep(CHECK_SECONDS)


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
