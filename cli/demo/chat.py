"""The owner's chat, as the page reads it and writes in it."""

import uuid
from contextlib import suppress
from dataclasses import asdict

from cli.demo.fake_telegram import OWNER, ChatButton, ChatMessage, FakeTelegram, markup
from cli.demo.fake_telegram.model import Json
from core.errors import OutcomeError

_POLL_SECONDS = 20


class OwnerChat:
    def __init__(self, telegram: FakeTelegram) -> None:
        self._telegram = telegram
        self._showing = uuid.uuid4().hex
        self._closed = False

    def close(self) -> None:
        self._closed = True

    def wait_for_change(self, seen: str) -> None:
        with suppress(TimeoutError):
            self._telegram.wait(lambda: self._closed or self._revision() != seen, _POLL_SECONDS)

    def view(self) -> Json:
        return {
            # Read first: a change made meanwhile then costs a second look, and is not missed.
            "revision": self._revision(),
            "showing": self._showing,
            "activity": self._telegram.action(OWNER),
            "messages": [_bubble(message) for message in self._messages()],
            "commands": self._telegram.commands,
        }

    def message(self, message_id: int) -> ChatMessage:
        for message in self._messages():
            if message.id == message_id:
                return message
        raise OutcomeError("That message is not in this chat. Reload the page.")

    def say(self, text: str, reply_to: int | None, forwarded_from: str | None) -> None:
        quoted = None if reply_to is None else self.message(reply_to)
        self._telegram.say(text, reply_to=quoted, forwarded_from=forwarded_from)

    def tap(self, message_id: int, data: str) -> str:
        """The bot's toast; empty if it has none or, as a bot may, never answers."""
        query_id = self._telegram.tap(self.message(message_id), ChatButton("", data))
        with suppress(TimeoutError):
            self._telegram.wait(lambda: query_id in self._telegram.answers)
        return self._telegram.answers.get(query_id, "")

    def _revision(self) -> str:
        """Changes whenever the chat looks different."""
        commands, activity = self._telegram.commands.items(), self._telegram.action(OWNER)
        return str(hash((self._showing, activity, *self._messages(), *commands)))

    def _messages(self) -> list[ChatMessage]:
        return [message for message in self._telegram.messages if message.chat_id == OWNER]


def _bubble(message: ChatMessage) -> Json:
    """Markup goes out as a tree, so the browser never parses a message as HTML."""
    return {
        "id": message.id,
        "fromBot": message.from_bot,
        "kind": message.kind,
        "date": message.date,
        "text": message.text,
        "nodes": asdict(markup.Element("", children=markup.parse(message.html)))["children"],
        "buttons": [[asdict(button) for button in row] for row in message.buttons],
        "forceReply": message.force_reply,
        "placeholder": message.placeholder,
        "replyTo": message.reply_to,
        "forwardedFrom": message.forwarded_from,
        "fileName": message.file_name,
        "fileSize": len(message.file or b""),
    }
