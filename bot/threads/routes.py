"""Which handler takes which command, button and answer."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.dialogue import Reply, Request
from bot.threads import handlers
from bot.threads.buttons import AskWorth, Chase, Join, LetGo, Part, SetWorth

COMMANDS: dict[str, Callable[[Request], Reply]] = {"quiet": handlers.list_quiet}

TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Chase: handlers.list_quiet,
    LetGo: handlers.let_go,
    SetWorth: handlers.set_worth,
    AskWorth: handlers.ask_worth,
    Join: handlers.join,
    Part: handlers.part,
}

ANSWERS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    AskWorth: handlers.take_worth,
    Join: handlers.take_number,
}
