"""A reply that was forwarded or pasted: finding its thread, and keeping it there."""

from collections.abc import Sequence
from datetime import datetime

from bot import buttons
from bot.dialogue import Reply, Request, say
from bot.finding import listings
from bot.finding.buttons import Among, Find, KeepReply, Offer, Track
from bot.review import card_handlers
from bot.review.buttons import Open
from bot.screens import words
from bot.screens.screen import Key, Screen, label, screen
from core.digest import chat_log
from core.entries import queries
from core.entries.model import Entry
from core.errors import OutcomeError
from core.review import inbox, replies
from core.review.inbox import Received


def place(request: Request, among: Among | None = None) -> Reply:
    """A clear match keeps it at once. An edit leaves it where it is."""
    app = request.app
    reply = inbox.keep(app, request.key, request.text, request.sender or "")
    if request.edited_at and (entry_id := replies.kept_with(app, reply)):
        return say(kept(request, reply, entry_id))
    member = queries.look_up(app, among.entry) if among else None
    found = replies.match(app, reply, member.batch if member else None)
    if found.is_clear:
        return say(kept(request, reply, found.entries[0].id))
    offered = found.entries
    if member and not offered:
        offered = queries.batch_of(app, member, listings.LIST_LENGTH).entries
    return say(_loose(request, reply, offered))


def choose(request: Request, button: KeepReply) -> Reply:
    return Reply(edit=kept(request, received(request, button.reply), button.entry))


def offer_others(request: Request, button: Offer) -> Reply:
    reply = received(request, button.reply)
    return Reply(edit=_loose(request, reply, replies.match(request.app, reply).entries))


def kept(request: Request, reply: Received, entry_id: int) -> Screen:
    replies.keep(request.app, reply, entry_id, request.user)
    [card] = card_handlers.open_card(request, Open(entry=entry_id, reply=reply.id)).send
    return card


def at_hand(request: Request) -> int | None:
    """The reply whose thread the person is looking for, if the bot's last answer was about one."""
    last = chat_log.last_for(request.app, request.chat, request.user_id)
    meaning = buttons.decode(last.on_reply) if last and last.on_reply else None
    return meaning.reply if isinstance(meaning, Find) else None


def received(request: Request, received_id: int) -> Received:
    if found := inbox.look_up(request.app, received_id):
        return found
    raise OutcomeError(listings.EXPIRED)


def _loose(request: Request, reply: Received, offered: Sequence[Entry]) -> Screen:
    replies.keep(request.app, reply, None, request.user)
    return _offers(reply, offered, request.now)


def _offers(reply: Received, entries: Sequence[Entry], now: datetime) -> Screen:
    def opener(entry: Entry) -> Key:
        name = words.name_of(entry.recipient, entry.summary)
        return Key(label(f"#{entry.id} {name}", 40), KeepReply(entry=entry.id, reply=reply.id))

    return screen(
        words.reply(reply),
        "<b>Which message does it answer?</b>" if entries else "No entry matches that.",
        *listings.signed_rows(entries, now),
        "It is not kept yet: I erase it after a day, unless you"
        f" {'choose one, ' if entries else ''}/find its entry or track it as something you sent.",
        keys=[
            *([opener(entry)] for entry in entries),
            [Key("🔎 Find", Find(reply=reply.id)), Key("➕ Track it", Track(text=reply.id))],
        ],
        on_reply=Find(reply=reply.id),
    )
