"""The bot's log. The libraries print the token in four places, so every line is read."""

import logging
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from logging.handlers import RotatingFileHandler
from pathlib import Path

from pydantic import SecretStr
from telegram.error import TelegramError

from core.errors import OutcomeError

_CHATTY = ("httpx", "httpcore", "telegram", "markdown_it", "tzlocal")
_REPEAT_SECONDS = 600

log = logging.getLogger(__name__)


class FaultLog:
    """For jobs that are tried again every few seconds: a lasting fault must not flood the log."""

    def __init__(self) -> None:
        self._logged_at: dict[str, float] = {}

    @contextmanager
    def catching(self, then: Callable[[], None] = lambda: None) -> Iterator[None]:
        try:
            yield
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


def start_logging(level: int, *secrets: SecretStr | None, file: Path | None = None) -> None:
    # Only the part of a token after its colon is secret, and in a URL the colon may be encoded.
    given = filter(None, secrets)
    handler = _rotating(file) if file else logging.StreamHandler()
    handler.setFormatter(_Redacting([one.get_secret_value().rpartition(":")[2] for one in given]))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in _CHATTY:  # Their debug lines would quote drafts.
        logging.getLogger(name).setLevel(logging.WARNING)
    # It warns of each tick that it skips while the last one waits for Telegram or the ledger.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    if level <= logging.DEBUG:
        logging.getLogger("httpx").setLevel(logging.INFO)


def _rotating(file: Path) -> logging.Handler:
    file.touch(mode=0o600)  # It may hold the pairing link.
    return RotatingFileHandler(file, maxBytes=1 << 20, backupCount=3, encoding="utf-8")
