"""Rounds and answers."""

from datetime import UTC, datetime

from bot import summary
from bot.dialogue import Reply, Request, say
from bot.mail.screens import mailbox_card
from bot.review import card_handlers
from bot.review.buttons import Choice, Judge, JudgeBatch, MarkOld, Resume, StartReview
from bot.review.card import Card
from bot.review.rounds import OUT_OF_DATE, marked_old, not_saved, saved
from bot.screens.screen import Screen
from core.digest.schedule import day_after
from core.entries import queries
from core.entries.history import Act
from core.reports.summary import Occasion, summarise
from core.review import answers, replies, rounds
from core.review.answers import Answer
from core.review.rounds import Round

_DELAY_DAYS = {Choice.WEEK: 7, Choice.FORTNIGHT: 14, Choice.MONTH: 30}


def start_round(request: Request, button: StartReview | None = None) -> Reply:
    app = request.app
    if not (begun := rounds.resume_or_start(app)):
        return say(summary.nothing_due(app, summarise(app, Occasion(request.chat_id, request.key))))
    silence = None if button and button.past_mail else mailbox_card(app, begun.id)
    return say(silence or card_handlers.round_card(app, begun))


def resume(request: Request, button: Resume) -> Reply:
    at = rounds.show(request.app, button.round)
    if at.card:
        return Reply(edit=card_handlers.round_card(request.app, at, button.near, button.view))
    return go_on(request, "", at, button.near)


def judge(request: Request, button: Judge) -> Reply:
    if button.round is None:
        return _judge_alone(request, button)
    changed, at = rounds.answer(request.app, button.round, _answer(request, button), request.user)
    toast = saved(button, changed) if changed else _not_saved(request, button)
    return go_on(request, toast, at, button.entry)


def judge_batch(request: Request, button: JudgeBatch) -> Reply:
    given = _answer(request, button)
    changed, at = rounds.answer_batch(request.app, button.round, given, request.user)
    toast = saved(button, changed) if changed else OUT_OF_DATE
    return go_on(request, toast, at, button.entry)


def mark_old(request: Request, button: MarkOld) -> Reply:
    batch = f"old:{button.offered}"
    if button.undo:
        number = answers.undo_marking(request.app, request.user, batch)
    else:
        offered = datetime.fromtimestamp(button.offered / 1000, UTC)
        number = answers.mark_old_unknown(request.app, request.user, batch, offered)
    return Reply(edit=marked_old(number, button))


def go_on(request: Request, toast: str, at: Round, near: int) -> Reply:
    """To the round's next card, or its summary."""
    if at.card is None:
        rounds.keep_place(request.app, at.id, request.chat_id, request.message_id)
    return Reply(toast, edit=round_screen(request, at, near))


def stay(request: Request, toast: str, shown: Card) -> Reply:
    """On a card outside a round, whose thread has changed."""
    redraw = summaries(request, shown.entry.thread)
    return Reply(toast, edit=card_handlers.drawn(shown), redraw=redraw)


def summaries(request: Request, thread: int) -> list[tuple[int, Screen]]:
    """Those in this chat that count the thread, as they should now read."""
    shown = rounds.summarised(request.app, thread, request.chat_id)
    return [
        (message_id, round_screen(request, at, thread, is_seen=False)) for message_id, at in shown
    ]


def round_screen(request: Request, at: Round, near: int, *, is_seen: bool = True) -> Screen:
    if at.card:
        shown = card_handlers.round_card(request.app, at, near)
    else:
        shown = summary.round_done(request.app, at, request.chat_id, is_seen=is_seen)
    return card_handlers.with_worth(shown, at.won, at.id)


def _judge_alone(request: Request, button: Judge) -> Reply:
    if button.reply:
        replies.keep_if_loose(request.app, button.reply, button.entry, request.user)
    changed = answers.answer(request.app, _answer(request, button), request.user)
    toast = saved(button) if changed else _not_saved(request, button)
    return stay(request, toast, card_handlers.load(request, button.entry, reply_id=button.reply))


def _not_saved(request: Request, button: Judge) -> str:
    return not_saved(button, queries.thread_of(request.app, button.entry), request.now)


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
