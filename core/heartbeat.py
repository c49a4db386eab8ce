"""Whether a bot is alive on this machine. It writes `Home.heartbeat`, also while standing by."""

import time

from core.home import Home

SILENCE_SECONDS = 120


def beat(home: Home, fault: str | None = None) -> None:
    """`fault` says why the bot, though alive, hears nothing."""
    home.heartbeat.write_text(fault or "", encoding="utf-8")


def is_beating(home: Home) -> bool:
    """Alive, and able to hear."""
    return _last_word(home) == ""


def fault(home: Home) -> str | None:
    return _last_word(home) or None


def _last_word(home: Home) -> str | None:
    try:
        is_recent = abs(time.time() - home.heartbeat.stat().st_mtime) <= SILENCE_SECONDS
        return home.heartbeat.read_text(encoding="utf-8", errors="replace") if is_recent else None
    except FileNotFoundError:
        return None
