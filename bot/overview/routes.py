"""Which handler takes which command and which button."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.dialogue import Reply, Request
from bot.overview import handlers as overview
from bot.overview.buttons import ChooseWindow, Pause, Practice, SendReport, Window

COMMANDS: dict[str, Callable[[Request], Reply]] = {
    "start": overview.start,
    "stats": overview.show_stats,
    "report": overview.send_report,
    "windows": overview.show_windows,
    "pause": overview.pause,
    "status": overview.show_status,
    "cancel": overview.cancel,
    "help": overview.show_help,
}

TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Practice: overview.practise,
    Window: overview.accept_window,
    ChooseWindow: overview.choose_window,
    SendReport: overview.send_report,
    Pause: overview.pause_for,
}
