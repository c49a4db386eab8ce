"""Telling the ledger which texts this machine holds, so that a bot elsewhere can judge them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from core.app import App
from core.files import locked, sweep_drafts
from core.home import Home
from core.projects import registry
from core.projects.identity import Project, find_project, project_at
from core.skills import aliases, catalog, clones, scopes, texts
from core.skills.catalog import update as update
from core.skills.model import Artifact, Checkout, Kind, Placement, ScopeKind
from core.skills.scan import scan_folder
from core.skills.sightings import report
from core.skills.usage import SkillUse
from core.snapshots import archive, moves
from core.snapshots.bundle import TooLargeError
from core.snapshots.fingerprint import Fingerprint
from core.store.tables import artifacts


@dataclass(frozen=True)
class Workplace:
    """Where a command or an agent's turn ran, and the scopes whose skills it could use."""

    project: Project
    checkout: Checkout
    home_scope: int
    plugin_scope: int
    # By id, this clone's own state of the artifacts whose current text is another clone's.
    own: Mapping[int, Artifact] = field(default_factory=dict, compare=False)
    behind: tuple[str, ...] = ()  # The names of those of which it has another version.

    @property
    def scope_ids(self) -> list[int]:
        """In lookup order."""
        return [self.checkout.scope_id, self.home_scope, self.plugin_scope]

    def as_here(self, artifact: Artifact) -> Artifact:
        """With the text that does the work in this clone, which is the one to credit."""
        return self.own.get(artifact.id, artifact)


def visit(app: App, folder: Path) -> Workplace:
    return visit_project(app, find_project(folder, app.home.user))


def visit_project(app: App, project: Project) -> Workplace:
    """Register the project and publish its files."""
    reachable = []
    if project.clone != project.root:  # A worktree lacks the skills that git ignores.
        registry.register(app.home, project.clone)
        reachable.append(publish(app, project_at(project.clone), take_over=False))
    registry.register(app.home, project.root)
    checkout = publish(app, project, take_over=True)
    home = publish(app, project_at(app.home.user), take_over=True)
    with app.ledger.write() as db:
        plugins = scopes.machine_scope(db, app.home, ScopeKind.PLUGINS)
        if unshelved := catalog.in_scopes(db, [plugins]):
            aliases.examine(db, app.home, dict.fromkeys(plugin.id for plugin in unshelved))
            aliases.reunite(db, unshelved, [checkout.scope_id, home.scope_id])
        place = Workplace(project, checkout, home.scope_id, plugins)
        return _with_own_texts(db, place, [checkout, *reachable])


def publish(app: App, project: Project, *, take_over: bool = False) -> Checkout:
    """Report one folder's artifacts. With `take_over` it speaks for the clones level with it."""
    home = app.home
    with locked(home.lock_file("skills")):  # Never half-way through an install.
        moves.finish(home)
        for folder in (home.path, home.snapshots):
            sweep_drafts(folder)
        keep = partial(archive.keep, home)
        sightings = scan_folder(project.root, keep, is_home=project.root == home.user, home=home)
        with app.ledger.write() as db:
            checkout = scopes.project_checkout(db, home, project)
            report(db, app, checkout, project.root, sightings, is_visit=take_over)
            for vanished in _vanished(db, checkout):
                report(db, app, vanished, Path(vanished.root), {}, is_visit=False)
    return checkout


def publish_known(app: App) -> None:
    """Report the home folder, and every project that this machine has worked in."""
    for root in dict.fromkeys((app.home.user, *registry.roots(app.home))):
        publish(app, project_at(root))


def note_use(db: sa.Connection, app: App, place: Workplace, use: SkillUse) -> Artifact:
    """The artifact that a turn loaded, whose text the ledger now knows."""
    scope_id = {
        ScopeKind.PROJECT: place.checkout.scope_id,
        ScopeKind.HOME: place.home_scope,
        ScopeKind.PLUGINS: place.plugin_scope,
    }[use.scope]
    artifact = catalog.find_or_create(db, scope_id, use.name, use.kind)
    if use.revision:
        add_text(db, app.home, artifact.id, use.revision, app.now())
    if artifact.kind is Kind.PLUGIN:  # No survey finds it: its text is the one last loaded.
        aliases.examine(db, app.home, {artifact.id: None})
        update(db, artifact, _as_loaded(db, artifact, use.revision), app.now())
    return catalog.get(db, artifact.id)


def add_text(
    db: sa.Connection,
    home: Home,
    artifact_id: int,
    hashes: Fingerprint,
    now: datetime | None = None,
) -> None:
    """Make a text known, as an edit of the current one."""
    current = db.scalar(sa.select(artifacts.c.fingerprint).filter_by(id=artifact_id))
    texts.add(db, home, artifact_id, hashes, now, current)


def _vanished(db: sa.Connection, beside: Checkout) -> list[Checkout]:
    """The clones on this machine that are gone, or whose folder holds another project now."""
    return [
        other
        for other in clones.on_machine(db, beside.machine_id)
        if other != beside
        if other.root == beside.root
        or (other.scope_id == beside.scope_id and not os.path.isdir(other.root))
    ]


def _as_loaded(db: sa.Connection, plugin: Artifact, hashes: Fingerprint | None) -> Artifact:
    if hashes is None:
        why = f"{plugin.name} has no fingerprint: {TooLargeError()}"
        return replace(plugin, missing=True, placement=Placement(warnings=(why,), unranked=why))
    text = texts.by_name(texts.of_artifact(db, plugin.id))[hashes.fingerprint]
    return replace(plugin, hashes=text.hashes, missing=False, placement=Placement())


def _with_own_texts(
    db: sa.Connection, place: Workplace, nearest_first: list[Checkout]
) -> Workplace:
    led_elsewhere = [
        artifact
        for artifact in catalog.in_scopes(db, [place.checkout.scope_id])
        if artifact.checkout_id not in {place.checkout.id, None}
    ]
    if not led_elsewhere:
        return place
    ids = [artifact.id for artifact in led_elsewhere]
    held, known = clones.load(db, ids), texts.of_artifacts(db, ids)
    own, behind = {}, []
    for artifact in led_elsewhere:
        holding = next(filter(None, (held[artifact.id].get(c.id) for c in nearest_first)), None)
        own[artifact.id] = clones.as_held(artifact, holding, known[artifact.id])
        if clones.is_behind(artifact, own[artifact.id].placement, known[artifact.id]):
            behind.append(artifact.name)
    return replace(place, own=own, behind=tuple(behind))
