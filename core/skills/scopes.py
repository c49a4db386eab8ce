"""Giving each project one identity in the ledger, across clones, machines and renames."""

import socket
from pathlib import Path

import sqlalchemy as sa

from core.files import is_gone
from core.home import Home
from core.projects.identity import Project
from core.skills import clock
from core.skills.model import Checkout, ScopeKind
from core.store import tables
from core.store.recount import rebuild_tallies
from core.store.tables import artifacts, checkouts, holdings, scope_identities, scopes
from core.text import clean

_REMOTE = "remote:"


def project_checkout(db: sa.Connection, home: Home, project: Project) -> Checkout:
    if project.root == home.user:
        return home_checkout(db, home)
    here, remote = _identities(home, project)
    by_path, by_remote = _scope_named(db, here), remote and _scope_named(db, remote)
    scope_id = by_remote or by_path or _moved_here(db, home, project)
    scope_id = scope_id or _create(db, ScopeKind.PROJECT, project.name)
    if by_path and by_path != scope_id and _is_same_project(db, by_path, project):
        _merge(db, by_path, scope_id)  # It was used before it got a remote that others know.
    if by_path != scope_id:
        _name(db, scope_id, here)
    if remote and not by_remote:
        _name(db, scope_id, remote)
    return _checkout(db, home, scope_id, project.root)


def known_checkout(db: sa.Connection, home: Home, project: Project) -> Checkout:
    """Without writing. A folder that the ledger has not met gets an id that names nothing."""
    here, remote = _identities(home, project)
    scope_id = (remote and _scope_named(db, remote)) or _scope_named(db, here) or 0
    if project.root == home.user:
        scope_id = known_machine_scope(db, home, ScopeKind.HOME)
    root = clean(str(project.root))
    place = checkouts.select().filter_by(scope_id=scope_id, machine_id=home.machine_id, root=root)
    row = db.execute(place).one_or_none()
    return Checkout(row.id if row else 0, scope_id, home.machine_id, _machine_name(), root)


def home_checkout(db: sa.Connection, home: Home) -> Checkout:
    return _checkout(db, home, machine_scope(db, home, ScopeKind.HOME), home.user)


def machine_scope(db: sa.Connection, home: Home, kind: ScopeKind) -> int:
    scope_id = known_machine_scope(db, home, kind)
    if not scope_id:
        scope_id = _create(db, kind, f"{kind} on {_machine_name()}", home.machine_id)
        _name(db, scope_id, f"{kind}:{home.machine_id}")
    return scope_id


def known_machine_scope(db: sa.Connection, home: Home, kind: ScopeKind) -> int:
    return _scope_named(db, f"{kind}:{home.machine_id}") or 0


def path_identity(machine_id: str, folder: Path | str) -> str:
    return clean(f"path:{machine_id}:{folder}")


def _identities(home: Home, project: Project) -> tuple[str, str | None]:
    remote = project.remote and _REMOTE + project.remote
    return path_identity(home.machine_id, project.clone), remote


def _moved_here(db: sa.Connection, home: Home, project: Project) -> int | None:
    """A project with no remote is known by its folder. If that is gone, its name has to do."""
    namesakes = (
        sa.select(checkouts.c.scope_id, checkouts.c.root)
        .join(scopes)
        .where(checkouts.c.machine_id == home.machine_id, scopes.c.kind == ScopeKind.PROJECT)
        .where(scopes.c.name == project.name)
    )
    rows = db.execute(namesakes.order_by(checkouts.c.id.desc())).all()
    in_use = {row.scope_id for row in rows if not is_gone(row.root)}
    left = (row.scope_id for row in rows if row.scope_id not in in_use)
    return next((one for one in left if _is_same_project(db, one, project)), None)


def _machine_name() -> str:
    return socket.gethostname().partition(".")[0]


def _scope_named(db: sa.Connection, identity: str) -> int | None:
    query = sa.select(scope_identities.c.scope_id).where(scope_identities.c.identity == identity)
    found: int | None = db.scalar(query)
    return found


