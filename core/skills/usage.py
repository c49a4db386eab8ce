"""A skill or an instruction file as it was at the moment that it wrote an output."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import AliasChoices, Field

from core.files import real_path
from core.harnesses.model import Harness
from core.home import Home
from core.projects.git import GitError
from core.projects.identity import Project
from core.skills.folders import SkillCopy, SkillFolders
from core.skills.model import Kind, ScopeKind, check_name
from core.skills.scan import read_copy
from core.snapshots import archive
from core.snapshots.bundle import Bundle, File, TooLargeError, check_size, read_bundle, skill_file
from core.snapshots.fingerprint import Fingerprint
from core.snapshots.ignore import ignores_any
from core.text import clean
from core.transcripts.steps import Instructions

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_INLINED = re.compile(r"<!-- Imported from: (.+?) -->.*?<!-- End of import from: \1 -->", re.DOTALL)


@dataclass(frozen=True)
class SkillUse:
    scope: ScopeKind
    name: str
    kind: Kind
    # None if it is past the size limit, or gone. Turns in the spool may have the older key.
    hashes: Annotated[
        Fingerprint | None, Field(validation_alias=AliasChoices("hashes", "revision"))
    ]
    is_outdated: bool = False  # The files hold another text by now.
    is_partial: bool = False  # Only the SKILL.md of that text is known.


def record_use(home: Home, project: Project, name: str, folder: Path) -> SkillUse:
    """Fingerprint and snapshot the folder that a turn loaded, before anyone edits it."""
    installed = _installed(home, project, folder)
    if installed:
        root, copy = installed
        scope, name, kind = _scope_of(root, home), copy.name, Kind.SKILL
    else:
        (scope, name), kind = _as_plugin(home, project, name, folder), Kind.PLUGIN
    try:
        bundle = read_copy(root, copy.folder) if installed else read_bundle(folder)
    except TooLargeError:
        return SkillUse(scope, check_name(name), kind, None)
    archive.keep(home, bundle)
    return SkillUse(scope, check_name(name), kind, bundle.hashes)


def use_of_deleted(home: Home, project: Project, name: str, folder: Path) -> SkillUse:
    """Its place still tells whose skill it was."""
    for root in dict.fromkeys((project.root, project.clone, home.user)):
        if SkillFolders.under(root, home).would_hold(folder):
            own_name = name if folder.suffix == ".md" else folder.name
            return SkillUse(_scope_of(root, home), check_name(own_name), Kind.SKILL, None)
    scope, name = _as_plugin(home, project, name, folder)
    return SkillUse(scope, check_name(name), Kind.PLUGIN, None)


def record_instructions(
    home: Home, project: Project, harness: Harness, shown: Sequence[Instructions]
) -> SkillUse | None:
    """The project's instruction files, or failing any the user's own. None if there are none.

    What the transcript has `shown` counts, since an open session keeps the text that it began with.
    """
    name = harness.instruction_file
    usual = (project.root, project.root / harness.folder, harness.config_folder(home.user))
    given = {real_path(project.root / (path or name)): text for path, text in shown} or {
        real_path(folder / name): _on_disk(folder / name) for folder in usual
    }
    # A file such as CLAUDE.local.md is one person's, and a project's texts are the team's.
    given = {file: text for file, text in given.items() if _plain(text) and not _is_local(file)}
    own = {file: text for file, text in given.items() if project.root in file.parents}
    if not given:
        return None
    root = project.root if own else home.user
    bundle = _instruction_bundle(root, own or given)
    if not archive.is_kept(home, bundle.fingerprint):
        archive.keep(home, replace(bundle, is_private=_is_personal(root, own)))
    is_outdated = not all(_still_says(file, text) for file, text in (own or given).items())
    return SkillUse(_scope_of(root, home), name, Kind.INSTRUCTIONS, bundle.hashes, is_outdated)


def _scope_of(root: Path, home: Home) -> ScopeKind:
    return ScopeKind.HOME if root == home.user else ScopeKind.PROJECT


def _installed(home: Home, project: Project, folder: Path) -> tuple[Path, SkillCopy] | None:
    """One agent reports the link that it followed and another its end, so ends are compared."""
    file = real_path(skill_file(folder))
    for root in dict.fromkeys((project.root, project.clone, home.user)):
        for copy in SkillFolders.under(root, home).copies:
            if copy.file == file:
                return root, copy
    return None


def _as_plugin(home: Home, project: Project, name: str, folder: Path) -> tuple[ScopeKind, str]:
    skills = Path(os.path.normpath(folder)).parent
    package = real_path(skills.parent.parent)
    is_an_agents = skills.name in {"skills", "commands"} and skills.parent.name.startswith(".")
    if is_an_agents and project.root != home.user and project.root in package.parents:
        own_name = folder.name.removesuffix(".md")
        return ScopeKind.PROJECT, f"{package.name}:{own_name}"  # In a monorepo.
    return ScopeKind.PLUGINS, name.rpartition("/")[2] or folder.name


def _instruction_bundle(root: Path, given: Mapping[Path, str]) -> Bundle:
    def path(file: Path) -> str:
        return file.relative_to(root).as_posix() if root in file.parents else file.name

    files = {path(file): File(f"{_plain(text)}\n".encode()) for file, text in given.items()}
    check_size(len(files), sum(len(file.data) for file in files.values()))
    return Bundle(files)


def _is_personal(root: Path, given: Mapping[Path, str]) -> bool:
    """Git keeps a file from the team, or the agent has written out an import from anywhere."""
    with suppress(GitError):
        is_ignored = ignores_any(root, [file.relative_to(root).as_posix() for file in given])
        return is_ignored or any(map(_INLINED.search, given.values()))
    return True


def _is_local(file: Path) -> bool:
    return file.name.endswith(".local.md")


def _still_says(file: Path, shown: str) -> bool:
    """An agent may write out what the file imports, or put the files of subfolders after it."""
    present = _plain(_on_disk(file))
    return bool(present) and _plain(_INLINED.sub(r"@\1", shown)).startswith(present)


def _on_disk(file: Path) -> str:
    return file.read_text("utf-8-sig", "replace") if os.path.isfile(file) else ""


def _plain(text: str) -> str:
    """As every agent would show it, so that the file and a transcript give one fingerprint."""
    lines = "\n".join(map(str.rstrip, _COMMENT.sub("", clean(text)).splitlines()))
    return re.sub(r"\n{3,}", "\n\n", lines).strip()
