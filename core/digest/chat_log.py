"""What the bot has drawn in each chat, so that a reply or a tap is taken for what it answers."""

from dataclasses import dataclass, fields
from datetime import datetime, timedelta

import sqlalchemy as sa

from core.app import App
from core.digest.audience import Chat
from core.store.tables import chat_messages, digests

_IN_MIND_FOR = timedelta(hours=1)


@dataclass(frozen=True)
class Drawn:
    """A message of the bot's. `buttons` and `on_reply` are data that only the bot can read."""

    chat_id: int
    topic: int | None
    message_id: int
    buttons: list[str]
    on_reply: str | None = None
    user_id: int | None = None  # Whose tap or message it answers. None if it came unasked.
    input_key: str | None = None  # Which message of theirs.
    asked: int | None = None  # The user whose next text answers it.

    @property
    def is_editable(self) -> bool:
        """A question without buttons has opened the keyboard, and Telegram then allows no edit."""
        return bool(self.buttons) or not self.asked


_DRAWN = sa.select(*(chat_messages.c[field.name] for field in fields(Drawn)))
_ONE = _DRAWN.filter_by(chat_id=sa.bindparam("chat"), message_id=sa.bindparam("message"))
_LATEST = _DRAWN.order_by(chat_messages.c.at.desc(), chat_messages.c.message_id.desc()).limit(1)


def record(app: App, drawn: Drawn) -> None:
    app.ledger.put(chat_messages, vars(drawn) | {"at": app.now()})


def look_up(app: App, chat_id: int, message_id: int) -> Drawn | None:
    with app.ledger.read() as db:
        row = db.execute(_ONE, {"chat": chat_id, "message": message_id}).one_or_none()
    return Drawn(*row) if row else None


def predates_ledger(app: App, chat_id: int, message_id: int, sent: datetime) -> bool:
    """Whether the message is from before the first digest, and so about another ledger."""
    with app.ledger.read() as db:
        began = db.scalar(sa.select(sa.func.min(digests.c.at)))
    return (began is None or sent < began) and look_up(app, chat_id, message_id) is None


def last_for(app: App, chat: Chat, user_id: int) -> Drawn | None:
    """The bot's last answer to this person here, if it is recent. A digest does not interrupt."""
    theirs = _LATEST.filter_by(chat_id=chat.id, topic=chat.topic, user_id=user_id)
    with app.ledger.read() as db:
        row = db.execute(theirs.where(chat_messages.c.at > app.now() - _IN_MIND_FOR)).one_or_none()
    return Drawn(*row) if row else None
