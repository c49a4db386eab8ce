"""Giving each project one identity in the ledger, across clones, machines and renames."""

import socket
from pathlib import Path

import sqlalchemy as sa

from core.artifacts import clock
from core.artifacts.model import Checkout, ScopeKind
from core.artifacts.project import Project
from core.home import Home
from core.scoring import tallies
from core.store import tables
from core.store.tables import artifacts, checkouts, scope_identities, scopes
from core.text import clean

_REMOTE = "remote:"


def project_checkout(db: sa.Connection, home: Home, project: Project) -> Checkout:
    if project.root == home.user:
        return home_checkout(db, home)
    here = clean(f"path:{home.machine_id}:{project.clone}")
    remote = project.remote and _REMOTE + project.remote
    by_path, by_remote = _scope_named(db, here), remote and _scope_named(db, remote)
    scope_id = by_remote or by_path or _create(db, ScopeKind.PROJECT, project.name)
    if by_path and by_path != scope_id and not _has_remote(db, by_path):
        _merge(db, by_path, scope_id)  # It was used before it got a remote that others know.
    if by_path != scope_id:
        _name(db, scope_id, here)
    if remote and not by_remote:
        _name(db, scope_id, remote)
    return _checkout(db, home, scope_id, project.root)


def home_checkout(db: sa.Connection, home: Home) -> Checkout:
    return _checkout(db, home, machine_scope(db, home, ScopeKind.HOME), home.user)


def machine_scope(db: sa.Connection, home: Home, kind: ScopeKind) -> int:
    identity = f"{kind}:{home.machine_id}"
    scope_id = _scope_named(db, identity)
    if not scope_id:
        scope_id = _create(db, kind, f"{kind} on {_machine_name()}")
        _name(db, scope_id, identity)
    return scope_id


def _machine_name() -> str:
    return socket.gethostname().partition(".")[0]


def _scope_named(db: sa.Connection, identity: str) -> int | None:
    query = sa.select(scope_identities.c.scope_id).where(scope_identities.c.identity == identity)
    found: int | None = db.scalar(query)
    return found


def _has_remote(db: sa.Connection, scope_id: int) -> bool:
    names = sa.select(scope_identities.c.identity).where(scope_identities.c.scope_id == scope_id)
    return any(name.startswith(_REMOTE) for name in db.scalars(names).all())


def _create(db: sa.Connection, kind: ScopeKind, name: str) -> int:
    insert = scopes.insert().values(kind=kind, name=name).returning(scopes.c.id)
    return int(db.execute(insert).scalar_one())


def _name(db: sa.Connection, scope_id: int, identity: str) -> None:
    db.execute(scope_identities.delete().where(scope_identities.c.identity == identity))
    db.execute(scope_identities.insert().values(identity=identity, scope_id=scope_id))


def _checkout(db: sa.Connection, home: Home, scope_id: int, root: Path) -> Checkout:
    place = {"scope_id": scope_id, "machine_id": home.machine_id, "root": clean(str(root))}
    row = db.execute(checkouts.select().filter_by(**place)).one_or_none()
    if row is None:
        insert = checkouts.insert().values(machine_name=_machine_name(), **place)
        row = db.execute(insert.returning(checkouts)).one()
    return Checkout(**row._mapping)


def _merge(db: sa.Connection, source: int, target: int) -> None:
    """Move all of one scope's history into another."""
    names = sa.select(artifacts.c.name, artifacts.c.id).filter_by(scope_id=target)
    twins = {row.name: row.id for row in db.execute(names)}
    for row in db.execute(artifacts.select().filter_by(scope_id=source)).all():
        if row.name in twins:
            _merge_artifact(db, row.id, twins[row.name])
            clock.catch_up(db, {twins[row.name]: row.clock})
    # With no holder, the next survey of these folders takes the artifacts over.
    db.execute(artifacts.update().filter_by(scope_id=source).values(checkout_id=None))
    for table in (artifacts, tables.entries, tables.runs, scope_identities):
        db.execute(table.update().filter_by(scope_id=source).values(scope_id=target))


def _merge_artifact(db: sa.Connection, source: int, target: int) -> None:
    identifying = {
        tables.signals: "key",
        tables.decisions: "key",
        tables.revisions: "fingerprint",
        tables.entry_skills: "entry_id",
    }
    for table, column in identifying.items():
        twin = table.alias()
        in_both = table.c[column].in_(sa.select(twin.c[column]).filter_by(artifact_id=target))
        db.execute(table.delete().filter_by(artifact_id=source).where(in_both))
        db.execute(table.update().filter_by(artifact_id=source).values(artifact_id=target))
    tallies.rebuild(db, [source, target])
    db.execute(artifacts.delete().filter_by(id=source))
