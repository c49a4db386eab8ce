"""The spool: turns on their way to the ledger, one file each.

`TIME-PID.HARNESS.turn` is a payload as the hook got it. A worker replaces it with `….entry`, which
is masked and complete. Either gets `.rejected` added if it fails for a reason that will not pass.
"""

import time
from contextlib import suppress
from pathlib import Path

from core.home import Home

TURN, ENTRY, REJECTED = ".turn", ".entry", ".rejected"
_ABANDONED_SECONDS = 600


def waiting(home: Home, suffix: str) -> list[Path]:
    """Oldest first."""
    return sorted(file for file in home.spool.iterdir() if file.suffix == suffix)


def fired_at(file: Path) -> float:
    return int(file.name.partition("-")[0]) / 1e9


def harness_of(file: Path) -> str:
    return file.name.split(".")[1]


def rejected_name(file: Path) -> Path:
    return file.with_name(file.name + REJECTED)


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
