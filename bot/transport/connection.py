"""The way to Telegram, through the environment's proxy if there is one."""

import asyncio
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx
import socksio
from telegram import LinkPreviewOptions
from telegram.constants import ParseMode
from telegram.ext import Defaults, ExtBot
from telegram.request import HTTPXRequest

from bot.transport.retries import Retries
from core.errors import OutcomeError

_CONNECT_SECONDS = 10
_READ_SECONDS = 15


class ProxySettingError(OutcomeError):
    """The environment names a proxy that cannot be used."""


def connect(token: str, api_url: str, *, retrying: bool = True) -> ExtBot[bool]:
    """Nothing is sent until the bot is initialised."""
    transport = _Transport(proxy=_proxy(api_url))
    request = HTTPXRequest(read_timeout=_READ_SECONDS, httpx_kwargs={"transport": transport})
    no_previews = LinkPreviewOptions(is_disabled=True)  # Telegram would fetch a draft's links.
    return ExtBot(
        token,
        base_url=f"{api_url}/bot",
        request=request,
        get_updates_request=request,
        defaults=Defaults(parse_mode=ParseMode.HTML, link_preview_options=no_previews),
        rate_limiter=Retries() if retrying else None,
    )


def _proxy(api_url: str) -> httpx.Proxy | None:
    """Only the one that applies. httpx would stumble over any proxy variable, used or not."""
    target, proxies = urlsplit(api_url), getproxies()
    kind = next((kind for kind in (target.scheme, "all") if proxies.get(kind)), None)
    if kind is None or proxy_bypass(target.netloc):
        return None
    scheme, _, address = proxies[kind].strip().rpartition("://")
    scheme = {"": "http", "socks": "socks5"}.get(scheme.lower(), scheme)  # GNOME writes socks://.
    try:
        return httpx.Proxy(f"{scheme}://{address}")
    except (ValueError, httpx.InvalidURL):  # Its message would quote the password.
        raise ProxySettingError(
            f"{kind.upper()}_PROXY: give the proxy as http://HOST:PORT or socks5://HOST:PORT."
        ) from None


class _Transport(httpx.AsyncHTTPTransport):
    """Whatever fails before the request itself leaves is a `ConnectError`, and safe to try again.

    httpx reports a proxy that hangs up as it does a lost answer, and waits for ever on a SOCKS
    proxy that says nothing.
    """

    def __init__(self, proxy: httpx.Proxy | None) -> None:
        super().__init__(proxy=proxy)
        self._is_proxied = proxy is not None

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        connecting = asyncio.timeout(_CONNECT_SECONDS)

        async def trace(event: str, about: dict[str, object]) -> None:
            is_sending = event.endswith("send_request_headers.started")
            if is_sending and getattr(about["request"], "method", None) != b"CONNECT":
                connecting.reschedule(None)

        request.extensions["trace"] = trace
        try:
            async with connecting:
                return await super().handle_async_request(request)
        except (httpx.TransportError, socksio.SOCKSError, TimeoutError) as error:
            if connecting.when() is None:
                raise
            through = "through the proxy: " if self._is_proxied else ""
            raise httpx.ConnectError(f"{through}{str(error) or 'no answer'}") from error
