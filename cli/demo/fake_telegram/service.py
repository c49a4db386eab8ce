"""The fake Telegram as its users see it: read the chat, write, tap, wait and break things."""

import re
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any, Self, TypeVar

from cli.demo.fake_telegram import endpoint, limits, wire
from cli.demo.fake_telegram.loopback import LoopbackServer
from cli.demo.fake_telegram.methods import METHODS
from cli.demo.fake_telegram.model import (
    BOT_USERNAME,
    OWNER,
    BotState,
    Call,
    ChatButton,
    ChatMessage,
    Fault,
    Kind,
)

T = TypeVar("T")

# A predicate may also read things that change unannounced, such as the ledger.
_RECHECK_SECONDS = 0.05
_TYPING_SECONDS = 3


class FakeTelegram:
    """Serves the Bot API at `url` while the context is open. Safe to use from any thread.

    Lists and messages are snapshots: read them again, or call `current`, to see an edit.
    """

    def __init__(self) -> None:
        self._state = BotState()
        self._server = LoopbackServer(
            partial(endpoint.respond, self._state), max_body=limits.MAX_UPLOAD_BYTES
        )
        self.url = self._server.url
        self._last_said, self._is_together = 0, False

    def __enter__(self) -> Self:
        self._server.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.stop()
        with self._state.changing():
            self._state.closed = True

    @property
    def token(self) -> str:
        """The one token that works. Assigning another revokes it."""
        return self._state.token

    @token.setter
    def token(self, token: str) -> None:
        with self._state.changing():
            self._state.token = token

    @property
    def messages(self) -> list[ChatMessage]:
        """Every chat as it now looks, oldest first."""
        with self._state.lock:
            return list(self._state.messages.values())

    @property
    def sent(self) -> list[ChatMessage]:
        """The bot's share of `messages`."""
        return [message for message in self.messages if message.from_bot]

    @property
    def commands(self) -> dict[str, str]:
        """The command menu: descriptions by name."""
        return self._state.commands.copy()

    @property
    def answers(self) -> dict[str, str]:
        """Toasts by query id. A tap answered without words has an empty one."""
        return self._state.answers.copy()

    @property
    def calls(self) -> list[Call]:
        return self._state.calls.copy()

    @property
    def refusals(self) -> list[str]:
        """The bot's bad requests, as "method: description". Faults and idle edits are not."""
        return self._state.refusals.copy()

    def current(self, message: ChatMessage) -> ChatMessage:
        """The message with any edits made since."""
        return self._state.messages[message.id]

    def action(self, chat: int = OWNER) -> str | None:
        """What the chat says that the bot is doing, such as upload_photo, until it next writes."""
        return self._state.actions.get(chat)

    def open_chat(self, chat: int, topic: int | None = None) -> None:
        """Let the bot write first. It knows only the owner's chat and those written in."""
        with self._state.changing():
            self._state.chats.add(chat)
            self._state.closed_chats.pop(chat, None)
            if topic:
                self._state.topics.add((chat, topic))

    def close_chat(self, chat: int, fault: Fault) -> None:
        """Refuse whatever the bot sends there, until someone writes in it."""
        with self._state.changing():
            self._state.closed_chats[chat] = fault

    def turn_on_privacy_mode(self) -> None:
        """In groups the bot then hears only replies to itself, and commands that name it."""
        self._state.privacy_mode = True

    def fail_webhook(self, message: str) -> None:
        """As in Telegram, a later success does not clear it."""
        with self._state.changing():
            error = {"last_error_date": int(time.time()), "last_error_message": message}
            self._state.webhook_error = error

    def say(
        self,
        text: str,
        user: int = OWNER,
        chat: int | None = None,
        reply_to: ChatMessage | None = None,
        *,
        forwarded_from: str | None = None,
        topic: int | None = None,
        kind: Kind = "text",
        album: str | None = None,
        links: Mapping[str, str] | None = None,
    ) -> ChatMessage:
        """Write in `chat`, by default the user's own. With another `kind`, the text is a caption.

        It is dated as if a person had typed it, some seconds after their last message.
        """
        with self._state.changing():
            blank = self._state.blank_message(chat or user, user)
            if not self._is_together:
                self._last_said = max(blank.date, self._last_said + _TYPING_SECONDS)
            message = replace(
                blank,
                date=self._last_said,
                kind=kind,
                text=text,
                html=escape(text, quote=False),
                reply_to=reply_to.id if reply_to else None,
                forwarded_from=forwarded_from,
                topic=topic,
                album=album,
                links=tuple((links or {}).items()),
            )
            return self._deliver(message)

    @contextmanager
    def together(self) -> Iterator[None]:
        """What is said inside is one act of the user's, and has one date."""
        self._last_said = max(int(time.time()), self._last_said + _TYPING_SECONDS)
        self._is_together = True
        try:
            yield
        finally:
            self._is_together = False

    def edit(self, message: ChatMessage, text: str, after_seconds: int = 60) -> ChatMessage:
        """Change what a user has said."""
        html, edit_date = escape(text, quote=False), message.date + after_seconds
        with self._state.changing():
            return self._deliver(replace(message, text=text, html=html, edit_date=edit_date))

    def send_sticker(self, user: int = OWNER, chat: int | None = None) -> ChatMessage:
        return self.say("", user, chat, kind="sticker")

    def tap(self, message: ChatMessage, button: str | ChatButton, user: int = OWNER) -> str:
        """Tap a button and return the query's id.

        A word is looked up in the snapshot given, so an old snapshot makes a stale tap.
        A `Button` is sent as it is, whether or not the message has it.
        """
        chosen = message.button(button) if isinstance(button, str) else button
        if chosen is None or chosen.data is None:
            labels = [b.text for row in message.buttons for b in row]
            raise LookupError(f"No button to tap for {button!r} among {labels}")
        query_id = str(secrets.randbits(63))
        with self._state.changing():
            self._state.open_queries.add(query_id)
            query = {
                "id": query_id,
                "from": wire.user(user),
                "chat_instance": str(message.chat_id),
                "message": wire.message(self.current(message)),
                "data": chosen.data,
            }
            self._state.queue_update("callback_query", query)
        return query_id

    def ask(self, text: str, user: int = OWNER, chat: int | None = None, **how: Any) -> ChatMessage:
        """Say something, let the bot finish with it, and return its first new message there."""
        said = self.say(text, user, chat, **how)
        self.settle()
        return self.wait(
            lambda: next(
                (m for m in self.sent if m.id > said.id and m.chat_id == said.chat_id), None
            )
        )

    def wait(self, predicate: Callable[[], T | None], timeout: float = 10) -> T:
        """The predicate's first truthy value, or TimeoutError."""
        deadline = time.monotonic() + timeout
        while True:
            version = self._state.version
            if value := predicate():
                return value
            if time.monotonic() >= deadline:
                raise TimeoutError(f"Still waiting after {timeout} s. Refusals: {self.refusals}")
            with self._state.lock:
                if version == self._state.version:
                    self._state.lock.wait(_RECHECK_SECONDS)

    def settle(self, timeout: float = 10) -> None:
        """Wait until the bot has confirmed every update."""
        self.wait(lambda: not self._state.updates, timeout)

    def fail(self, method: str, fault: Fault, times: int = 1) -> None:
        """Make the method's next calls fail, after any faults already queued for it."""
        if method not in METHODS:
            raise LookupError(f"The fake has no method {method!r}")
        with self._state.changing():
            self._state.faults[method].extend([fault] * times)

    def _deliver(self, message: ChatMessage) -> ChatMessage:
        quoted = self._state.messages.get(message.reply_to or 0)
        self.open_chat(message.chat_id, message.topic)
        self._state.messages[message.id] = message
        names_the_bot = re.match(rf"/\w+@{BOT_USERNAME}\b", message.text)
        is_for_the_bot = message.chat_id > 0 or names_the_bot or (quoted and quoted.from_bot)
        if is_for_the_bot or not self._state.privacy_mode:
            kind = "edited_message" if message.edit_date else "message"
            self._state.queue_update(kind, wire.message(message, quoted))
        return message
