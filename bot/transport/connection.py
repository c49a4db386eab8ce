"""The way to Telegram. httpx takes it through the environment's proxy, if there is one."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import cache
from typing import Any

import httpx
from telegram import LinkPreviewOptions, Update
from telegram.constants import ParseMode
from telegram.ext import Defaults, ExtBot
from telegram.request import HTTPXRequest

from bot.transport.retries import Retries
from core.errors import OutcomeError

UPDATE_KINDS = (Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY)
_CONNECT_SECONDS = 10
_READ_SECONDS = 15
_LONGEST_CALL_SECONDS = 300
_certificates = cache(httpx.create_ssl_context)  # Slow to load, and httpx would for each proxy.

# Takes an update as Telegram sent it. Once it returns, Telegram may forget the update.
Handle = Callable[[dict[str, Any]], Coroutine[None, None, None]]


class ProxySettingError(OutcomeError):
    """The environment names a proxy that cannot be used."""


class _BoundedRequest(HTTPXRequest):
    """httpx would wait for ever on a SOCKS proxy that says nothing."""

    async def do_request(self, *args: Any, **kwargs: Any) -> tuple[int, bytes]:
        async with asyncio.timeout(_LONGEST_CALL_SECONDS):
            return await super().do_request(*args, **kwargs)


def connect(token: str, api_url: str, *, retrying: bool = True) -> ExtBot[bool]:
    """Nothing is sent until the bot is initialised."""
    try:
        request = _BoundedRequest(
            connect_timeout=_CONNECT_SECONDS,
            read_timeout=_READ_SECONDS,
            httpx_kwargs={"verify": _certificates()},
        )
    except (ValueError, httpx.InvalidURL):  # Its message would quote the password.
        raise ProxySettingError(
            "HTTPS_PROXY, HTTP_PROXY or ALL_PROXY: give a proxy as http://HOST:PORT or"
            " socks5://HOST:PORT."
        ) from None
    no_previews = LinkPreviewOptions(is_disabled=True)  # Telegram would fetch a draft's links.
    return ExtBot(
        token,
        base_url=f"{api_url}/bot",
        request=request,
        get_updates_request=request,
        defaults=Defaults(parse_mode=ParseMode.HTML, link_preview_options=no_previews),
        rate_limiter=Retries() if retrying else None,
    )
