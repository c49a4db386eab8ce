"""Entries outside a round: /pending, /find, /track and /export."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, TextIO

from bot import refusals
from bot.buttons import Button
from bot.dialogue import Attachment, Reply, Request, say
from bot.finding import listings, replies
from bot.finding.buttons import Among, Batch, Find, KeepReply, Offer, Pending, Track, Voided
from bot.finding.listings import LIST_LENGTH
from bot.review import adjusting, card_handlers
from bot.review.buttons import Open
from bot.screens.screen import Screen
from core.entries import queries
from core.entries.model import Entry
from core.errors import OutcomeError
from core.exchange.entries.exporting import as_json, write_csv
from core.intake import storing
from core.intake.composing import by_hand
from core.review import inbox
from core.search import finding

MAX_EXPORT_BYTES = 49_000_000  # Telegram takes 50 MB.


def pending(request: Request) -> Reply:
    return say(_pending(request, page=0))


def turn_pending(request: Request, button: Pending) -> Reply:
    if button.page is None:
        return pending(request)
    return Reply(edit=_pending(request, button.page))


def find(request: Request) -> Reply:
    asked = Find(reply=replies.at_hand(request))
    return search(request, asked) if request.text else say(listings.find_prompt(asked.reply))


def search(request: Request, asked: Find) -> Reply:
    found = finding.find(request.app, request.text, LIST_LENGTH)
    if not found.total:
        return say(listings.no_entry(request.text, asked.reply, refusals.not_an_answer(request)))
    if found.total > 1:
        has_pages = found.total > LIST_LENGTH
        kept = inbox.keep(request.app, request.key, request.text).id if has_pages else None
        return say(
            listings.matches(request.text, found, Find(words=kept, reply=asked.reply), request.now)
        )
    if asked.reply:
        return say(
            replies.kept(request, replies.received(request, asked.reply), found.entries[0].id)
        )
    return card_handlers.open_card(request, Open(entry=found.entries[0].id))


def turn_matches(request: Request, button: Find) -> Reply:
    if button.words is None:
        return say(listings.find_prompt(button.reply))
    text = replies.received(request, button.words).text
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
    key = f"voided:{request.chat_id}"
    return search(replace(request, command="find", text=finding.VOIDED, key=key), Find())


def track(request: Request, _: Track | None = None) -> Reply:
    if not request.text:
        return say(listings.track_prompt())
    return say(_track(request, request.text, request.key))


def track_received(request: Request, button: Track) -> Reply:
    if button.text is None:
        return say(listings.track_prompt())
    received = replies.received(request, button.text)
    return Reply(edit=_track(request, received.text, received.key))


def export(request: Request) -> Reply:
    kind = request.text.lower().lstrip("-–—.") or "csv"
    if kind not in _WRITERS:
        raise OutcomeError(listings.EXPORT_HOW)
    return Reply(send=[listings.export_is_coming(kind)], attach=partial(_exported, request, kind))


def _pending(request: Request, page: int) -> Screen:
    found = queries.pending(request.app, LIST_LENGTH, page * LIST_LENGTH)
    if page and not (found.due.entries or found.waiting.entries):  # There are fewer by now.
        return _pending(request, page=0)
    return listings.pending(found, page, request.now)


def _track(request: Request, text: str, key: str) -> Screen:
    app = request.app
    entry = by_hand(app.home, text, app.now(), key=key)
    return adjusting.tuning(card_handlers.load(request, storing.add(app, entry).id))


def _write_json(entries: Iterable[Entry], out: TextIO) -> None:
    """The list that `outcome list --json` gives, an entry at a time."""
    out.write("[")
    for number, entry in enumerate(entries):
        out.write(",\n" if number else "\n")
        out.write(json.dumps(as_json(entry), ensure_ascii=False))
    out.write("\n]\n")


_WRITERS: dict[str, Callable[[Iterable[Entry], TextIO], object]] = {
    "csv": write_csv,
    "json": _write_json,
}


def _exported(request: Request, kind: str) -> Attachment:
    content = io.BytesIO()

    def while_it_fits() -> Iterator[Entry]:
        for entry in queries.every(request.app):
            if content.tell() > MAX_EXPORT_BYTES:
                raise OutcomeError(listings.EXPORT_TOO_LARGE)
            yield entry

    with io.TextIOWrapper(content, "utf-8", newline="", write_through=True) as text:
        _WRITERS[kind](while_it_fits(), text)
        return Attachment(f"outcomes-{request.now:%Y-%m-%d}.{kind}", content.getvalue())


COMMANDS: dict[str, Callable[[Request], Reply]] = {
    "pending": pending,
    "find": find,
    "track": track,
    "export": export,
}

TAPS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Pending: turn_pending,
    Find: turn_matches,
    Batch: list_batch,
    Voided: list_voided,
    Track: track_received,
    Offer: replies.offer_others,
    KeepReply: replies.choose,
}

ANSWERS: dict[type[Button], Callable[[Request, Any], Reply]] = {
    Find: search,
    Track: track,
    Among: replies.place,
}
