"""Receiving updates by webhook, behind a proxy that speaks HTTPS.

The library's own server says 200 before handling, so a crash would lose the tap.
"""

import asyncio
import json
import logging
import secrets
import socket
from contextlib import nullcontext
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

import uvicorn
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route, Router
from telegram import Bot
from telegram.error import BadRequest, InvalidToken, TelegramError

from bot.transport.connection import UPDATE_KINDS, Handle
from bot.transport.probe import delivery_fault
from bot.transport.standby import Lead
from core.errors import OutcomeError
from core.settings import Settings

MAX_UPDATE_BYTES = 1 << 20
ANSWER_SECONDS = 40  # Telegram hangs up after 60.
CHECK_SECONDS = 30

log = logging.getLogger(__name__)


async def listen(bot: Bot, handle: Handle, lead: Lead, settings: Settings) -> None:
    """Ends only if the token or the address is refused."""
    if not (settings.webhook_url and settings.webhook_secret):
        raise OutcomeError("OUTCOME_WEBHOOK_SECRET: a webhook needs one, to keep strangers out.")
    door = _Door(settings.webhook_secret.get_secret_value(), handle, lead)
    routes = Router([Route("/{path:path}", door.receive, methods=["POST"])])
    config = uvicorn.Config(routes, lifespan="off", log_config=None, timeout_graceful_shutdown=1)
    server = _Server(config)
    serving = asyncio.create_task(server.serve([_bind(settings)]))
    try:
        await _keep_registered(bot, settings.webhook_url, door, lead)
    finally:
        server.should_exit = True
        await serving


class _Server(uvicorn.Server):
    def capture_signals(self) -> Any:
        """They are the service's, which has more to finish than this."""
        return nullcontext()


class _Door:
    def __init__(self, secret: str, handle: Handle, lead: Lead) -> None:
        self.secret, self._handle, self._lead = secret, handle, lead
        self._unconfirmed: dict[str, asyncio.Task[None]] = {}  # By the update's number.
        self.last_accepted: datetime | None = None

    async def receive(self, request: Request) -> Response:
        return Response(status_code=await self._status(request))

    async def _status(self, request: Request) -> HTTPStatus:
        given = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
        if not secrets.compare_digest(given.encode(), self.secret.encode()):
            return HTTPStatus.FORBIDDEN
        try:
            if int(request.headers.get("Content-Length", "")) > MAX_UPDATE_BYTES:
                return HTTPStatus.REQUEST_ENTITY_TOO_LARGE
            update = json.loads(await request.body())
        except (ValueError, RecursionError, ClientDisconnect):
            return HTTPStatus.BAD_REQUEST
        return await self._accept(update) if isinstance(update, dict) else HTTPStatus.BAD_REQUEST

    async def _accept(self, update: dict[str, Any]) -> HTTPStatus:
        """A slow update goes on in the background. Telegram's next try waits for the same work."""
        if not self._lead.is_ours.is_set():
            return HTTPStatus.SERVICE_UNAVAILABLE
        number = str(update.get("update_id"))
        if number not in self._unconfirmed:
            self._unconfirmed[number] = asyncio.create_task(self._handle(update))
        work = self._unconfirmed[number]
        await asyncio.wait([work], timeout=ANSWER_SECONDS)
        if not work.done() or work.exception():
            return HTTPStatus.SERVICE_UNAVAILABLE
        self._unconfirmed.pop(number, None)
        self.last_accepted = datetime.now(UTC)
        return HTTPStatus.OK


def _bind(settings: Settings) -> socket.socket:
    try:
        return socket.create_server((settings.webhook_host, settings.webhook_port))
    except OSError as error:
        where = f"{settings.webhook_host}:{settings.webhook_port}"
        raise OutcomeError(f"OUTCOME_WEBHOOK_PORT: cannot listen on {where}: {error}") from error


async def _keep_registered(bot: Bot, url: str, door: _Door, lead: Lead) -> None:
    """Asking again and again also shows a revoked token, which no update would."""
    is_registered = False
    while await lead.is_ours.wait():
        try:
            info = await bot.get_webhook_info()
            if fault := delivery_fault(info, door.last_accepted) if info.url == url else None:
                log.error("%s", fault)
            if not is_registered or info.url != url:
                is_registered = await bot.set_webhook(
                    url, secret_token=door.secret, allowed_updates=UPDATE_KINDS, max_connections=1
                )
            lead.beat(fault)
        except InvalidToken:
            raise
        except BadRequest as error:
            raise OutcomeError(f"OUTCOME_WEBHOOK_URL: Telegram says: {error}") from None
        except TelegramError as error:
            log.warning("The webhook could not be checked: %s", error)
        await asyncio.sleep(CHECK_SECONDS)
