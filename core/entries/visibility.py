"""Whose entries a person may see."""

import sqlalchemy as sa

from core.app import Viewer
from core.store.tables import entries

_NOBODY = 0  # Telegram gives no user this id.


def visible(viewer: Viewer | None) -> sa.ColumnElement[bool]:
    """The viewer's own entries, and those that have no owner."""
    if viewer is None:
        return sa.true()
    # No index can serve this form. Given one that could, SQLite would take an owner to have few
    # entries, and read them all in place of the few dozen that a query names.
    return (entries.c.owner != (viewer.owner or _NOBODY)).is_not(sa.true())
