"""What the bot has drawn in each chat, so that a reply or a tap is taken for what it answers."""

from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa

from core.app import App
from core.store.tables import chat_messages

_PROMPT_LIFE = timedelta(hours=1)

_IN_CHAT = chat_messages.select().where(chat_messages.c.chat_id == sa.bindparam("chat"))
_ONE = _IN_CHAT.where(chat_messages.c.message_id == sa.bindparam("message"))
_LATEST = _IN_CHAT.order_by(chat_messages.c.at.desc(), chat_messages.c.message_id.desc()).limit(1)


@dataclass(frozen=True)
class Drawn:
    """A message of the bot's. `buttons` and `on_reply` are data that only the bot can read."""

    chat_id: int
    message_id: int
    buttons: list[str]
    on_reply: str | None = None
    asked: int | None = None  # The user whose next text answers it.


def record(app: App, drawn: Drawn) -> None:
    app.ledger.put(chat_messages, vars(drawn) | {"at": app.now()})


def look_up(app: App, chat_id: int, message_id: int) -> Drawn | None:
    with app.ledger.read() as db:
        row = db.execute(_ONE, {"chat": chat_id, "message": message_id}).one_or_none()
    return Drawn(chat_id, message_id, row.buttons, row.on_reply, row.asked) if row else None


def open_prompt(app: App, chat_id: int, user_id: int) -> str | None:
    """The `on_reply` of a prompt to this user, while it is recent and the bot's last word."""
    with app.ledger.read() as db:
        row = db.execute(_LATEST, {"chat": chat_id}).one_or_none()
    return (
        row.on_reply if row and row.asked == user_id and app.now() < row.at + _PROMPT_LIFE else None
    )
