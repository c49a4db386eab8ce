"""What Telegram would remember about one bot."""

import secrets
import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from cli.demo.fake_telegram.model import BOT_ID, OWNER, Call, ChatMessage, Fault, Json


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
