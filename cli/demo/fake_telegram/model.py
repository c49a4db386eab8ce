"""What Telegram would remember about one bot, and how its calls go wrong."""

import secrets
import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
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

    With `hangs`, the call waits until the fake closes.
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


class BotState:
    """Shared by the bot's side and the users' side. Read it under `lock`; write in `changing`."""

    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.version = 0
        self.closed = False
        self.token = f"{BOT_ID}:{secrets.token_urlsafe(26)}"
        self.webhook = ""
        self.commands: dict[str, str] = {}
        self.webhook_error: Json = {}
        self.chats = {OWNER}
        self.closed_chats: dict[int, Fault] = {}
        self.topics: set[tuple[int, int]] = set()
        self.actions: dict[int, str] = {}
        self.privacy_mode = False
        self.messages: dict[int, ChatMessage] = {}
        self.updates: list[Json] = []
        self.allowed_updates: list[str] = []
        self.poller: Call | None = None
        self.open_queries: set[str] = set()
        self.answers: dict[str, str] = {}
        self.calls: list[Call] = []
        self.refusals: list[str] = []
        self.faults: defaultdict[str, deque[Fault]] = defaultdict(deque)
        self._update_ids = count(1)

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self.lock:
            try:
                yield
            finally:
                self.announce()

    def announce(self) -> None:
        self.version += 1
        self.lock.notify_all()

    def blank_message(self, chat_id: int, sender: int) -> ChatMessage:
        return ChatMessage(len(self.messages) + 1, chat_id, sender, date=int(time.time()))

    def queue_update(self, kind: str, content: Json) -> None:
        if not self.allowed_updates or kind in self.allowed_updates:
            self.updates.append({"update_id": next(self._update_ids), kind: content})
