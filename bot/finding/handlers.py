"""Entries outside a round: /pending, /find, /track, /export and replies that arrive."""

import io
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bot.dialogue import Attachment, Reply, Request, say
from bot.finding import listings
from bot.finding.buttons import Batch, Find, Offer, Pending, Track, Voided
from bot.finding.listings import LIST_LENGTH
from bot.finding.replies import offers
from bot.overview import guidance
from bot.review import adjusting, card_handlers
from bot.review.buttons import Open
from bot.screens.screen import Screen
from core.entries import queries
from core.entries.model import Entry
from core.errors import OutcomeError
from core.exchange.entries.exporting import write_csv
from core.intake import storing
from core.intake.composing import by_hand
from core.review import inbox, replies
from core.review.inbox import Received
from core.search import finding

MAX_EXPORT_BYTES = 49_000_000  # Telegram takes 50 MB.


def pending(request: Request) -> Reply:
    return say(_pending(request, page=0))


def turn_pending(request: Request, button: Pending) -> Reply:
    if button.page is None:
        return pending(request)
    return Reply(edit=_pending(request, button.page))


def find(request: Request, reply_id: int | None = None) -> Reply:
    if not request.text:
        return say(listings.find_prompt(reply_id))
    found = finding.find(request.app, request.text, LIST_LENGTH)
    if not found.total:
        return say(listings.no_entry(request.text, reply_id))
    if found.total == 1:
        return card_handlers.open_card(request, Open(entry=found.entries[0].id, reply=reply_id))
    has_pages = found.total > LIST_LENGTH
    kept = inbox.keep(request.app, request.key, request.text).id if has_pages else None
    return say(listings.matches(request.text, found, Find(words=kept, reply=reply_id), request.now))


def turn_matches(request: Request, button: Find) -> Reply:
    if button.words is None:
        return say(listings.find_prompt(button.reply))
    text = _received(request, button.words).text
    found = finding.find(request.app, text, LIST_LENGTH, button.page * LIST_LENGTH)
    if found.entries:
        return Reply(edit=listings.matches(text, found, button, request.now))
    if button.page:  # There are fewer than there were.
        return turn_matches(request, button.model_copy(update={"page": 0}))
    return Reply(edit=listings.no_entry(text, button.reply))


def list_batch(request: Request, button: Batch) -> Reply:
    entry, page = queries.look_up(request.app, button.entry), button.page or 0
    found = queries.batch_of(request.app, entry, LIST_LENGTH, page * LIST_LENGTH)
    if not found.entries:
        raise OutcomeError(listings.NO_BATCH)
    listing = listings.batch(entry, found, page, request.now)
    return say(listing) if button.page is None else Reply(edit=listing)


def list_voided(request: Request, _: Voided) -> Reply:
    return find(replace(request, text=finding.VOIDED))


def track(request: Request) -> Reply:
    if not request.text:
        return say(listings.track_prompt())
    return say(_track(request, request.text, request.key))


def track_received(request: Request, button: Track) -> Reply:
    if button.text is None:
        return say(listings.track_prompt())
    received = _received(request, button.text)
    return Reply(edit=_track(request, received.text, received.key))


def place_reply(request: Request) -> Reply:
    sender = request.forwarded.sender if request.forwarded else ""
    reply = inbox.keep(request.app, request.key, request.text, sender)
    found = replies.match(request.app, reply)
    if found.is_clear:
        return card_handlers.open_card(request, Open(entry=found.entries[0].id, reply=reply.id))
    return say(offers(reply, found.entries, request.now))


def offer_others(request: Request, button: Offer) -> Reply:
    reply = _received(request, button.reply)
    return Reply(edit=offers(reply, replies.match(request.app, reply).entries, request.now))


def export(request: Request) -> Reply:
    return Reply(attach=partial(_spreadsheet, request))


def _pending(request: Request, page: int) -> Screen:
    found = queries.pending(request.app, LIST_LENGTH, page * LIST_LENGTH)
    if page and not (found.due.entries or found.waiting.entries):  # There are fewer by now.
        return _pending(request, page=0)
    return listings.pending(found, page, request.now)


def _track(request: Request, text: str, key: str) -> Screen:
    app = request.app
    entry = by_hand(app.home, text, app.now(), key=key)
    return adjusting.tuning(card_handlers.load(request, storing.add(app, entry).id))


def _received(request: Request, received_id: int) -> Received:
    if received := inbox.look_up(request.app, received_id):
        return received
    raise OutcomeError(listings.EXPIRED)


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
