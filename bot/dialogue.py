"""What a handler is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from bot.screens.screen import Screen
from core.app import App
from core.digest.audience import Chat


class Quoted(NamedTuple):
    """A message of the bot's that a user replies to, as it looks in the chat."""

    message_id: int
    buttons: list[str]


@dataclass(frozen=True)
class Request:
    """A tap, or a message. A handler sees messages that arrived together as one."""

    app: App  # Its `viewer` is this chat.
    chat: Chat
    user_id: int
    user_name: str
    message_id: int  # The user's message, or the one that holds the button.
    tap: str | None = None  # The button's data.
    key: str = ""  # The same whenever this input is handled: delivered again, continued or edited.
    sent_at: int = 0  # Of that message, by Telegram's clock.
    edited_at: int | None = None
    command: str | None = None  # In lower case, and only if it may be meant for this bot.
    text: str = ""  # Or a caption. Without the command.
    quoted: Quoted | None = None
    sender: str | None = None  # Who first wrote it, if it is a forward. The name may be empty.
    album: str | None = None
    has_file: bool = False
    is_addressed: bool = True  # In a group, most of what is said is not meant for the bot.
    is_anonymous: bool = False  # Sent in the name of a group or a channel.

    @property
    def user(self) -> str:
        """As the ledger records it."""
        return f"telegram:{self.user_id} ({self.user_name})"

    @property
    def now(self) -> datetime:
        return self.app.local_now()

    @property
    def chat_id(self) -> int:
        return self.chat.id

    @property
    def in_group(self) -> bool:
        return self.chat.is_group


@dataclass(frozen=True)
class Attachment:
    name: str  # A PNG is sent as a picture.
    content: bytes
    caption: Screen | None = None  # Of at most 1,024 characters.


@dataclass(frozen=True)
class Reply:
    toast: str = ""
    edit: Screen | None = None  # Replaces the message that holds the button.
    send: Sequence[Screen] = ()
    attach: Callable[[], Attachment] | None = None  # Made in the background: no tap waits for it.
    redraw: Sequence[tuple[int, Screen]] = ()  # Other messages of the chat, by id, if still there.
    is_picture: bool = False  # What the chat says is coming, while `attach` is being made.
    edit_id: int | None = None  # The message that `edit` replaces, where no button was tapped.
    input_key: str = ""  # Of the input that it answers, which a later part may continue.


def say(*screens: Screen) -> Reply:
    return Reply(send=screens)