def _is_same_project(db: sa.Connection, scope_id: int, project: Project) -> bool:
    """A folder that has swapped its remote for another may hold another project now."""
    names = sa.select(scope_identities.c.identity).where(scope_identities.c.scope_id == scope_id)
    remotes = {name for name in db.scalars(names).all() if name.startswith(_REMOTE)}
    return not remotes or any(_REMOTE + remote in remotes for remote in project.other_remotes)


def _create(db: sa.Connection, kind: ScopeKind, name: str, machine_id: str | None = None) -> int:
    insert = scopes.insert().values(kind=kind, name=name, machine_id=machine_id)
    return int(db.execute(insert.returning(scopes.c.id)).scalar_one())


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
    """Move all of one scope's history into another. Its folders become clones there."""
    names = sa.select(artifacts.c.name, artifacts.c.id).filter_by(scope_id=target)
    twins = {row.name: row.id for row in db.execute(names)}
    for row in db.execute(artifacts.select().filter_by(scope_id=source)).all():
        if row.name in twins:
            merge_artifact(db, row.id, twins[row.name])
    there = checkouts.alias()
    has_twin = sa.exists().where(
        there.c.scope_id == target,
        there.c.machine_id == checkouts.c.machine_id,
        there.c.root == checkouts.c.root,
    )
    db.execute(
        checkouts.update().filter_by(scope_id=source).where(~has_twin).values(scope_id=target)
    )
    left_behind = sa.select(checkouts.c.id).filter_by(scope_id=source)
    db.execute(holdings.delete().where(holdings.c.checkout_id.in_(left_behind)))
    db.execute(
        artifacts.update().where(artifacts.c.checkout_id.in_(left_behind)).values(checkout_id=None)
    )
    for table in (artifacts, tables.entries, tables.runs, scope_identities):
        db.execute(table.update().filter_by(scope_id=source).values(scope_id=target))


def merge_artifact(db: sa.Connection, source: int, target: int) -> None:
    """Give one artifact all the history of another, which turned out to be the same."""
    identifying = {
        tables.signals: "key",
        tables.decisions: "key",
        tables.revisions: "fingerprint",
        tables.entry_skills: "entry_id",
    }
    _merge_revisions(db, source, target)
    for table, column in identifying.items():
        twin = table.alias()
        in_both = table.c[column].in_(sa.select(twin.c[column]).filter_by(artifact_id=target))
        db.execute(table.delete().filter_by(artifact_id=source).where(in_both))
        db.execute(table.update().filter_by(artifact_id=source).values(artifact_id=target))
    rebuild_tallies(db, [source, target])
    _merge_runs(db, source, target)
    gone = db.execute(artifacts.select().filter_by(id=source)).one()
    clock.catch_up(db, {target: gone.clock})
    undecided = artifacts.update().filter_by(id=target).where(artifacts.c.standing.is_(None))
    db.execute(undecided.values(standing=gone.standing))
    db.execute(holdings.delete().filter_by(artifact_id=source))  # The next look is a first one.
    db.execute(artifacts.delete().filter_by(id=source))


def _merge_revisions(db: sa.Connection, source: int, target: int) -> None:
    """Of a text that both have, the row that appeared first is kept."""
    revisions, first = tables.revisions, tables.revisions.alias()
    appeared_before = sa.exists().where(
        first.c.artifact_id == source,
        first.c.fingerprint == revisions.c.fingerprint,
        first.c.id < revisions.c.id,
        first.c.same_as.is_(None),
    )
    db.execute(
        revisions.delete().filter_by(artifact_id=target, same_as=None).where(appeared_before)
    )


def _merge_runs(db: sa.Connection, source: int, target: int) -> None:
    """A run can be credited later, by the artifact ids in its receipt."""
    runs = tables.runs
    mentions = sa.cast(runs.c.fingerprints, sa.Text).contains(f'"{source}"')
    receipts = sa.select(runs.c.id, runs.c.fingerprints).where(mentions)
    for run_id, stamps in db.execute(receipts).all():
        if str(source) in stamps:
            renamed = {str(target): stamps[str(source)]} | stamps
            db.execute(runs.update().filter_by(id=run_id).values(fingerprints=renamed))
