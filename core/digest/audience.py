"""Who may use the bot, and where the digest goes."""

import secrets
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.store import state
from core.store.state import Name


class Chat(NamedTuple):
    id: int
    topic: int | None = None  # In a forum.

    @property
    def is_group(self) -> bool:
        return self.id < 0


class Standing(NamedTuple):
    """What the bot must know before it acts on a message or a tap."""

    is_admitted: bool
    was_restored: bool  # The ledger was, at some time.


def standing(app: App, user_id: int) -> Standing:
    with app.ledger.read() as db:
        was_restored = bool(state.get(db, Name.RESTORED_AT))
    return Standing(user_id in allowed_users(app), was_restored)


def shared_chat(app: App) -> Chat | None:
    """Where news for everyone goes, and the digest of the entries that have no owner."""
    chat_id, topic = digest_chat(app), app.settings.topic_id
    # Telegram refuses the number of a forum's General topic, which is where no number leads.
    return Chat(chat_id, None if topic == 1 else topic) if chat_id else None


def allowed_users(app: App) -> tuple[int, ...]:
    """The setting replaces the pairing, so that it can also take access away."""
    if app.settings.allowed_users:
        return app.settings.allowed_users
    with app.ledger.read() as db:
        return _paired(db)


def digest_chat(app: App) -> int | None:
    chat = app.settings.chat_id or next(iter(allowed_users(app)), None)
    with app.ledger.read() as db:
        moved: int | None = state.get(db, Name.MOVED_CHATS, {}).get(str(chat), chat)
    return moved


def follow_chat(app: App, old: int, new: int) -> None:
    """A group gets a new id when it becomes a supergroup."""
    with app.ledger.write() as db:
        state.put(db, Name.MOVED_CHATS, state.get(db, Name.MOVED_CHATS, {}) | {str(old): new})


def pairing_code(app: App) -> str | None:
    """The code that admits the first user, or None if there is one already."""
    if allowed_users(app):
        return None
    with app.ledger.write() as db:
        code: str = state.get(db, Name.PAIRING_CODE) or secrets.token_urlsafe(18)
        state.put(db, Name.PAIRING_CODE, code)
    return code


def admit(app: App, user_id: int, code: str | None = None) -> bool:
    """While nobody is allowed, the holder of the pairing code becomes the user."""
    if allowed := allowed_users(app):
        return user_id in allowed
    return code is not None and _pair(app, user_id, code)


def _pair(app: App, user_id: int, code: str) -> bool:
    with app.ledger.write() as db:
        expected = state.get(db, Name.PAIRING_CODE)
        if not (expected and code.isascii() and secrets.compare_digest(code, expected)):
            return False
        state.put(db, Name.PAIRING_CODE, None)
        state.put(db, Name.PAIRED_USER, user_id)
    return True


def _paired(db: sa.Connection) -> tuple[int, ...]:
    user = state.get(db, Name.PAIRED_USER)
    return (user,) if user else ()
