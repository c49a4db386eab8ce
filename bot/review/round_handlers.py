"""Rounds, answers, and text that is no command."""

from datetime import UTC, datetime

from bot.dialogue import Reply, Request, say
from bot.finding import handlers
from bot.finding.buttons import Find, Track
from bot.review import card, card_handlers, notes, summary, toasts
from bot.review.buttons import Choice, Judge, JudgeBatch, MarkOld, Note, Resume, StartReview
from bot.review.rounds import current
from bot.screens.screen import Screen
from core.digest.schedule import day_after
from core.entries import queries
from core.entries.history import Act
from core.reports.round_summary import payoff
from core.review import answers, inbox, replies, rounds
from core.review.answers import Answer
from core.review.rounds import Round

_DELAY_DAYS = {Choice.WEEK: 7, Choice.FORTNIGHT: 14, Choice.MONTH: 30}


def start_round(request: Request, _: StartReview | None = None) -> Reply:
    if begun := rounds.resume_or_start(request.app):
        return say(current(begun, request.now))
    return say(summary.nothing_due(queries.latest_capture(request.app), request.now))


def resume(request: Request, button: Resume) -> Reply:
    at = rounds.show(request.app, button.round)
    if at.card:
        return Reply(edit=current(at, request.now, button.near, button.view))
    return _go_on(request, "", at, button.near)


def judge(request: Request, button: Judge) -> Reply:
    if button.round is None:
        toast = _judge_alone(request, button)
        shown = card_handlers.load(request, button.entry, reply_id=button.reply)
        return Reply(toast, edit=card.card(shown), redraw=_summaries(request, button.entry))
    changed, at = rounds.answer(request.app, button.round, _answer(request, button), request.user)
    toast = toasts.saved(button, changed) if changed else _not_saved(request, button)
    return _go_on(request, toast, at, button.entry)


def judge_batch(request: Request, button: JudgeBatch) -> Reply:
    given = _answer(request, button)
    changed, at = rounds.answer_batch(request.app, button.round, given, request.user)
    toast = toasts.saved(button, changed) if changed else toasts.OUT_OF_DATE
    return _go_on(request, toast, at, button.entry)


def take_text(request: Request) -> Reply:
    """It is what the message that it answers has asked for, or else somebody's reply."""
    match request.answering or notes.meant_by(request.quoted):
        case Note() as about:
            return card_handlers.take_note(request, about)
        case Track():
            return handlers.track(request)
        case Find(reply=reply_id) if not request.forwarded:
            return handlers.find(request, reply_id)
        case _:
            return handlers.place_reply(request)


def mark_old(request: Request, button: MarkOld) -> Reply:
    batch = f"old:{button.offered}"
    if button.undo:
        number = answers.undo_marking(request.app, request.user, batch)
    else:
        offered = datetime.fromtimestamp(button.offered / 1000, UTC)
        number = answers.mark_old_unknown(request.app, request.user, batch, offered)
    return Reply(edit=summary.marked_old(number, button))


def _judge_alone(request: Request, button: Judge) -> str:
    app, given = request.app, _answer(request, button)
    if (
        given.action is not Act.UNDO
        and button.reply
        and (reply := inbox.look_up(app, button.reply))
    ):
        changed = replies.answer(app, given, reply, request.user)
    else:
        changed = answers.answer(app, given, request.user)
    return toasts.saved(button) if changed else _not_saved(request, button)


def _not_saved(request: Request, button: Judge) -> str:
    entry = queries.look_up(request.app, button.entry)
    return toasts.not_saved(button, entry, queries.history_of(request.app, entry), request.now)


def _go_on(request: Request, toast: str, at: Round, near: int) -> Reply:
    if at.card is None:
        rounds.keep_place(request.app, at.id, request.chat_id, request.message_id)
    return Reply(toast, edit=_round(request, at, near))


def _summaries(request: Request, entry_id: int) -> list[tuple[int, Screen]]:
    shown = rounds.summarised(request.app, entry_id, request.chat_id)
    return [(message_id, _round(request, at, entry_id)) for message_id, at in shown]


def _round(request: Request, at: Round, near: int) -> Screen:
    if at.card:
        return current(at, request.now, near)
    return summary.summary(at, payoff(request.app, at), request.now)


def _answer(request: Request, button: Judge | JudgeBatch) -> Answer:
    return Answer(button.entry, *_meaning(request, button), button.revision)


def _meaning(request: Request, button: Judge | JudgeBatch) -> tuple[Act, str]:
    match choice := button.choice:
        case Choice.WEEK | Choice.FORTNIGHT | Choice.MONTH:
            since = request.now
            if isinstance(button, Judge):  # It may not be due yet, unlike any on a batch's card.
                due = queries.look_up(request.app, button.entry).due_at
                since = max(since, due.astimezone(since.tzinfo))
            return Act.LATER, day_after(since, _DELAY_DAYS[choice]).isoformat()
        case Choice.NEVER_SENT | Choice.NOT_HIGH_STAKES | Choice.BOUNCED:
            return Act.VOID, choice
        case Choice.SKIP | Choice.UNDO:
            return Act(choice), ""
        case _:
            return Act.LABEL, choice
