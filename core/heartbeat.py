"""Whether a bot is alive on this machine. It touches `Home.heartbeat`, also while standing by."""

import time

from core.home import Home

SILENCE_SECONDS = 120


def is_beating(home: Home) -> bool:
    try:
        return abs(time.time() - home.heartbeat.stat().st_mtime) <= SILENCE_SECONDS
    except FileNotFoundError:
        return False
