"""The bot's log. The libraries print the token in four places, so every line is read."""

import asyncio
import logging
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from pydantic import SecretStr
from telegram.error import TelegramError

from core.errors import OutcomeError
from core.store.schema import NewerSchemaError

_CHATTY = ("httpx", "httpcore", "telegram", "markdown_it", "tzlocal", "uvicorn")
_OLD_LOGS = 3
_REPEAT_SECONDS = 600

log = logging.getLogger(__name__)


class FaultLog:
    """For jobs that are tried again every few seconds: a lasting fault must not flood the log."""

    def __init__(self) -> None:
        self._logged_at: dict[str, float] = {}
        self._fatal: asyncio.Queue[Exception] = asyncio.Queue()

    def end_with(self, error: Exception) -> None:
        self._fatal.put_nowait(error)

    async def fatal(self) -> None:
        """Raises the first fault that only a restart can mend."""
        raise await self._fatal.get()

    @contextmanager
    def catching(self, then: Callable[[], None] = lambda: None) -> Iterator[None]:
        try:
            yield
        except NewerSchemaError as outdated:
            self.end_with(outdated)
        except Exception as error:
            now = time.monotonic()
            recent = {k: at for k, at in self._logged_at.items() if now - at < _REPEAT_SECONDS}
            if repr(error) not in recent:
                is_foreseen = isinstance(error, OutcomeError | OSError | TelegramError)
                log.error("%s", error, exc_info=not is_foreseen)
            self._logged_at = {repr(error): now} | recent
            then()


class _Redacting(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secret = re.compile("|".join(map(re.escape, secrets)) or "(?!)")

    def format(self, record: logging.LogRecord) -> str:
        return self._secret.sub("[secret]", super().format(record))


class _PrivateLog(RotatingFileHandler):
    """Only its owner can read it, or any rotated part of it: it may hold the pairing link."""

    def __init__(self, file: Path) -> None:
        for part in (file, *(Path(f"{file}.{n + 1}") for n in range(_OLD_LOGS))):
            if part.is_file():
                part.chmod(0o600)
        super().__init__(file, maxBytes=1 << 20, backupCount=_OLD_LOGS)

    def _open(self) -> TextIOWrapper:
        return open(self.baseFilename, "a", encoding="utf-8", opener=partial(os.open, mode=0o600))


def start_logging(level: int, *secrets: SecretStr | None, file: Path | None = None) -> None:
    # Only the part of a token after its colon is secret, and in a URL the colon may be encoded.
    given = filter(None, secrets)
    handler = _PrivateLog(file) if file else logging.StreamHandler()
    handler.setFormatter(_Redacting([one.get_secret_value().rpartition(":")[2] for one in given]))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in _CHATTY:  # Their debug lines would quote drafts.
        logging.getLogger(name).setLevel(logging.WARNING)
    # It warns of each tick that it skips while the last one waits for Telegram or the ledger.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    logging.getLogger("stamina").setLevel(logging.ERROR)  # Each failure has its line already.
    if level <= logging.DEBUG:
        logging.getLogger("httpx").setLevel(logging.INFO)
