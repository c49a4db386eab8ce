"""Which handler takes which command, button and typed answer."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.dialogue import Reply, Request
from bot.overview import handlers as overview
from bot.overview.buttons import Cancel, ChooseWindow, Pause, Practice, SendReport, Window

COMMANDS: dict[str, Callable[[Request], Reply]] = {
    "status": overview.show_status,
    "stats": overview.show_stats,
    "report": overview.send_report,
    "windows": overview.show_windows,
    "pause": overview.pause,
    "resume": overview.resume,
    "start": overview.start,
    "cancel": overview.cancel,
    "help": overview.show_help,
}

TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Practice: overview.practise,
    Window: overview.accept_window,
    ChooseWindow: overview.choose_window,
    SendReport: overview.send_report,
    Pause: overview.pause_for,
    Cancel: overview.cancel,
}

ANSWERS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Pause: overview.take_pause,
    ChooseWindow: overview.take_window,
}
