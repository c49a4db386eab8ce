"""When this machine next reads its mailbox. Every worker asks, so this imports next to nothing."""

import time
from pathlib import Path

from core.files import write_atomically
from core.home import Home

INTERVAL_SECONDS = 3_600
LONGEST_PAUSE_SECONDS = 86_400


def is_due(home: Home) -> bool:
    """False on a machine that has never read one."""
    return _file(home).exists() and not is_resting(home, time.time())


def is_resting(home: Home, now: float) -> bool:
    """A longer wait than any that we set means that the clock was put back."""
    try:
        return 0 < float(_file(home).read_text()) - now <= LONGEST_PAUSE_SECONDS
    except (OSError, ValueError):
        return False


def rest(home: Home, now: float, seconds: float = 0) -> None:
    pause = min(max(seconds, INTERVAL_SECONDS), LONGEST_PAUSE_SECONDS)
    write_atomically(_file(home), str(int(now + pause)).encode())


def resume(home: Home) -> None:
    write_atomically(_file(home), b"0")


def stop(home: Home) -> None:
    _file(home).unlink(missing_ok=True)


def _file(home: Home) -> Path:
    return home.path / "next-mail-sync"
