"""Who sees and changes what. The chat, the terminal, MCP, exports and reports all ask here.

A thing belongs to its owner. One without an owner, as a home skill always is, belongs to the
machine that it came from, and so to whoever joins from there.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from core.errors import OutcomeError
from core.store.engines import upsert
from core.store.ledger import Ledger
from core.store.tables import entries, invitations, machines, owners

NOBODY = 0  # Telegram gives no user this id.

_OWNED = machines.alias("owned")
_OWNING = sa.select(_OWNED.c.owner).where(_OWNED.c.owner.is_not(None))
_HAS_OWNERS = _OWNING.exists() | sa.exists().where(owners.c.joined_at.is_not(None))
# Until its first user has a machine of their own, the bot's machine is taken for theirs.
_KEEPER = sa.func.coalesce(
    machines.c.owner, sa.case((machines.c.first_user.not_in(_OWNING), machines.c.first_user))
)
_MACHINES = sa.select(machines.c.machine_id)


@dataclass(frozen=True)
class Viewer:
    """Whom things are shown to: a person, a machine's terminal, or a group, which is neither."""

    owner: int | None
    machine_id: str | None = None


def may_see_machine(
    viewer: Viewer | None, machine_id: sa.ColumnElement[Any]
) -> sa.ColumnElement[bool]:
    """Whether what that machine keeps to itself is the viewer's. What has no machine is shared."""
    if viewer is None:
        return sa.true()
    kept = _MACHINES.where(sa.literal(viewer.owner or NOBODY, sa.BigInteger) == _KEEPER)
    at_hand = machine_id == viewer.machine_id if viewer.machine_id else sa.false()
    return ~_HAS_OWNERS | machine_id.is_(None) | at_hand | machine_id.in_(kept)


def is_bots_own(machine_id: sa.ColumnElement[Any]) -> sa.ColumnElement[bool]:
    return machine_id.in_(_MACHINES.where(machines.c.runs_bot))


def keeper_of(db: sa.Connection, machine_id: str) -> int | None:
    """The person whose machine it is, if it is anyone's."""
    keeper: int | None = db.scalar(sa.select(_KEEPER).where(machines.c.machine_id == machine_id))
    return keeper


def check_keeps_ledger(db: sa.Connection, ledger: Ledger, viewer: Viewer | None) -> None:
    """A backup holds everyone's drafts, and a restore changes them.

    So a team leaves both to the machine that has the ledger's file, or runs the bot.
    """
    if viewer is None or ledger.file:
        return
    is_anothers = (entries.c.owner != (viewer.owner or NOBODY)) | (
        entries.c.owner.is_(None) & ~may_see_machine(viewer, entries.c.machine_id)
    )
    has_others = sa.exists().where(is_anothers) | (
        _OWNING.where(_OWNED.c.owner != (viewer.owner or NOBODY)).exists()
    )
    if db.scalar(sa.select(has_others & ~is_bots_own(sa.literal(viewer.machine_id)))):
        raise OutcomeError(
            "This ledger holds other people's drafts, so back it up and restore it on the machine"
            " that runs the bot. To keep your own, run: outcome export --csv FILE"
        )


@contextmanager
def keeping_access(db: sa.Connection) -> Iterator[None]:
    """Around a restore. Who was removed stays out, no link works, and no machine changes hands."""
    people, places = (db.execute(table.select()).mappings().all() for table in (owners, machines))
    yield
    if any(place["runs_bot"] for place in places):
        db.execute(machines.update().values(runs_bot=False, first_user=None))
    for table, rows in ((owners, people), (machines, places)):
        for row in rows:
            upsert(db, table, dict(row))
    db.execute(invitations.update().values(expires_at=datetime.fromtimestamp(0, UTC)))


def settle_owner(ledger: Ledger, machine_id: str, named: int | None) -> int | None:
    """The machine's owner: the one that its settings name, or else the last that they did.

    A service or an agent may start without the shell's variables. Its drafts stay private.
    """
    with ledger.read() as db:
        known: int | None = db.scalar(sa.select(machines.c.owner).filter_by(machine_id=machine_id))
    if named and named != known and not ledger.is_read_only:
        with ledger.write() as db:
            hand_over(db, machine_id, named)
    return named or known


def hand_over(db: sa.Connection, machine_id: str, owner: int) -> None:
    """The machine becomes theirs, with those of its entries that have no owner."""
    upsert(db, machines, {"machine_id": machine_id, "owner": owner})
    db.execute(entries.update().filter_by(machine_id=machine_id, owner=None).values(owner=owner))


def place_bot(db: sa.Connection, machine_id: str, first_user: int | None) -> None:
    """The bot runs on this machine. One that it has left stops sharing its entries."""
    db.execute(machines.update().values(runs_bot=False, first_user=None))
    upsert(db, machines, {"machine_id": machine_id, "runs_bot": True, "first_user": first_user})


def viewer_at(db: sa.Connection, machine_id: str) -> Viewer | None:
    """Who sits at that machine. None on a ledger of one person, with nothing to keep apart."""
    first, last = (
        sa.select(end(entries.c.owner)).scalar_subquery() for end in (sa.func.min, sa.func.max)
    )
    is_team = db.scalar(sa.select(_HAS_OWNERS | (first != last)))
    return Viewer(keeper_of(db, machine_id), machine_id) if is_team else None
