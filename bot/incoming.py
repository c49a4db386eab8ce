"""An update, reduced to what the bot needs to know of it."""

import re
from dataclasses import replace

from telegram import (
    Message,
    MessageEntity,
    MessageOrigin,
    MessageOriginChannel,
    MessageOriginChat,
    MessageOriginHiddenUser,
    MessageOriginUser,
    Update,
    User,
)
from telegram.ext import filters

from bot.dialogue import Quoted, Request
from bot.screens.screen import label
from core.app import App
from core.digest.audience import Chat
from core.team import Viewer
from core.text import clean

_NAME_LENGTH = 40


def read(app: App, update: Update, bot: User) -> Request | None:
    """None for what no person said to this bot: a service message, or another bot's command."""
    user, tap = update.effective_user, update.callback_query
    message = update.message or update.edited_message
    about = tap.message if tap else message
    if user is None or about is None or filters.StatusUpdate.ALL.check_update(update):
        return None
    # A plain reply has a thread too, in which Telegram lets no bot write.
    in_topic = isinstance(about, Message) and about.is_topic_message
    chat = Chat(about.chat.id, getattr(about, "message_thread_id", None) if in_topic else None)
    seen_from_here = replace(app, viewer=Viewer(None if chat.is_group else user.id))
    name = label(user.full_name, _NAME_LENGTH)
    request = Request(seen_from_here, chat, user.id, name, about.message_id)
    if message:
        return _with_words(_with_envelope(request, message, bot), message, bot)
    return replace(request, tap=(tap and tap.data) or "", sent_at=int(about.date.timestamp()))


def _with_envelope(request: Request, message: Message, bot: User) -> Request:
    sent_at, origin = int(message.date.timestamp()), message.forward_origin
    return replace(
        request,
        key=f"telegram:{request.chat.id}:{message.id}:{sent_at}",  # A new bot numbers afresh.
        sent_at=sent_at,
        edited_at=int(message.edit_date.timestamp()) if message.edit_date else None,
        quoted=_quoted(message.reply_to_message, bot),
        sender=label(_sender(origin), 2 * _NAME_LENGTH) if origin else None,
        album=message.media_group_id,
        has_file=bool(message.effective_attachment),
        is_anonymous=message.sender_chat is not None,
    )


def _with_words(request: Request, message: Message, bot: User) -> Request | None:
    entities = message.entities or message.caption_entities
    text = _with_links(clean(message.text or message.caption or ""), entities).strip()
    mention, command = f"@{bot.username}".lower(), None
    opens_with_command = any(e.type == e.BOT_COMMAND and e.offset == 0 for e in entities)
    if opens_with_command and request.sender is None:  # Someone else's words are never obeyed.
        first, *rest = text.split(maxsplit=1)
        command, at, addressee = first[1:].lower().partition("@")
        if at and at + addressee != mention:
            if request.in_group:
                return None
            command = first
        text, is_mentioned = "".join(rest), bool(at)
    else:
        text, mentions = re.subn(rf"(?i)^{mention}\b\W*|\s*{mention}$", "", text)
        is_mentioned = mentions > 0
    is_addressed = not request.in_group or is_mentioned or request.quoted is not None
    return replace(request, command=command, text=text, is_addressed=is_addressed)


def _with_links(text: str, entities: tuple[MessageEntity, ...]) -> str:
    """An address that hides behind a word is written after it. Offsets count UTF-16 units."""
    units = text.encode("utf-16-le")
    for link in sorted((e for e in entities if e.url), key=lambda e: e.offset, reverse=True):
        end = 2 * (link.offset + link.length)
        units = units[:end] + f" ({link.url})".encode("utf-16-le") + units[end:]
    return units.decode("utf-16-le", "replace")


def _quoted(message: Message | None, bot: User) -> Quoted | None:
    is_ours = message and message.from_user and message.from_user.id == bot.id
    # In a forum, whatever replies to nothing is delivered as a reply to the topic's creation.
    if not (message and is_ours) or message.forum_topic_created:
        return None
    rows = message.reply_markup.inline_keyboard if message.reply_markup else ()
    pressed = (button.callback_data for row in rows for button in row)
    return Quoted(message.message_id, [str(data) for data in pressed if data])


def _sender(origin: MessageOrigin) -> str:
    match origin:
        case MessageOriginUser():
            return origin.sender_user.full_name
        case MessageOriginHiddenUser():
            return origin.sender_user_name
        case MessageOriginChat():
            return origin.sender_chat.effective_name or ""
        case MessageOriginChannel():
            return origin.chat.effective_name or ""
    return ""
