"""The spool: turns on their way to the ledger, one file each.

`TIME-PID.HARNESS.turn` is a payload as the hook got it. A worker replaces it with `….entry`, which
is masked and complete. Either gets `.rejected` added if it fails for a reason that will not pass.
"""

import errno
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from core.files import locked
from core.home import Home

TURN, ENTRY, REJECTED = ".turn", ".entry", ".rejected"
_ABANDONED_SECONDS = 600


def waiting(home: Home, suffix: str) -> list[Path]:
    """Oldest first."""
    return sorted(file for file in home.spool.iterdir() if file.suffix == suffix)


def fired_at(file: Path) -> float:
    return int(file.name.partition("-")[0]) / 1e9


def redate(file: Path, moment: float) -> None:
    """For the demo, whose clock runs ahead of the hook's."""
    file.rename(file.with_name(f"{round(moment * 1e9)}-{file.name.partition('-')[2]}"))


def harness_of(file: Path) -> str:
    return file.name.split(".")[1]


def rejected_name(file: Path) -> Path:
    return file.with_name(file.name + REJECTED)


def drain(home: Home, deliver: Callable[[], None]) -> None:
    """One process delivers for all, so that an outage does not pile them up.

    It looks again after letting go, for an entry whose own worker found the lock taken just before.
    """
    while waiting(home, ENTRY):
        with locked(home.lock_file("delivery"), wait=False) as ours:
            if not ours:
                return
            deliver()


def is_out_of_space(error: Exception) -> bool:
    """Such a failure is not the turn's fault, so the turn waits instead of being rejected."""
    return isinstance(error, OSError) and error.errno in {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}


def retry_rejected(home: Home) -> None:
    for file in waiting(home, REJECTED):
        with suppress(FileNotFoundError):
            file.rename(file.with_suffix(""))


def sweep(home: Home) -> None:
    """Remove what a hook left when it was killed in mid-write: it has not been masked."""
    for file in waiting(home, ".part"):
        with suppress(FileNotFoundError):
            if time.time() - file.stat().st_mtime > _ABANDONED_SECONDS:
                file.unlink()
