"""From what a person did to the handler's reply, behind one guard. It never talks to Telegram."""

from dataclasses import replace

from bot import buttons
from bot.dialogue import Reply, Request, say
from bot.incoming import Incoming, Quoted
from bot.overview import guidance, handlers
from bot.review import round_handlers
from bot.routes import ANSWERS, COMMANDS, TAPS
from bot.screens import refusals
from core.app import App, Viewer
from core.digest import audience, chat_log
from core.digest.audience import Access
from core.digest.chat_log import Drawn
from core.errors import LedgerUnavailableError, OutcomeError


def respond(app: App, incoming: Incoming) -> Reply:
    is_for_us = incoming.is_addressed or incoming.command in COMMANDS
    if incoming.is_anonymous:
        return say(refusals.anonymous()) if is_for_us else Reply()
    if incoming.command == "start" and incoming.text and incoming.is_private:
        flaw = audience.open_link(app, incoming.user_id, incoming.text, incoming.user_name)
        if flaw:
            is_in = _standing(app, incoming).is_admitted
            return say(refusals.bad_link(flaw, incoming.user_id, is_in))
    standing = _standing(app, incoming)
    if not standing.is_admitted:
        return _turn_away(incoming)
    request = _request(app, incoming)
    if incoming.tap:
        return _tapped(request, incoming.tap.data or "", standing)
    if incoming.command is None:
        return _written(request, incoming, standing)
    handler = COMMANDS.get(incoming.command, handlers.unknown_command)
    return handler(request) if is_for_us else Reply()


def _standing(app: App, incoming: Incoming) -> Access:
    """A command that needs no ledger, such as /help, also works while the ledger is away."""
    try:
        return audience.standing(app, incoming.user_id)
    except LedgerUnavailableError:
        if incoming.command and incoming.user_id in app.settings.allowed_users:
            return Access(is_admitted=True, was_restored=True)
        raise


def _turn_away(incoming: Incoming) -> Reply:
    if incoming.tap:
        return Reply(guidance.PRIVATE)
    is_knocking = incoming.command == "start" and incoming.is_private
    return say(guidance.stranger(incoming.user_id)) if is_knocking else Reply()


def _request(app: App, incoming: Incoming) -> Request:
    return Request(
        app=replace(app, viewer=Viewer(incoming.user_id if incoming.is_private else None)),
        user=f"telegram:{incoming.user_id} ({incoming.user_name})",
        chat_id=incoming.chat.id,
        message_id=incoming.message_id,
        sent_at=incoming.sent_at,
        text=incoming.text,
        quoted=incoming.quoted.text if incoming.quoted else "",
        forwarded=incoming.forwarded,
        user_id=incoming.user_id,
    )


def _tapped(request: Request, data: str, standing: Access) -> Reply:
    button = buttons.decode(data)
    if button is None:
        return Reply(guidance.UNKNOWN_BUTTON)
    if standing.was_restored:
        # Numbers are given out afresh after a restore. Those that this ledger drew are its own.
        drawn = chat_log.look_up(request.app, request.chat_id, request.message_id)
        if drawn is None or data not in drawn.buttons:
            return Reply(refusals.OUT_OF_DATE, send=[refusals.out_of_date()])
    return TAPS[type(button)](request, button)


def _written(request: Request, incoming: Incoming, standing: Access) -> Reply:
    if incoming.quoted:
        drawn = _as_drawn(request, incoming.quoted)
        if drawn is None and standing.was_restored:
            return say(refusals.out_of_date())
        meaning = drawn.on_reply if drawn else None
    else:
        meaning = chat_log.open_prompt(request.app, request.chat_id, request.user_id)
    if not (meaning or incoming.is_addressed):
        return Reply()
    answering = buttons.decode(meaning) if meaning else None
    if not request.text:
        return say(refusals.no_words(answering))
    if answering and type(answering) in ANSWERS and not request.forwarded:
        return _answered(request, answering)
    return round_handlers.take_text(replace(request, answering=answering))


def _answered(request: Request, asked: buttons.Button) -> Reply:
    try:
        return ANSWERS[type(asked)](request, asked)
    except LedgerUnavailableError:
        raise
    except OutcomeError as refusal:
        return say(refusals.ask_again(str(refusal), asked))


def _as_drawn(request: Request, quoted: Quoted) -> Drawn | None:
    """None if the message has changed without the ledger's knowledge, as it has after a restore."""
    drawn = chat_log.look_up(request.app, request.chat_id, quoted.message_id)
    return drawn if drawn and drawn.buttons == quoted.buttons else None
