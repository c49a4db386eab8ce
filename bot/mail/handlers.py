"""The mailbox's buttons and answers, with their handlers."""

from bot.dialogue import Reply, Request, say
from bot.mail import screens
from bot.mail.buttons import ConfirmSilence, WhatISent
from bot.review.round_handlers import round_screen
from bot.screens.screen import Screen
from core.entries import queries
from core.mail import recording, silence
from core.review import rounds


def confirm_silence(request: Request, button: ConfirmSilence) -> Reply:
    """The round goes on in a new message, so that Undo stays where it was."""
    if button.undo:
        found = silence.undo(request.app, button.showing, request.user)
        return Reply("Undone", edit=screens.offer(found, button.round))
    found, changed = silence.confirm(request.app, button.showing, request.user)
    rest = [_rest_of(request, button.round)] if changed else []
    return Reply("Saved" * changed, edit=screens.confirmed(found, button.round), send=rest)


def _rest_of(request: Request, round_id: int) -> Screen:
    return round_screen(request, rounds.show(request.app, round_id), near=0)


def ask_what_was_sent(request: Request, button: WhatISent) -> Reply:
    return say(screens.ask_what_was_sent(queries.look_up(request.app, button.entry)))


def take_what_was_sent(request: Request, about: WhatISent) -> Reply:
    entry = recording.what_i_sent(request.app, about.entry, request.text)
    return say(screens.kept_what_was_sent(entry))


TAPS = {ConfirmSilence: confirm_silence, WhatISent: ask_what_was_sent}
ANSWERS = {WhatISent: take_what_was_sent}
