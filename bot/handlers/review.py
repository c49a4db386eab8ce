"""Rounds and cards."""

from datetime import UTC, datetime

from bot.buttons.entries import Choice, Judge, MarkOld, Note, Open, Review, Show, View
from bot.dialogue import Attachment, Reply, Request, say
from bot.screens import card, guidance, summary
from bot.screens.screen import Screen, screen
from core.digest.schedule import day_after
from core.entries import queries, review, rounds
from core.entries.history import Act
from core.entries.model import Entry
from core.entries.rounds import Round
from core.reports.payoff import payoff

_DELAY_DAYS = {Choice.WEEK: 7, Choice.FORTNIGHT: 14, Choice.MONTH: 30}


def start_round(request: Request, _: Review | None = None) -> Reply:
    if begun := rounds.resume_or_start(request.app):
        return say(_round(request, begun))
    return say(summary.nothing_due(queries.latest_capture(request.app), request.now))


def judge(request: Request, button: Judge) -> Reply:
    answer = review.Answer(button.entry, *_meaning(request, button), button.revision, button.round)
    if review.answer(request.app, answer, request.user):
        toast = card.saved(button)
    else:
        toast = card.not_saved(queries.look_up(request.app, button.entry))
    if button.round:
        return Reply(toast, edit=_round(request, rounds.show(request.app, button.round)))
    return Reply(toast, edit=card.card(queries.look_up(request.app, button.entry), request.now))


def show(request: Request, button: Show) -> Reply:
    entry, at = _place(request, button)
    if button.view is View.FULL and not card.fits_a_message(entry):
        file = Attachment(f"{entry.ref}.txt", card.as_file(entry).encode("utf-8-sig"))
        return Reply(edit=card.card(entry, request.now, at), attach=lambda: file)
    return Reply(edit=card.card(entry, request.now, at, button.view))


def open_card(request: Request, button: Open) -> Reply:
    return say(card.card(queries.look_up(request.app, button.entry), request.now))


def ask_for_note(request: Request, button: Note) -> Reply:
    entry, at = _place(request, button)
    return Reply(edit=card.card(entry, request.now, at), send=[card.note_prompt(entry)])


def take_text(request: Request) -> Reply:
    """Text that is no command is a note, if it replies to a card or to the prompt for one."""
    if entry_id := card.noted_entry(request.quoted):
        review.note(request.app, entry_id, request.text, request.user, request.key)
        return say(card.noted(entry_id))
    return Reply() if request.in_group else say(screen(guidance.PLAIN_TEXT))


def mark_old(request: Request, button: MarkOld) -> Reply:
    batch = f"old:{button.offered}"
    if button.undo:
        number = review.undo_marking(request.app, request.user, batch)
    else:
        offered = datetime.fromtimestamp(button.offered / 1000, UTC)
        number = review.mark_old_unknown(request.app, request.user, batch, offered)
    return Reply(edit=summary.marked_old(number, button))


def _place(request: Request, button: Show | Note) -> tuple[Entry, Round | None]:
    at = rounds.show(request.app, button.round) if button.round else None
    return queries.look_up(request.app, button.entry), at


def _round(request: Request, at: Round) -> Screen:
    if at.card:
        return card.card(at.card, request.now, at)
    return summary.summary(at, payoff(request.app, at), request.now)


def _meaning(request: Request, button: Judge) -> tuple[Act, str]:
    match choice := button.choice:
        case Choice.WEEK | Choice.FORTNIGHT | Choice.MONTH:
            due = queries.look_up(request.app, button.entry).due_at.astimezone(request.now.tzinfo)
            return Act.LATER, day_after(max(request.now, due), _DELAY_DAYS[choice]).isoformat()
        case Choice.NEVER_SENT | Choice.NOT_HIGH_STAKES:
            return Act.VOID, choice
        case Choice.SKIP | Choice.UNDO:
            return Act(choice), ""
        case _:
            return Act.LABEL, choice
