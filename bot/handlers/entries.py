"""Entries outside a round: /pending, /find, /track and /export."""

import io
from collections.abc import Iterator
from functools import partial

from bot.buttons.entries import Tune, View
from bot.dialogue import Attachment, Reply, Request, say
from bot.screens import card, guidance, listings
from core.entries import intake, queries, windows
from core.entries.composing import by_hand
from core.entries.model import Entry
from core.errors import OutcomeError
from core.exchange.entry_export import write_csv

MAX_EXPORT_BYTES = 49_000_000  # Telegram takes 50 MB.


def pending(request: Request) -> Reply:
    return say(listings.pending(queries.pending(request.app, listings.LIST_LENGTH), request.now))


def find(request: Request) -> Reply:
    if not request.text:
        raise OutcomeError(guidance.FIND_HOW)
    if request.text.startswith("#") and queries.names_an_entry(request.text):
        return say(card.card(queries.look_up(request.app, request.text), request.now))
    found = queries.find(request.app, request.text, listings.LIST_LENGTH)
    if found.total == 1:
        return say(card.card(found.entries[0], request.now))
    return say(listings.matches(found, request.now))


def track(request: Request) -> Reply:
    if not request.text:
        raise OutcomeError(guidance.TRACK_HOW)
    app = request.app
    entry = intake.add(app, by_hand(app.home, request.text, app.now(), key=request.key))
    return say(card.card(entry, request.now, view=View.TUNE))


def tune(request: Request, button: Tune) -> Reply:
    entry = windows.retune(request.app, button.entry, button.surface, button.days)
    return Reply(edit=card.card(entry, request.now, view=View.TUNE))


def export(request: Request) -> Reply:
    return Reply(attach=partial(_spreadsheet, request))


def _spreadsheet(request: Request) -> Attachment:
    content = io.BytesIO()

    def while_it_fits() -> Iterator[Entry]:
        for entry in queries.every(request.app):
            if content.tell() > MAX_EXPORT_BYTES:
                raise OutcomeError(guidance.EXPORT_TOO_LARGE)
            yield entry

    with io.TextIOWrapper(content, "utf-8", newline="", write_through=True) as text:
        write_csv(while_it_fits(), text)
        return Attachment(f"outcomes-{request.now:%Y-%m-%d}.csv", content.getvalue())
