"""Rounds and cards."""

from datetime import datetime

from bot import buttons
from bot.buttons import Choice, View
from bot.dialogue import Attachment, Reply, Request, say
from bot.screens import card, guidance, summary
from bot.screens.screen import Screen, screen
from core.digest.schedule import day_after
from core.entries import queries, review, rounds
from core.entries.history import Act
from core.entries.payoff import payoff
from core.entries.rounds import Round
from core.status import status

_DELAY_DAYS = {Choice.WEEK: 7, Choice.FORTNIGHT: 14, Choice.MONTH: 30}


def start_round(request: Request, _: buttons.Review | None = None) -> Reply:
    if begun := rounds.resume_or_start(request.app):
        return say(_round(request, begun))
    return say(summary.nothing_due(status(request.app).last_capture, request.now))


def judge(request: Request, button: buttons.Judge) -> Reply:
    act, value = _meaning(button.choice, request.now)
    answer = review.Answer(button.entry, act, value, button.revision, button.round)
    counted = review.answer(request.app, answer, request.user)
    if button.round:
        after = _round(request, rounds.show(request.app, button.round))
    else:
        after = card.card(queries.look_up(request.app, button.entry), request.now)
    return Reply(toast=card.saved(button) if counted else card.STALE, edit=after)


def show(request: Request, button: buttons.Show) -> Reply:
    at = rounds.show(request.app, button.round, button.entry) if button.round else None
    entry = (at and at.card) or queries.look_up(request.app, button.entry)
    if button.view is View.FULL and not card.fits_a_message(entry):
        file = Attachment(f"{entry.ref}.txt", card.as_file(entry).encode("utf-8-sig"))
        return Reply(edit=card.card(entry, request.now, at), attach=lambda: file)
    return Reply(edit=card.card(entry, request.now, at, button.view))


def open_card(request: Request, button: buttons.Open) -> Reply:
    return say(card.card(queries.look_up(request.app, button.entry), request.now))


def ask_for_note(request: Request, button: buttons.Note) -> Reply:
    return say(card.note_prompt(queries.look_up(request.app, button.entry)))


def take_text(request: Request) -> Reply:
    """Text that is no command is a note, if it replies to the prompt for one."""
    if entry_id := card.noted_entry(request.quoted):
        review.note(request.app, entry_id, request.text, request.user, request.key)
        return say(card.noted(entry_id))
    return Reply() if request.in_group else say(screen(guidance.PLAIN_TEXT))


def mark_old(request: Request, button: buttons.MarkOld) -> Reply:
    act = review.undo_marking if button.undo else review.mark_old_unknown
    number = act(request.app, request.user, f"old:{button.offered}")
    return Reply(edit=summary.marked_old(number, button))


def _round(request: Request, at: Round) -> Screen:
    if at.card:
        return card.card(at.card, request.now, at)
    return summary.summary(at, payoff(request.app, at), request.now)


def _meaning(choice: Choice, now: datetime) -> tuple[Act, str]:
    match choice:
        case Choice.WEEK | Choice.FORTNIGHT | Choice.MONTH:
            return Act.LATER, day_after(now, _DELAY_DAYS[choice]).isoformat()
        case Choice.NEVER_SENT | Choice.NOT_HIGH_STAKES:
            return Act.VOID, choice
        case Choice.SKIP | Choice.UNDO:
            return Act(choice), ""
        case _:
            return Act.LABEL, choice
