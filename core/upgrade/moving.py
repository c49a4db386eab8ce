"""A backup that is restored on a new laptop: it takes the place of the old one."""

import os
from pathlib import Path

import sqlalchemy as sa

from core import team
from core.app import App
from core.skills.model import Checkout, Placement, ScopeKind
from core.skills.scopes import path_identity
from core.store.tables import checkouts, holdings, metadata, scope_identities, scopes


def succeed(db: sa.Connection, app: App) -> Checkout | None:
    """Give this machine what its predecessor had to itself. Returns that one's home folder."""
    if old := _predecessor(db, app):
        _move_folders(db, app, old)
        for table in metadata.sorted_tables:
            if "machine_id" in table.c:
                db.execute(
                    table.update()
                    .filter_by(machine_id=old.machine_id)
                    .values(machine_id=app.home.machine_id)
                )
    return old


def _predecessor(db: sa.Connection, app: App) -> Checkout | None:
    """The machine whose skills are here. A ledger in a file has one machine, so it needs no proof.

    A server that restores a team's ledger has none of their files, and so takes nobody's place.
    """
    known = (table.c.machine_id for table in metadata.sorted_tables if "machine_id" in table.c)
    if any(db.scalar(sa.select(sa.exists().where(one == app.home.machine_id))) for one in known):
        return None
    homes = sa.select(checkouts).join(scopes).where(scopes.c.kind == ScopeKind.HOME)
    found = [Checkout(**row._mapping) for row in db.execute(homes.order_by(checkouts.c.id.desc()))]
    keepers = {home: team.keeper_of(db, home.machine_id) for home in found}
    if app.settings.owner:
        found = [home for home in found if keepers[home] in {app.settings.owner, None}]
    proofs = {home: _copies_here(db, app, home) for home in found}
    best = max(found, key=proofs.__getitem__, default=None)
    is_one_persons = app.ledger.file and len({keepers[home] for home in found}) == 1
    return best if best and (proofs[best] or is_one_persons) else None


def _copies_here(db: sa.Connection, app: App, old: Checkout) -> int:
    held = sa.select(checkouts.c.root, holdings.c.placement).join(holdings)
    return sum(
        os.path.exists(_here(app, old, root) / folder)
        for root, placement in db.execute(held.where(checkouts.c.machine_id == old.machine_id))
        for folder in Placement.from_json(placement).copies
    )


def _move_folders(db: sa.Connection, app: App, old: Checkout) -> None:
    new_id = app.home.machine_id
    names = {f"{kind}:{old.machine_id}": f"{kind}:{new_id}" for kind in ScopeKind}
    for row in db.execute(checkouts.select().filter_by(machine_id=old.machine_id)).all():
        root = _here(app, old, row.root)
        db.execute(checkouts.update().filter_by(id=row.id).values(root=str(root)))
        names[path_identity(old.machine_id, row.root)] = path_identity(new_id, root)
    for name, new_name in names.items():
        db.execute(scope_identities.update().filter_by(identity=name).values(identity=new_name))


def _here(app: App, old: Checkout, root: str) -> Path:
    """The home folder may have another name on this machine."""
    path = Path(root)
    return app.home.user / path.relative_to(old.root) if path.is_relative_to(old.root) else path
