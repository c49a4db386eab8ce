"""Which of Telegram's failures to wait out, and which to pass on."""

import logging
from collections.abc import Callable, Coroutine
from datetime import timedelta
from functools import partial
from typing import Any

import httpx
import stamina
from telegram.error import BadRequest, NetworkError, RetryAfter, TelegramError
from telegram.ext import BaseRateLimiter

_NEVER_LEFT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_LONGEST_WAIT_SECONDS = 60  # Updates queue behind a wait, and Telegram drops a tap after 150 s.

log = logging.getLogger(__name__)


def is_temporary(error: TelegramError) -> bool:
    """The library makes `BadRequest` a kind of `NetworkError`, though no retry can mend it."""
    return isinstance(error, RetryAfter | NetworkError) and not isinstance(error, BadRequest)


def may_have_arrived(error: TelegramError) -> bool:
    """The request went out and no answer came."""
    cause = error.__cause__
    return isinstance(cause, httpx.HTTPError) and not isinstance(cause, _NEVER_LEFT)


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
        if rate_limit_args:
            return await callback(*args, **kwargs)
        retrying = stamina.retry(
            on=partial(_is_worth_retrying, endpoint),
            attempts=4,
            timeout=None,
            wait_initial=0.5,
            wait_exp_base=4,
            wait_jitter=0,
        )
        return await retrying(callback)(*args, **kwargs)


def _is_worth_retrying(endpoint: str, error: BaseException) -> bool | float:
    """A number says how long to wait first."""
    if not (isinstance(error, TelegramError) and is_temporary(error)):
        return False
    would_repeat = endpoint.startswith("send") and may_have_arrived(error)
    wait = flood_wait(error)
    too_late_by_then = endpoint == "answerCallbackQuery"
    if would_repeat or too_late_by_then or (wait or 0) > _LONGEST_WAIT_SECONDS:
        return False
    log.warning("%s failed: %s", endpoint, error)
    return wait or True
