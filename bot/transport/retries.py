"""Which of Telegram's failures to wait out, and which to pass on."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from datetime import timedelta
from typing import Any

import httpx
from telegram.error import BadRequest, NetworkError, RetryAfter, TelegramError
from telegram.ext import BaseRateLimiter

_BACKOFF_SECONDS = (0.5, 2, 5)
_LONGEST_WAIT_SECONDS = 60  # Updates queue behind a wait, and Telegram drops a tap after 150 s.

log = logging.getLogger(__name__)


def is_temporary(error: TelegramError) -> bool:
    """The library makes `BadRequest` a kind of `NetworkError`, though no retry can mend it."""
    return isinstance(error, RetryAfter | NetworkError) and not isinstance(error, BadRequest)


def may_have_arrived(error: TelegramError) -> bool:
    """The request went out and no answer came. One that never left is always a `ConnectError`."""
    cause = error.__cause__
    return isinstance(cause, httpx.HTTPError) and not isinstance(cause, httpx.ConnectError)


def flood_wait(error: TelegramError) -> float | None:
    if not isinstance(error, RetryAfter):
        return None
    wait = error.retry_after  # The library is in the middle of changing its type.
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


class Retries(BaseRateLimiter[bool]):
    """The library passes each call but getUpdates through this. `rate_limit_args` means "once"."""

    async def initialize(self) -> None:
        """Nothing to set up."""

    async def shutdown(self) -> None:
        """Nothing to release."""

    async def process_request(
        self,
        callback: Callable[..., Coroutine[Any, Any, Any]],
        args: Any,
        kwargs: dict[str, Any],
        endpoint: str,
        data: dict[str, Any],
        rate_limit_args: bool | None,
    ) -> Any:
        attempt = 0
        while True:
            try:
                return await callback(*args, **kwargs)
            except TelegramError as error:
                wait = None if rate_limit_args else _wait_before_retry(endpoint, error, attempt)
                if wait is None:
                    raise
                log.warning("%s failed (%s). Trying again in %g s.", endpoint, error, wait)
            await asyncio.sleep(wait)
            attempt += 1


def _wait_before_retry(endpoint: str, error: TelegramError, attempt: int) -> float | None:
    would_repeat = endpoint.startswith("send") and may_have_arrived(error)
    too_late_by_then = endpoint == "answerCallbackQuery"
    if not is_temporary(error) or would_repeat or too_late_by_then:
        return None
    if attempt >= len(_BACKOFF_SECONDS):
        return None
    wait = flood_wait(error) or _BACKOFF_SECONDS[attempt]
    return wait if wait <= _LONGEST_WAIT_SECONDS else None
