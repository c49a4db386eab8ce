"""/start, /help, /status, /stats, /windows and /pause."""

from datetime import datetime
from functools import partial

from bot import options
from bot.buttons.overview import Pause, Practice, Window
from bot.chart import chart_of
from bot.dialogue import Reply, Request, say
from bot.screens import guidance, overview
from bot.screens.screen import Screen, screen
from core.digest import delivery
from core.digest.pausing import pause_end
from core.entries import statistics, windows
from core.reports.ranking import rank
from core.scoring.score import Ordering
from core.status import status


def start(request: Request) -> Reply:
    delivery.retry_refused(request.app)  # Unblocking the bot sends /start.
    return say(guidance.welcome(status(request.app), request.now), guidance.practice(None))


def practise(_: Request, button: Practice) -> Reply:
    return Reply(edit=guidance.practice(button.outcome))


def show_help(_: Request) -> Reply:
    return say(guidance.help_text())


def unknown_command(_: Request) -> Reply:
    return say(screen(guidance.UNKNOWN_COMMAND))


def show_status(request: Request) -> Reply:
    group_id = request.chat_id if request.in_group else None
    return say(overview.status(status(request.app), request.now, group_id))


def stats(request: Request) -> Reply:
    figures, scores = statistics.gather(request.app), rank(request.app, Ordering()).scores
    chart = partial(chart_of, figures, scores) if figures.outcomes or scores else None
    return Reply(send=[overview.stats(figures, scores)], attach=chart)


def show_windows(request: Request) -> Reply:
    if request.text:
        windows.choose(request.app, *options.window(request.text))
    return say(overview.windows(*windows.overview(request.app)))


def accept_window(request: Request, button: Window) -> Reply:
    windows.choose(request.app, button.surface, button.days)
    return say(overview.windows(*windows.overview(request.app)))


def pause(request: Request) -> Reply:
    if not request.text:
        return say(overview.pause_offer(status(request.app), request.now))
    until = None if options.means_resume(request.text) else pause_end(request.text, request.now)
    return say(_pause(request, until))


def pause_for(request: Request, button: Pause) -> Reply:
    until = pause_end(f"{button.days} days", request.now) if button.days else None
    return Reply(edit=_pause(request, until))


def _pause(request: Request, until: datetime | None) -> Screen:
    return overview.paused(until, delivery.pause(request.app, until), request.now)
