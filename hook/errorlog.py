"""`errors.jsonl`: where the hook, which must stay silent, says what went wrong."""

import json
from contextlib import suppress
from datetime import UTC, datetime

from core.errors import OutcomeError
from core.home import Home

MAX_BYTES = 1 << 20


def log_error(home: Home, stage: str, problem: str | Exception) -> None:
    message = problem if isinstance(problem, str) else describe(problem)
    row = {"ts": datetime.now(UTC).isoformat(timespec="seconds"), "stage": stage, "error": message}
    with suppress(OSError), home.errors.open("a") as log:  # On a full disk there is no one to tell.
        log.write(json.dumps(row) + "\n")


def rotate(home: Home) -> None:
    with suppress(OSError):
        if home.errors.stat().st_size > MAX_BYTES:
            home.errors.replace(f"{home.errors}.1")


def describe(error: Exception) -> str:
    """An unexpected error's own message may quote a draft, so only its type and place are kept."""
    if isinstance(error, OutcomeError | OSError):
        return str(error)
    import traceback

    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = (f"{frame.filename.rpartition('/')[2]}:{frame.lineno}" for frame in frames)
    return f"{type(error).__name__} at {' > '.join(places)}"
