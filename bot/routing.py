"""From what a person did to the handler's reply, behind one guard. It never talks to Telegram."""

from dataclasses import replace
from datetime import UTC, datetime

from bot import buttons, conversation, refusals
from bot.dialogue import Reply, Request, say
from bot.routes import AFRESH, COMMANDS, TAPS
from core.digest import audience, chat_log
from core.digest.audience import Access
from core.errors import LedgerUnavailableError


def respond(request: Request, started_at: int) -> Reply:
    """`started_at` is when this process began to draw messages."""
    if request.command in COMMANDS:
        request = replace(request, is_addressed=True)
    if request.is_anonymous:
        return say(refusals.anonymous()) if request.is_addressed else Reply()
    if request.command == "start" and request.text and not request.in_group:
        flaw = audience.open_link(request.app, request.user_id, request.text, request.user_name)
        if flaw:
            return say(refusals.bad_link(flaw, request.user_id, _access(request).is_admitted))
        request = replace(request, text="")
    access = _access(request)
    if not access.is_admitted:
        return _turn_away(request)
    if request.tap is not None:
        return _tapped(request, request.tap, access, started_at)
    return conversation.hear(request, was_restored=access.was_restored)


def _access(request: Request) -> Access:
    """A command that needs no ledger, such as /help, also works while the ledger is away."""
    try:
        return audience.standing(request.app, request.user_id)
    except LedgerUnavailableError:
        if request.command and request.user_id in request.app.settings.allowed_users:
            return Access(is_admitted=True, was_restored=True)
        raise


def _turn_away(request: Request) -> Reply:
    if request.tap is not None:
        return Reply(refusals.PRIVATE)
    is_knocking = request.command == "start" and not request.in_group
    return say(refusals.stranger(request.user_id)) if is_knocking else Reply()


def _tapped(request: Request, data: str, access: Access, started_at: int) -> Reply:
    button = buttons.decode(data)
    if button is None or type(button) not in TAPS:
        return _afresh(request, tag=data.partition(":")[0])
    if _is_of_another_ledger(request, access, started_at):
        return Reply(refusals.OUT_OF_DATE, send=[refusals.out_of_date()])
    return TAPS[type(button)](request, button)


def _is_of_another_ledger(request: Request, access: Access, started_at: int) -> bool:
    """A restored or new ledger gives numbers out afresh. The buttons that it drew are its own."""
    where = request.app, request.chat_id, request.message_id
    if access.was_restored:
        drawn = chat_log.look_up(*where)
        return drawn is None or request.tap not in drawn.buttons
    sent = datetime.fromtimestamp(request.sent_at, UTC)
    return 0 < request.sent_at < started_at and chat_log.predates_ledger(*where, sent)


def _afresh(request: Request, tag: str) -> Reply:
    """A button that is no longer known gives way to the first screen of its subject."""
    fresh = COMMANDS[AFRESH.get(tag, "review")](request)
    return replace(fresh, toast=refusals.UNKNOWN_BUTTON, edit=fresh.send[0], send=fresh.send[1:])
