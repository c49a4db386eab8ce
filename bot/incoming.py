"""An update, reduced to what the bot needs to know of it."""

import re
from dataclasses import dataclass, replace

from telegram import (
    CallbackQuery,
    Message,
    MessageOrigin,
    MessageOriginChannel,
    MessageOriginChat,
    MessageOriginHiddenUser,
    MessageOriginUser,
    Update,
    User,
)
from telegram.ext import filters

from bot.dialogue import Forwarded
from bot.screens.screen import label
from core.digest.audience import Chat
from core.text import clean

_NAME_LENGTH = 40


@dataclass(frozen=True)
class Quoted:
    """A message of the bot's that a user replies to, as it looks in the chat."""

    message_id: int
    text: str
    buttons: list[str]


@dataclass(frozen=True)
class Incoming:
    chat: Chat
    message_id: int  # The user's message, or the one that holds the button.
    user_id: int
    user_name: str
    tap: CallbackQuery | None = None
    sent_at: int = 0
    command: str | None = None  # In lower case, and only if it may be meant for this bot.
    text: str = ""  # Or a caption. Without the command.
    quoted: Quoted | None = None
    forwarded: Forwarded | None = None
    is_addressed: bool = True  # In a group, most of what is said is not meant for the bot.
    is_anonymous: bool = False  # Sent in the name of a group or a channel.

    @property
    def is_private(self) -> bool:
        return self.chat.id == self.user_id


def read(update: Update, bot: User) -> Incoming | None:
    """None for what no person said to this bot: a service message, or another bot's command."""
    user, tap = update.effective_user, update.callback_query
    about = tap.message if tap else update.message
    if user is None or about is None or filters.StatusUpdate.ALL.check_update(update):
        return None
    # A plain reply has a thread too, in which Telegram lets no bot write.
    in_topic = isinstance(about, Message) and about.is_topic_message
    chat = Chat(about.chat.id, getattr(about, "message_thread_id", None) if in_topic else None)
    name = label(user.full_name, _NAME_LENGTH)
    incoming = Incoming(chat, about.message_id, user.id, name, tap)
    return _with_content(incoming, update.message, bot) if update.message else incoming


def _with_content(incoming: Incoming, message: Message, bot: User) -> Incoming | None:
    text = clean(message.text or message.caption or "").strip()
    mention, origin = f"@{bot.username}", message.forward_origin
    command = None
    if filters.COMMAND.filter(message) and not origin:  # Someone else's words are never obeyed.
        first, *rest = text.split(maxsplit=1)
        command, at, addressee = first[1:].lower().partition("@")
        if at and at + addressee != mention.lower() and not incoming.is_private:
            return None
        text, is_mentioned = "".join(rest), bool(at)
        command = command if at + addressee in {"", mention.lower()} else first
    else:
        text, mentions = re.subn(rf"(?i)^{mention}\b\W*|\s*{mention}$", "", text)
        is_mentioned = mentions > 0
    quoted = _quoted(message.reply_to_message, bot)
    return replace(
        incoming,
        sent_at=int(message.date.timestamp()),
        command=command,
        text=text,
        quoted=quoted,
        forwarded=Forwarded(label(_sender(origin), 80), origin.date) if origin else None,
        is_addressed=incoming.is_private or is_mentioned or quoted is not None,
        is_anonymous=message.sender_chat is not None,
    )


def _quoted(message: Message | None, bot: User) -> Quoted | None:
    is_ours = message and message.from_user and message.from_user.id == bot.id
    # In a forum, whatever replies to nothing is delivered as a reply to the topic's creation.
    if not (message and is_ours) or message.forum_topic_created:
        return None
    rows = message.reply_markup.inline_keyboard if message.reply_markup else ()
    buttons = [str(button.callback_data) for row in rows for button in row]
    return Quoted(message.message_id, message.text or "", buttons)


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
