"""/start, /help, /status, /stats, /report, /windows and /pause."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

from bot import refusals
from bot.buttons import Button
from bot.chart import chart_of
from bot.dialogue import Attachment, Reply, Request, say
from bot.overview import guidance, screens
from bot.overview.buttons import Cancel, ChooseWindow, Pause, Practice, SendReport, Window
from bot.overview.stats import stats
from bot.screens.screen import Screen, screen
from core.digest import delivery
from core.digest.schedule import pause_end
from core.errors import OutcomeError
from core.reports import report
from core.reports.ranking import rank
from core.review import statistics, windows
from core.scoring.score import Ordering
from core.status import status
from core.surfaces import Surface

_WINDOW = re.compile(r"[-–—]*(?:([a-z]+)[\s=:]+)?(\d{1,9})\s*(?:d|days?)?")
_RESUME = re.compile(r"[-–—]*(off|resume|stop|end|cancel|0)")


def start(request: Request) -> Reply:
    delivery.retry_refused(request.app)  # Unblocking the bot sends /start.
    return say(guidance.welcome(status(request.app), request.now), guidance.practice(None))


def practise(_: Request, button: Practice) -> Reply:
    return Reply(edit=guidance.practice(button.outcome))


def show_help(request: Request) -> Reply:
    return say(guidance.help_text(in_group=request.in_group))


def cancel(_: Request, button: Cancel | None = None) -> Reply:
    """Any answer of the bot's ends its question, so there is nothing else to do."""
    left = screen("Left as it was. /help lists what I can do.")
    return Reply(edit=left) if button else say(left)


def show_status(request: Request) -> Reply:
    group_id = request.chat_id if request.in_group else None
    return say(screens.status(status(request.app), request.now, group_id))


def show_stats(request: Request) -> Reply:
    figures, scores = statistics.gather(request.app), rank(request.app, Ordering()).scores
    chart = partial(chart_of, request.app, figures, scores) if figures.outcomes or scores else None
    return Reply(send=[stats(figures, scores)], attach=chart, is_picture=True)


def send_report(request: Request, _: SendReport | None = None) -> Reply:
    name = f"outcome-report-{request.now:%Y-%m-%d}.html"
    return Reply(
        send=[guidance.report_is_coming()],
        attach=lambda: Attachment(name, report.as_html(request.app).encode()),
    )


def show_windows(request: Request) -> Reply:
    if request.text:
        return refusals.or_ask_again(take_window, request, ChooseWindow())
    return say(screens.windows(*windows.overview(request.app)))


def take_window(request: Request, asked: ChooseWindow) -> Reply:
    given = _WINDOW.fullmatch(request.text.lower())
    surface = given and (given[1] or asked.surface)
    if not given or surface not in list(Surface):
        raise OutcomeError(screens.DAYS_HOW if asked.surface else screens.WINDOWS_HOW)
    return say(_set_window(request, Surface(surface), int(given[2])))


def choose_window(request: Request, button: ChooseWindow) -> Reply:
    days, proposals = windows.overview(request.app)
    if button.surface:
        return Reply(edit=screens.window_choice(button.surface, days[button.surface]))
    return Reply(edit=screens.windows(days, proposals))


def accept_window(request: Request, button: Window) -> Reply:
    changed = _set_window(request, button.surface, button.days)
    return say(changed) if button.is_apart else Reply(edit=changed)


def pause(request: Request) -> Reply:
    if not request.text:
        return say(screens.pause_offer(status(request.app), request.now))
    return refusals.or_ask_again(take_pause, request, Pause(days=0))


def take_pause(request: Request, _: Pause) -> Reply:
    if _RESUME.fullmatch(request.text.lower()):
        return resume(request)
    return say(_pause(request, pause_end(request.text, request.now)))


def resume(request: Request) -> Reply:
    return say(_pause(request, None))


def pause_for(request: Request, button: Pause) -> Reply:
    until = pause_end(f"{button.days} days", request.now) if button.days else None
    return Reply(edit=_pause(request, until))


def _set_window(request: Request, surface: Surface, days: int) -> Screen:
    before, _ = windows.overview(request.app)
    windows.choose(request.app, surface, days)
    change = screens.WindowChange(surface, days, before[surface])
    return screens.windows(*windows.overview(request.app), change)


def _pause(request: Request, until: datetime | None) -> Screen:
    was_until = status(request.app).paused_until
    next_digest = delivery.pause(request.app, until)
    if until:
        return screens.paused(until, was_until, next_digest, request.now)
    return screens.resumed(was_until, next_digest, request.now)


COMMANDS: dict[str, Callable[[Request], Reply]] = {
    "status": show_status,
    "stats": show_stats,
    "report": send_report,
    "windows": show_windows,
    "pause": pause,
    "resume": resume,
    "start": start,
    "cancel": cancel,
    "help": show_help,
}

TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Practice: practise,
    Window: accept_window,
    ChooseWindow: choose_window,
    SendReport: send_report,
    Pause: pause_for,
    Cancel: cancel,
}

ANSWERS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Pause: take_pause,
    ChooseWindow: take_window,
}
