"""Telling the ledger which texts this machine holds, so that a bot elsewhere can judge them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from core.app import App
from core.artifacts import catalog, clock, registry, scopes, snapshots
from core.artifacts.fingerprint import Revision
from core.artifacts.model import Artifact, Checkout, Kind, Placement, ScopeKind
from core.artifacts.project import Project, find_project, project_at
from core.artifacts.survey import Sighting, survey
from core.files import locked
from core.home import Home
from core.ratchet import journal
from core.ratchet.model import History
from core.store.tables import artifacts, revisions


@dataclass(frozen=True)
class Workplace:
    """Where a command or an agent's turn ran, and the scopes whose skills it could use."""

    project: Project
    checkout: Checkout
    home_scope: int
    plugin_scope: int

    @property
    def scope_ids(self) -> list[int]:
        """In lookup order."""
        return [self.checkout.scope_id, self.home_scope, self.plugin_scope]


def visit(app: App, folder: Path) -> Workplace:
    return visit_project(app, find_project(folder, app.home.user))


def visit_project(app: App, project: Project) -> Workplace:
    """Register the project and publish its files. Of several clones, the last visited counts."""
    if project.clone != project.root:  # A worktree lacks the skills that git ignores.
        registry.register(app.home, project.clone)
        publish(app, project_at(project.clone), take_over=False)
    registry.register(app.home, project.root)
    checkout = publish(app, project, take_over=True)
    home = publish(app, project_at(app.home.user), take_over=True)
    with app.ledger.write() as db:
        plugins = scopes.machine_scope(db, app.home, ScopeKind.PLUGINS)
    return Workplace(project, checkout, home.scope_id, plugins)


def publish(app: App, project: Project, *, take_over: bool = False) -> Checkout:
    """Report one folder's artifacts. Those that another clone holds change only on `take_over`."""
    keep = partial(snapshots.keep, app.home)
    with locked(app.home.lock_file("skills")):  # Never half-way through an install.
        sightings = survey(project.root, keep, is_home=project.root == app.home.user)
        with app.ledger.write() as db:
            checkout = scopes.project_checkout(db, app.home, project)
            _report(db, app, checkout, sightings, take_over)
    return checkout


def publish_known(app: App) -> None:
    """Report the home folder, and every project that this machine has worked in."""
    for root in dict.fromkeys((app.home.user, *registry.roots(app.home))):
        publish(app, project_at(root))


def add_revision(db: sa.Connection, home: Home, artifact_id: int, revision: Revision) -> None:
    """Make a text known, with its snapshot if this machine has one that may leave it."""
    identity = {"artifact_id": artifact_id, "fingerprint": revision.fingerprint}
    kept_by = db.scalar(sa.select(revisions.c.kept_by).filter_by(**identity))
    if kept_by is None:
        values = {"artifact_id": artifact_id, "seen": 0, "kept_by": []} | asdict(revision)
        db.execute(revisions.insert().values(values))
    if home.machine_id not in (kept_by or []) and snapshots.is_kept(home, revision.fingerprint):
        snapshot = sa.literal(snapshots.shareable(home, revision.fingerprint), sa.LargeBinary)
        db.execute(
            revisions.update()
            .filter_by(**identity)
            .values(
                kept_by=[*(kept_by or []), home.machine_id],
                snapshot=sa.func.coalesce(revisions.c.snapshot, snapshot),
            )
        )


def update(db: sa.Connection, old: Artifact, new: Artifact, now: datetime) -> None:
    if new == old:
        return
    db.execute(
        artifacts.update()
        .filter_by(id=new.id)
        .values(
            kind=new.kind,
            missing=new.missing,
            checkout_id=new.checkout_id,
            placement=asdict(new.placement),
            **(asdict(new.revision) if new.revision else {}),
        )
    )
    if new.revision != old.revision:
        became_current = revisions.update().filter_by(
            artifact_id=new.id, fingerprint=new.fingerprint
        )
        db.execute(became_current.values(seen=clock.tick(db, new.id, now)))


def _report(
    db: sa.Connection,
    app: App,
    checkout: Checkout,
    sightings: Mapping[str, Sighting],
    take_over: bool,
) -> None:
    known = {artifact.name: artifact for artifact in catalog.in_scopes(db, [checkout.scope_id])}
    for name in sorted(sightings.keys() - known.keys()):
        known[name] = catalog.find_or_create(db, checkout.scope_id, name, sightings[name].kind)
    histories = journal.histories(db, [artifact.id for artifact in known.values()])
    published = _published(db, app.home, checkout.scope_id)
    for name, artifact in known.items():
        sighting = sightings.get(name)
        for revision in set(sighting.copies.values()) if sighting else ():
            if (artifact.id, revision.fingerprint) not in published:
                add_revision(db, app.home, artifact.id, revision)
        seen = _as_seen(artifact, sighting, checkout, histories[artifact.id], take_over)
        update(db, artifact, seen, app.now())


def _as_seen(
    artifact: Artifact,
    sighting: Sighting | None,
    checkout: Checkout,
    history: History,
    take_over: bool,
) -> Artifact:
    ours = artifact.checkout_id in {checkout.id, None}
    written = history.last_written(checkout.id)
    placement = sighting.placement(history.promoted, written) if sighting else Placement()
    if sighting and placement.current:
        if not (ours or take_over or artifact.missing):
            return artifact
        return replace(
            artifact,
            kind=sighting.kind,
            revision=sighting.copies[placement.current],
            missing=False,
            checkout_id=checkout.id,
            placement=placement,
        )
    if ours and artifact.kind is not Kind.PLUGIN:
        return replace(artifact, missing=True, placement=placement)
    return artifact


def _published(db: sa.Connection, home: Home, scope_id: int) -> set[tuple[int, str]]:
    """The texts of which the ledger needs nothing more from this machine."""
    columns = (revisions.c.artifact_id, revisions.c.fingerprint, revisions.c.kept_by)
    query = sa.select(*columns, artifacts.c.kind).join(artifacts).filter_by(scope_id=scope_id)
    return {
        (row.artifact_id, row.fingerprint)
        for row in db.execute(query)
        if home.machine_id in row.kept_by or row.kind == Kind.CARD
    }
