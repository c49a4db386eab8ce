"""What people wrote to the bot, kept for a day: whole for its buttons, and in its parts."""

from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta

import sqlalchemy as sa

from core.app import App
from core.redaction import redact
from core.review.answers import MAX_NOTE
from core.store.engines import upsert
from core.store.tables import inbox
from core.store.tables.chat_tables import message_parts
from core.team import Viewer

KEPT_FOR = timedelta(days=1)
MAX_TEXT = MAX_NOTE
_MAX_SENDER = 100
_TOGETHER_SECONDS = 2
_SPLIT_FROM = 2_000  # Characters. An app cuts a long text at a break in the later half of 4,096.


@dataclass(frozen=True)
class Received:
    id: int
    sender: str  # Who first wrote it, if it was forwarded and Telegram tells.
    text: str
    key: str = ""  # Names the input that brought it.


@dataclass(frozen=True)
class MessagePart:
    """One message. Those that arrived together share the key of the first."""

    chat_id: int
    message_id: int
    sent_at: int
    key: str
    text: str
    command: str | None
    answering: str | None  # What it answers, as data that only the bot can read.
    sender: str | None  # Who first wrote it, if it is a forward.
    album: str | None


@dataclass(frozen=True)
class Input:
    part: MessagePart  # The one that has just come.
    others: list[MessagePart]
    before: MessagePart | None  # As it was, if it has come before.

    @property
    def parts(self) -> list[MessagePart]:
        return sorted([*self.others, self.part], key=lambda part: part.message_id)

    @property
    def is_known(self) -> bool:
        return bool(self.others or self.before)

    @property
    def changes_nothing(self) -> bool:
        return self.before == _masked(self.part)


_RECEIVED = sa.select(*inbox.c["id", "sender", "text", "key"])
_PARTS = sa.select(*(message_parts.c[field.name] for field in fields(MessagePart)))


def keep(app: App, key: str, text: str, sender: str = "") -> Received:
    """Masked. The same `key` again replaces the text."""
    masked = {"text": redact(text.strip(), MAX_TEXT), "sender": redact(sender, _MAX_SENDER)}
    with app.ledger.write() as db:
        if not db.execute(
            inbox.update().filter_by(key=key).values(**masked, at=app.now())
        ).rowcount:
            db.execute(inbox.insert().values(key=key, owner=_owner(app), at=app.now(), **masked))
        return Received(*db.execute(_RECEIVED.filter_by(key=key)).one())


def look_up(app: App, received_id: int) -> Received | None:
    """None once it is erased, and for anyone but who sent it."""
    with app.ledger.read() as db:
        row = db.execute(_RECEIVED.filter_by(id=received_id, owner=_owner(app))).one_or_none()
    return Received(*row) if row and row.text else None


def gather(app: App, part: MessagePart, last_key: str | None, answer_id: int) -> Input:
    """The input that the part is of. It can continue only the last that the bot has answered."""
    in_chat = _PARTS.filter_by(chat_id=part.chat_id).order_by(message_parts.c.message_id)
    with app.ledger.read() as db:
        same = db.execute(in_chat.filter_by(message_id=part.message_id, sent_at=part.sent_at))
        before = next((MessagePart(*row) for row in same.all()), None)
        rows = db.execute(in_chat.filter_by(key=before.key if before else last_key)).all()
    others = [MessagePart(*row) for row in rows if row.message_id != part.message_id]
    if before:
        answering = None if part.command else before.answering
        return Input(replace(part, key=before.key, answering=answering), others, before)
    if others and _continues(others, part, answer_id):
        return Input(replace(part, key=others[0].key, answering=others[0].answering), others, None)
    return Input(part, [], None)


def remember(app: App, part: MessagePart) -> None:
    with app.ledger.write() as db:
        upsert(db, message_parts, vars(_masked(part)) | {"at": app.now()})


def erase(db: sa.Connection, before: datetime, viewer: Viewer | None = None) -> int:
    """Returns how many texts went. With a viewer, other people's private chats are spared."""
    old_parts = message_parts.delete().where(message_parts.c.at <= before)
    # The rows stay, or SQLite would give a number out again that a button still carries.
    old = inbox.update().where(inbox.c.at <= before, inbox.c.text != "").values(text="", sender="")
    if viewer:
        chat = message_parts.c.chat_id
        old_parts = old_parts.where((chat < 0) | (chat == viewer.owner))
        old = old.where(inbox.c.owner.is_(None) | (inbox.c.owner == viewer.owner))
    return db.execute(old_parts).rowcount + db.execute(old).rowcount


def _continues(earlier: list[MessagePart], part: MessagePart, answer_id: int) -> bool:
    """Whether one act of the person's sent both: an album, some forwards, or one long text."""
    last = earlier[-1]
    if not 0 <= part.sent_at - last.sent_at <= _TOGETHER_SECONDS:
        return False
    if part.album and part.album == last.album:
        return True
    if part.sender is None:
        return last.sender is None and not part.command and len(last.text) >= _SPLIT_FROM
    is_a_reply = not any(one.command or one.answering for one in earlier)
    return is_a_reply and (part.sender == last.sender or part.message_id < answer_id)


def _masked(part: MessagePart) -> MessagePart:
    sender = part.sender and redact(part.sender, _MAX_SENDER)
    return replace(part, text=redact(part.text, MAX_TEXT), sender=sender)


def _owner(app: App) -> int | None:
    return app.viewer.owner if app.viewer else None
