"""Whose entries a person may see."""

import sqlalchemy as sa

from core.app import Viewer
from core.store.tables import entries


def visible(viewer: Viewer | None) -> sa.ColumnElement[bool]:
    """The viewer's own entries, and those that have no owner."""
    if viewer is None:
        return sa.true()
    shared = entries.c.owner.is_(None)
    return shared if viewer.owner is None else shared | (entries.c.owner == viewer.owner)
