"""A skill as it was at the moment that it wrote an output."""

import os
from dataclasses import dataclass
from pathlib import Path

from core.files import real_path
from core.home import Home
from core.projects.identity import Project
from core.skills.folders import Copy, SkillFolders
from core.skills.model import Kind, ScopeKind, check_name
from core.skills.scan import read_copy
from core.snapshots import archive
from core.snapshots.bundle import TooLargeError, read_bundle
from core.snapshots.fingerprint import SKILL_FILE, Fingerprint


@dataclass(frozen=True)
class SkillUse:
    scope: ScopeKind
    name: str
    kind: Kind
    revision: Fingerprint | None  # None if it is past the size limit.


def record_use(home: Home, project: Project, name: str, folder: Path) -> SkillUse:
    """Fingerprint and snapshot the folder that a turn loaded, before anyone edits it."""
    if shelved := _on_a_shelf(home, project, folder):
        root, copy = shelved
        scope = ScopeKind.HOME if root == home.user else ScopeKind.PROJECT
        name, kind = copy.name, Kind.SKILL
    else:
        (scope, name), kind = _as_plugin(home, project, name, folder), Kind.PLUGIN
    try:
        bundle = read_copy(root, copy.folder) if shelved else read_bundle(folder)
    except TooLargeError:
        return SkillUse(scope, check_name(name), kind, None)
    archive.keep(home, bundle)
    return SkillUse(scope, check_name(name), kind, bundle.hashes)


def _on_a_shelf(home: Home, project: Project, folder: Path) -> tuple[Path, Copy] | None:
    """One agent reports the link that it followed and another its end, so ends are compared."""
    file = real_path(folder / SKILL_FILE)
    for root in dict.fromkeys((project.root, project.clone, home.user)):
        for copy in SkillFolders.under(root, home).copies:
            if copy.file == file:
                return root, copy
    return None


def _as_plugin(home: Home, project: Project, name: str, folder: Path) -> tuple[ScopeKind, str]:
    shelf = Path(os.path.normpath(folder)).parent
    package = real_path(shelf.parent.parent)
    is_shelf = shelf.name == "skills" and shelf.parent.name.startswith(".")
    if is_shelf and project.root != home.user and project.root in package.parents:
        return ScopeKind.PROJECT, f"{package.name}:{folder.name}"  # In a monorepo.
    return ScopeKind.PLUGINS, name.rpartition("/")[2] or folder.name
