"""A card's views, its notes and its corrections."""

from dataclasses import replace

from bot.dialogue import Attachment, Reply, Request, say
from bot.review import adjusting, card, full_text, notes, toasts
from bot.review.buttons import GiveCredit, Note, Open, Show, Tune, Unnote, View
from bot.review.card import Card
from bot.screens.screen import Screen
from core.entries import queries
from core.entries.history import standing_notes
from core.intake import crediting
from core.review import answers, inbox, rounds, usual, windows


def load(
    request: Request, entry_id: int, round_id: int | None = None, reply_id: int | None = None
) -> Card:
    app = request.app
    shown = Card(queries.look_up(app, entry_id), request.now)
    if round_id:
        at = rounds.show(app, round_id)
        return replace(shown, at=at, usual=at.usual.get(shown.entry.surface))
    reply = inbox.look_up(app, reply_id) if reply_id else None
    return replace(shown, usual=usual.for_card(app, shown.entry), reply=reply)


def open_card(request: Request, button: Open) -> Reply:
    return say(card.card(load(request, button.entry, reply_id=button.reply)))


def show(request: Request, button: Show) -> Reply:
    shown = _card_of(request, button)
    match button.view:
        case View.FULL:
            return _full_text(request, shown)
        case View.TUNE:
            return Reply(edit=adjusting.tuning(shown))
        case View.SKILL:
            return Reply(edit=_skills(request, shown, button.page))
        case View.NOTES:
            return Reply(edit=_notes(request, shown, button.page))
        case _:
            return Reply(edit=card.card(shown, button.view))


def tune(request: Request, button: Tune) -> Reply:
    windows.retune(request.app, button.entry, button.surface, button.days, request.user)
    return Reply(edit=adjusting.tuning(_card_of(request, button)))


def credit(request: Request, button: GiveCredit) -> Reply:
    wanted = {button.skill} if button.skill else set()
    if button.beside:
        choices = crediting.choices(request.app, button.entry)
        wanted |= {choice.artifact_id for choice in choices if choice.credited}
    crediting.assign(request.app, button.entry, wanted)
    return Reply(edit=_skills(request, _card_of(request, button), page=0))


def ask_for_note(request: Request, button: Note) -> Reply:
    shown = _card_of(request, button)
    return Reply(edit=card.card(shown), send=[notes.prompt(shown)])


def take_note(request: Request, about: Note) -> Reply:
    note = answers.note(request.app, about.entry, request.text, request.user, request.key)
    return say(notes.noted(about.entry, note, was_cut=len(request.text) > answers.MAX_NOTE))


def remove_note(request: Request, button: Unnote) -> Reply:
    answers.remove_note(request.app, button.entry, button.note, request.user)
    if not button.on_card:
        return Reply(edit=notes.removed(button.entry))
    shown = _card_of(request, button)
    return Reply(toasts.NOTE_REMOVED, edit=_notes(request, shown, page=0))


def _card_of(request: Request, button: Show | Tune | GiveCredit | Note | Unnote) -> Card:
    return load(request, button.entry, button.round, button.reply)


def _full_text(request: Request, shown: Card) -> Reply:
    earlier = queries.earlier_drafts(request.app, shown.entry)
    if full_text.fits_a_message(shown, earlier):
        return Reply(edit=full_text.full_text(shown, earlier))
    content = full_text.as_file(shown, earlier).encode("utf-8-sig")
    file = Attachment(f"{shown.entry.ref}.txt", content)
    return Reply(full_text.AS_A_FILE, edit=card.card(shown), attach=lambda: file)


def _skills(request: Request, shown: Card, page: int) -> Screen:
    return adjusting.skills(shown, crediting.choices(request.app, shown.entry.id), page)


def _notes(request: Request, shown: Card, page: int) -> Screen:
    return notes.reader(shown, standing_notes(queries.history_of(request.app, shown.entry)), page)
