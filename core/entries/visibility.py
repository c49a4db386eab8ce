"""Which entries a viewer may see and answer, by the rule of `core.team`."""

from functools import cache

import sqlalchemy as sa

from core.store.tables import entries
from core.team import NOBODY, Viewer, is_bots_own, may_see_machine


@cache
def visible(viewer: Viewer | None) -> sa.ColumnElement[bool]:
    """The bot's own machine shares its entries, until someone joins from it."""
    if viewer is None:
        return sa.true()
    owner, machine_id = entries.c["owner", "machine_id"]
    # No index can serve this form. Given one that could, SQLite would take an owner to have few
    # entries, and read them all in place of the few dozen that a query names.
    return sa.case(
        (owner.is_(None), may_see_machine(viewer, machine_id) | is_bots_own(machine_id)),
        else_=owner == (viewer.owner or NOBODY),
    )
