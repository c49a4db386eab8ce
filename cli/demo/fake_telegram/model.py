"""What the stand-in's chats hold, and how its calls go wrong."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

OWNER = 1001
ANONYMOUS_ADMIN = 1087968824  # Telegram names this bot as the sender of all such admins.
BOT_ID = 7000000001
BOT_USERNAME = "outcome_review_demo_bot"

Json = dict[str, Any]
Kind = Literal["text", "photo", "document", "sticker", "voice"]


@dataclass(frozen=True)
class ChatButton:
    text: str
    data: str | None = None
    style: str | None = None
    url: str | None = None
    copies: str | None = None  # What it puts on the clipboard.


Keyboard = tuple[tuple[ChatButton, ...], ...]


@dataclass(frozen=True)
class ChatMessage:
    """A message at one moment. An edit makes a new value with the same id."""

    id: int
    chat_id: int
    sender: int
    date: int
    html: str = ""
    text: str = ""
    kind: Kind = "text"
    buttons: Keyboard = ()
    silent: bool = False
    force_reply: bool = False
    placeholder: str = ""
    file: bytes | None = field(default=None, repr=False)
    file_name: str | None = None
    reply_to: int | None = None
    edit_date: int | None = None
    topic: int | None = None
    forwarded_from: str | None = None
    album: str | None = None
    links: tuple[tuple[str, str], ...] = ()  # Words of the text, each with the address behind it.
    prompted: tuple[int, ...] | None = None  # Whose keyboards a prompt opens, if not everyone's.

    @property
    def from_bot(self) -> bool:
        return self.sender == BOT_ID

    def button(self, word: str) -> ChatButton | None:
        """The first button whose text contains the word, in any letter case."""
        buttons = (button for row in self.buttons for button in row)
        return next((b for b in buttons if word.casefold() in b.text.casefold()), None)


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class Call:
    """One request from the bot. Nested parameters are JSON text, as on the wire."""

    method: str
    params: Mapping[str, str]
    files: Mapping[str, Upload] = field(default_factory=dict)
    at: float = field(default_factory=time.monotonic, compare=False)


@dataclass(frozen=True)
class Fault:
    """An error reply or, with `after_delivery`, a call that works and is never answered.

    With `hangs`, the call waits until the stand-in closes.
    """

    status: int = 502
    description: str = "Bad Gateway"
    retry_after: int | None = None
    migrate_to: int | None = None
    after_delivery: bool = False
    hangs: bool = False


class ApiError(Exception):
    """Ends a call with an error reply."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.description)
        self.fault = fault


class BadRequestError(ApiError):
    """The bot asked for something that Telegram refuses: a mistake in the bot."""

    def __init__(self, reason: str) -> None:
        super().__init__(Fault(400, f"Bad Request: {reason}"))
