"""Telling the ledger which texts this machine holds, so that a bot elsewhere can judge them."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from core.app import App
from core.files import is_gone, locked, sweep_drafts
from core.projects import registry
from core.projects.identity import Project, find_project, project_at
from core.skills import aliases, catalog, clones, scopes, texts
from core.skills.folders import listing
from core.skills.model import Artifact, Checkout, Kind, Placement, ScopeKind
from core.skills.scan import Sighting, scan_folder
from core.skills.sightings import report
from core.skills.usage import SkillUse
from core.snapshots import archive, moves
from core.snapshots.bundle import TooLargeError
from core.snapshots.fingerprint import Fingerprint

log = logging.getLogger(__name__)

_CLOSED = (
    "The skills in %s were not looked at: %s. On macOS a service needs Full Disk Access for"
    " Documents, Desktop and Downloads."
)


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
    """Register the project and publish its files. In a sandbox, what is known of them must do."""
    if app.ledger.is_read_only:
        return _as_known(app, project)
    reachable = []
    if project.clone != project.root:  # A worktree lacks the skills that git ignores.
        registry.register(app.home, project.clone)
        reachable.append(publish(app, project_at(project.clone), take_over=False))
    registry.register(app.home, project.root)
    checkout = publish(app, project, take_over=True)
    home = publish(app, project_at(app.home.user), take_over=True)
    with app.ledger.write() as db:
        plugins = scopes.machine_scope(db, app.home, ScopeKind.PLUGINS)
        place = Workplace(project, checkout, home.scope_id, plugins)
        return _with_own_texts(db, place, [checkout, *reachable])


def publish(app: App, project: Project, *, take_over: bool = False) -> Checkout:
    """Report one folder's artifacts. With `take_over` it speaks for the clones level with it."""
    home = app.home
    with locked(home.lock_file("skills")):  # Never half-way through an install.
        moves.finish(home)
        for folder in (home.path, home.snapshots):
            sweep_drafts(folder)
        sightings = _look(app, project.root)
        with app.ledger.write() as db:
            checkout = scopes.project_checkout(db, home, project)
            if sightings is not None:
                report(db, app, checkout, project.root, sightings, is_visit=take_over)
            for vanished in _vanished(db, checkout):
                report(db, app, vanished, Path(vanished.root), {}, is_visit=False)
    return checkout


def publish_known(app: App) -> None:
    """Report the home folder, and every project that this machine has worked in."""
    for root in dict.fromkeys((app.home.user, *registry.roots(app.home))):
        publish(app, project_at(root))


def note_use(
    db: sa.Connection, app: App, place: Workplace, use: SkillUse, at: datetime
) -> Artifact:
    """The artifact that a turn used `at` that time, whose text the ledger now knows."""
    artifact = artifact_of(db, place, use)
    if use.kind is Kind.INSTRUCTIONS and use.hashes:
        _note_instructions(db, app, artifact, use.hashes, use.is_outdated, at)
    elif use.hashes and use.is_outdated:
        texts.add_past(db, app.home, artifact.id, use.hashes, at, is_partial=use.is_partial)
    elif use.hashes:
        texts.add(db, app.home, artifact.id, use.hashes, app.now(), artifact.fingerprint)
    if artifact.kind is Kind.PLUGIN and not use.is_outdated:
        _make_current(db, app, artifact, use.hashes)
    return catalog.get(db, artifact.id)


def artifact_of(db: sa.Connection, place: Workplace, use: SkillUse) -> Artifact:
    scope_id = {
        ScopeKind.PROJECT: place.checkout.scope_id,
        ScopeKind.HOME: place.home_scope,
        ScopeKind.PLUGINS: place.plugin_scope,
    }[use.scope]
    return catalog.find_or_create(db, scope_id, use.name, use.kind)


def _as_known(app: App, project: Project) -> Workplace:
    with app.ledger.read() as db:
        checkout = scopes.known_checkout(db, app.home, project)
        kinds = (ScopeKind.HOME, ScopeKind.PLUGINS)
        home, plugins = (scopes.known_machine_scope(db, app.home, kind) for kind in kinds)
        return _with_own_texts(db, Workplace(project, checkout, home, plugins), [checkout])


def _look(app: App, root: Path) -> dict[str, Sighting] | None:
    """None if a folder that had skills is closed to this process. What was known then stands."""
    home = app.home
    with app.ledger.read() as db:
        reported = clones.reported_copies(db, home.machine_id, root)
    try:
        for library in {(root / folder).parent for folder, _ in reported}:
            listing(library)
        found = scan_folder(root, partial(archive.keep, home), is_home=root == home.user, home=home)
    except PermissionError as error:
        log.warning(_CLOSED, error.filename, error.strerror)
        return None
    for sighting in found.values():
        sighting.date_by_git(root, but=reported)
    return found


def _vanished(db: sa.Connection, beside: Checkout) -> list[Checkout]:
    """The clones on this machine that are gone, or whose folder holds another project now."""
    return [
        other
        for other in clones.on_machine(db, beside.machine_id)
        if other != beside
        if other.root == beside.root or (other.scope_id == beside.scope_id and is_gone(other.root))
    ]


def _note_instructions(
    db: sa.Connection,
    app: App,
    artifact: Artifact,
    hashes: Fingerprint,
    is_outdated: bool,
    at: datetime,
) -> None:
    """The newest text that was drafted under is current, or one that the file has gone back to."""
    known = texts.by_name(texts.of_artifact(db, artifact.id))
    since = known[artifact.fingerprint].first_seen if artifact.fingerprint else None
    if is_outdated and since and (at < since or hashes.fingerprint in known):
        texts.add_past(db, app.home, artifact.id, hashes, at)
    else:
        texts.add(db, app.home, artifact.id, hashes, at, artifact.fingerprint)
        _make_current(db, app, artifact, hashes)


def _make_current(db: sa.Connection, app: App, used: Artifact, hashes: Fingerprint | None) -> None:
    """For the artifacts that no scan finds."""
    if hashes is None:
        why = f"{used.name} has no fingerprint: {TooLargeError()}"
        now = replace(used, missing=True, placement=Placement(warnings=(why,), unranked=why))
    else:
        if used.kind is Kind.PLUGIN:
            aliases.examine(db, app.home, {used.id: None})
        text = texts.by_name(texts.of_artifact(db, used.id))[hashes.fingerprint]
        now = replace(used, hashes=text.hashes, missing=False, placement=Placement())
    catalog.update(db, used, now, app.now())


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
