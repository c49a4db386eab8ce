"""/quiet, a win's worth, and correcting a thread."""

from collections.abc import Callable
from typing import Any

from bot.buttons import Button
from bot.dialogue import Reply, Request, say
from bot.review import card, card_handlers, round_handlers
from bot.review.rounds import OUT_OF_DATE
from bot.screens.screen import Screen
from bot.threads import screens
from bot.threads.buttons import AskWorth, Chase, Join, LetGo, Part, SetWorth
from core.entries import queries
from core.entries.history import Act
from core.entries.model import Entry, Outcome, Worth
from core.review import answers, rounds
from core.review.answers import Answer
from core.threads import joining, quiet, worth


def list_quiet(request: Request, button: Chase | None = None) -> Reply:
    if button is None or button.page is None:
        return say(_quiet(request, 0))
    return Reply(edit=_quiet(request, button.page))


def let_go(request: Request, button: LetGo) -> Reply:
    said = (Act.UNDO, "") if button.undo else (Act.LABEL, Outcome.NEUTRAL)
    if not answers.answer(request.app, Answer(button.entry, *said, button.revision), request.user):
        return Reply(OUT_OF_DATE, edit=_quiet(request, button.page))
    gone = None if button.undo else queries.look_up(request.app, button.entry)
    return Reply(edit=_quiet(request, button.page, gone))


def set_worth(request: Request, button: SetWorth) -> Reply:
    amount = Worth.from_stored(button.worth) if button.worth else None
    thread = worth.keep(request.app, button.entry, amount, request.user)
    toast = screens.worth_saved(thread.first)
    if button.round:
        at = rounds.show(request.app, button.round)
        return round_handlers.go_on(request, toast, at, button.entry)
    return round_handlers.stay(request, toast, card_handlers.load(request, button.entry))


def ask_worth(request: Request, button: AskWorth) -> Reply:
    return say(screens.amount_question(queries.look_up(request.app, button.entry)))


def take_worth(request: Request, about: AskWorth) -> Reply:
    currency = worth.currency_of(queries.thread_of(request.app, about.entry))
    thread = worth.keep(request.app, about.entry, worth.read(request.text, currency), request.user)
    redraw = round_handlers.summaries(request, thread.first.id)
    return Reply(send=[screens.amount_taken(thread.entry(about.entry))], redraw=redraw)


def join(request: Request, button: Join) -> Reply:
    if button.other is None:
        queries.look_up(request.app, button.entry)
        return say(screens.join_question(button))
    thread = joining.join(request.app, button.entry, button.other, request.user)
    shown = card_handlers.load(request, thread.first.id, button.round)
    toast = screens.joined(button.entry, thread)
    return Reply(toast, edit=card_handlers.thread_view(request.app, shown))


def take_number(request: Request, about: Join) -> Reply:
    other = queries.look_up(request.app, request.text.strip())
    thread = joining.join(request.app, about.entry, other.id, request.user)
    shown = card_handlers.load(request, thread.first.id)
    return say(card_handlers.thread_view(request.app, shown))


def part(request: Request, button: Part) -> Reply:
    app = request.app
    (joining.drop if button.unsent else joining.part)(app, button.message, request.user)
    shown = card_handlers.load(request, button.entry, button.round)
    after = card.card(shown) if button.unsent else card_handlers.thread_view(app, shown)
    return Reply(screens.parted(button), edit=after)


def _quiet(request: Request, page: int, gone: Entry | None = None) -> Screen:
    found = quiet.listed(request.app, screens.QUIET_PAGE + 1, page * screens.QUIET_PAGE)
    return screens.quiet(found, page, gone) if found or not page else _quiet(request, 0, gone)


COMMANDS: dict[str, Callable[[Request], Reply]] = {"quiet": list_quiet}

TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Chase: list_quiet,
    LetGo: let_go,
    SetWorth: set_worth,
    AskWorth: ask_worth,
    Join: join,
    Part: part,
}

ANSWERS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    AskWorth: take_worth,
    Join: take_number,
}
