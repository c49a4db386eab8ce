"""What a handler is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.buttons import Button
from bot.screens.screen import Screen
from core.app import App


@dataclass(frozen=True)
class Forwarded:
    sender: str  # The name of who first wrote it. It may be empty.
    sent: datetime


@dataclass(frozen=True)
class Request:
    app: App  # Its `viewer` is this chat.
    user: str  # Who asks, as the ledger records it.
    chat_id: int
    message_id: int  # The user's message, or the one that holds the button.
    sent_at: int = 0  # Of the user's message. A new bot numbers its messages afresh.
    text: str = ""  # Without the command.
    quoted: str = ""  # The message of ours that it replies to.
    answering: Button | None = None  # The `on_reply` of that message, or of an open prompt.
    forwarded: Forwarded | None = None
    user_id: int = 0

    @property
    def now(self) -> datetime:
        return self.app.local_now()

    @property
    def in_group(self) -> bool:
        return self.chat_id < 0

    @property
    def key(self) -> str:
        """The same each time that Telegram delivers this message."""
        return f"telegram:{self.chat_id}:{self.message_id}:{self.sent_at}"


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


def say(*screens: Screen) -> Reply:
    return Reply(send=screens)
