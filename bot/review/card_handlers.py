"""A card's views, its notes and its corrections."""

from dataclasses import replace

from bot.dialogue import Attachment, Reply, Request, say
from bot.mail.wording import evidence, is_not_in_sent
from bot.review import adjusting, card, texts
from bot.review.buttons import GiveCredit, Note, Open, Show, Tune, Unnote, View
from bot.review.card import Card
from bot.review.rounds import batch
from bot.screens.screen import Screen
from bot.threads import screens
from core.app import App
from core.entries import queries
from core.entries.history import Thread
from core.intake import crediting
from core.mail import health
from core.review import answers, inbox, predictions, rounds, windows
from core.review.rounds import Round
from core.threads import joining, worth


def load(
    request: Request, entry_id: int, round_id: int | None = None, reply_id: int | None = None
) -> Card:
    app = request.app
    thread = queries.thread_of(app, entry_id)
    shown = _card(app, thread, entry_id, rounds.show(app, round_id) if round_id else None)
    return replace(shown, reply=inbox.look_up(app, reply_id)) if reply_id else shown


def card_of(app: App, entry_id: int) -> Screen:
    return drawn(_card(app, queries.thread_of(app, entry_id), entry_id, None))


def drawn(shown: Card) -> Screen:
    return with_worth(card.card(shown), None if shown.at else shown.thread, None)


def round_card(app: App, at: Round, near: int | None = None, view: View = View.CARD) -> Screen:
    """Of a round that is not over."""
    assert at.card
    if at.card_of(at.card.first.id)[1:]:
        return batch(at, at.card, app.local_now(), near, view, _is_unsent(app, at, at.card))
    return card.card(_card(app, at.card, at.card.first.id, at))


def with_worth(shown: Screen, thread: Thread | None, round_id: int | None) -> Screen:
    if thread is None or not worth.is_wanted(thread):
        return shown
    return screens.with_amounts(shown, thread, worth.amounts_in(thread), round_id)


def thread_view(app: App, shown: Card) -> Screen:
    return screens.messages(
        shown, joining.likely_threads(app, shown.entry.id, screens.MOST_TO_JOIN)
    )


def open_card(request: Request, button: Open) -> Reply:
    return say(drawn(load(request, button.entry, reply_id=button.reply)))


def show(request: Request, button: Show) -> Reply:
    shown = _pressed(request, button)
    match button.view:
        case View.FULL:
            return _full_text(request, shown)
        case View.TUNE:
            return Reply(edit=adjusting.tuning(shown))
        case View.SKILL:
            return Reply(edit=_skills(request, shown, button.page))
        case View.NOTES:
            return Reply(edit=texts.note_reader(shown, button.page))
        case View.THREAD:
            return Reply(edit=thread_view(request.app, shown))
        case View.WORTH:
            return Reply(edit=screens.amounts(shown, worth.amounts_in(shown.thread)))
        case View.CARD:
            return Reply(edit=drawn(shown))
        case View.LATER | View.MORE:
            return Reply(edit=card.card(shown, button.view))


def tune(request: Request, button: Tune) -> Reply:
    windows.retune(request.app, button.entry, button.surface, button.days, request.user)
    return Reply(edit=adjusting.tuning(_pressed(request, button)))


def credit(request: Request, button: GiveCredit) -> Reply:
    wanted = {button.skill} if button.skill else set()
    if button.beside:
        choices = crediting.choices(request.app, button.entry)
        wanted |= {choice.artifact_id for choice in choices if choice.credited}
    crediting.assign(request.app, button.entry, wanted)
    return Reply(edit=_skills(request, _pressed(request, button), page=0))


def ask_for_note(request: Request, button: Note) -> Reply:
    shown = _pressed(request, button)
    return Reply(edit=card.card(shown), send=[texts.note_prompt(shown)])


def take_note(request: Request, about: Note) -> Reply:
    note = answers.note(request.app, about.entry, request.text, request.user, request.key)
    return say(texts.noted(note, was_cut=len(request.text) > answers.MAX_NOTE))


def remove_note(request: Request, button: Unnote) -> Reply:
    answers.remove_note(request.app, button.entry, button.note, request.user)
    if not button.on_card:
        return Reply(edit=texts.note_removed(button.entry))
    return Reply(texts.NOTE_REMOVED, edit=texts.note_reader(_pressed(request, button), page=0))


def _card(app: App, thread: Thread, entry_id: int, at: Round | None) -> Card:
    first, now = thread.first, app.local_now()
    usual = at.usual.get(first.surface) if at else predictions.in_place_of_one(app, first)
    read_until = at.mail_read_until if at else health.read_until(app)
    return Card(thread, thread.entry(entry_id), now, at, usual, evidence(thread, read_until, now))


def _is_unsent(app: App, at: Round, turn: Thread) -> bool:
    """Whether the mailbox has no trace of any that are left on the batch's card."""
    if not is_not_in_sent(turn, at.mail_read_until):
        return False
    left = [member.id for member in at.card_of(turn.first.id) if member.is_left]
    return all(is_not_in_sent(one, at.mail_read_until) for one in queries.threads_of(app, left))


def _pressed(request: Request, button: Show | Tune | GiveCredit | Note | Unnote) -> Card:
    return load(request, button.entry, button.round, button.reply)


def _full_text(request: Request, shown: Card) -> Reply:
    earlier = queries.earlier_drafts(request.app, shown.message)
    if in_a_message := texts.full_text(shown, earlier):
        return Reply(edit=in_a_message)
    content = texts.as_file(shown, earlier).encode("utf-8-sig")
    file = Attachment(f"entry-{shown.entry.id}.txt", content)
    return Reply(texts.AS_A_FILE, edit=card.card(shown), attach=lambda: file)


def _skills(request: Request, shown: Card, page: int) -> Screen:
    return adjusting.skills(shown, crediting.choices(request.app, shown.entry.id), page)
