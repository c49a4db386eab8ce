"""Single values that every machine shares."""

from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from core.store.tables import state


class Name(StrEnum):
    WINDOWS = "windows"
    PAUSED_UNTIL = "paused_until"
    PAIRING_CODE = "pairing_code"
    PAIRED_USER = "paired_user"
    MOVED_CHATS = "moved_chats"
    AWAITED_BATCHES = "awaited_batches"
    RESTORED_AT = "restored_at"
    BOT_NAME = "bot_name"
    UNWIPED = "unwiped"  # The tables whose erased rows may still lie in the database's files.


def get(db: sa.Connection, name: Name, default: Any = None) -> Any:
    value = db.scalar(sa.select(state.c.value).where(state.c.name == name))
    return default if value is None else value


def put(db: sa.Connection, name: Name, value: object) -> None:
    """None removes the value."""
    db.execute(state.delete().where(state.c.name == name))
    if value is not None:
        db.execute(state.insert().values(name=name, value=value))
