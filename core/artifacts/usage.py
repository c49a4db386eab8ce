"""A skill as it was at the moment that it wrote an output."""

import os
from dataclasses import dataclass
from pathlib import Path

from core.artifacts import snapshots
from core.artifacts.bundle import read_bundle
from core.artifacts.fingerprint import Revision
from core.artifacts.model import Kind, ScopeKind, check_name
from core.artifacts.project import Project
from core.artifacts.survey import HOME_HARNESSES
from core.home import Home


@dataclass(frozen=True)
class SkillUse:
    scope: ScopeKind
    name: str
    kind: Kind
    revision: Revision


def record_use(home: Home, project: Project, name: str, folder: Path) -> SkillUse:
    """Fingerprint and snapshot the folder that a turn loaded, before anyone edits it."""
    bundle = read_bundle(folder)
    snapshots.keep(home, bundle)
    scope, name, kind = _owner(home, project, name, folder)
    return SkillUse(scope, check_name(name), kind, bundle.revision)


def _owner(home: Home, project: Project, name: str, folder: Path) -> tuple[ScopeKind, str, Kind]:
    shelf = Path(os.path.normpath(folder)).parent
    harness, root = shelf.parent.name, shelf.parent.parent.resolve()
    if shelf.name == "skills" and harness.startswith("."):
        if root == home.user and harness in HOME_HARNESSES:
            return ScopeKind.HOME, folder.name, Kind.SKILL
        if root != home.user and root in {project.root, project.clone}:
            return ScopeKind.PROJECT, folder.name, Kind.SKILL
        if project.root != home.user and root.is_relative_to(project.root):
            return ScopeKind.PROJECT, f"{root.name}:{folder.name}", Kind.PLUGIN  # In a monorepo.
    return ScopeKind.PLUGINS, name.rpartition("/")[2] or folder.name, Kind.PLUGIN
