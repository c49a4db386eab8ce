"""Finding the skills and cards under one folder."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.errors import OutcomeError
from core.files import real_path
from core.home import Home
from core.projects import git
from core.projects.identity import is_repository
from core.skills.folders import SkillFolders
from core.skills.given import frontmatter_of
from core.skills.model import REGISTRY, Kind, Placement
from core.snapshots.bundle import MAX_BYTES, Bundle, line_ending_warnings, read_bundle, skill_file
from core.snapshots.fingerprint import SKILL_FILE, Fingerprint, card_hashes
from core.snapshots.modes import no_wider

CARDS = "memory/cards"


@dataclass
class Sighting:
    """All that one folder holds under one name."""

    kind: Kind
    copies: dict[str, Fingerprint] = field(default_factory=dict)  # In lookup order.
    vacancies: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unranked: str | None = None  # Why one of its copies could not be read.
    modified: dict[str, float] = field(default_factory=dict)  # When each copy was last written.
    committed: set[str] = field(default_factory=set)  # The copies for which git gave that time.
    frontmatter: dict[str, dict[str, str]] = field(default_factory=dict)  # Of each copy.

    def date_by_git(self, root: Path, but: Collection[tuple[str, str]]) -> None:
        """A checkout gives old files the date of today, so git is asked, once for each text."""
        for folder, hashes in self.copies.items() if is_repository(root) else ():
            is_new = (folder, hashes.fingerprint) not in but
            if is_new and (at := git.committed_at(real_path(root / folder))):
                self.modified[folder] = at
                self.committed.add(folder)

    def placement(self, promoted: str | None, written: Mapping[str, str | None]) -> Placement:
        """A lone edit of the promoted text is the current one, whichever copy it was made in.

        A copy that is as reconcile has `written` it is no edit. It was left behind, as when a pull
        brings the text that another clone promoted.
        """
        if self.unranked:  # The copy that could not be read may be the one at work.
            return Placement(warnings=tuple(self.warnings), unranked=self.unranked)
        copies = {folder: hashes.fingerprint for folder, hashes in self.copies.items()}
        contenders = [
            folder
            for folder, text in copies.items()
            if text == promoted or text != written.get(folder) or promoted not in copies.values()
        ]
        edited = [folder for folder in contenders if copies[folder] != promoted]
        current = edited[0] if len(edited) == 1 else next(iter(contenders), None)
        title = self.frontmatter.get(current or "", {}).get("name")
        return Placement(copies, current, tuple(self.vacancies), tuple(self.warnings), title=title)


def scan_folder(
    root: Path, keep: Callable[[Bundle], None], *, is_home: bool, home: Home | None = None
) -> dict[str, Sighting]:
    """Every artifact under `root`, by name. Each skill text found is handed to `keep`.

    With `home`, moved config folders and the user's own skills are taken into account. Raises
    PermissionError if the folder is closed to us, as macOS closes Documents to a service.
    """
    skills = _skills(SkillFolders(root, is_home=is_home, home=home), keep)
    return skills if is_home else _cards(root) | skills


def read_copy(root: Path, folder: str) -> Bundle:
    """It is as private as the folders above it make it."""
    bundle = read_bundle(root / folder, in_registry=folder.startswith(REGISTRY))
    mode = bundle.folders.get(".", 0o777)
    for parent in real_path(root / folder).parents:
        if root in parent.parents:
            mode = no_wider(mode, parent.stat().st_mode)
    # A link must not send one of the user's own notes or skills to a shared ledger.
    file = skill_file(root / folder)
    is_foreign = real_path(file) != file and root not in real_path(file).parents
    return replace(
        bundle, folders={**bundle.folders, ".": mode}, is_private=bundle.is_private or is_foreign
    )


def _skills(folders: SkillFolders, keep: Callable[[Bundle], None]) -> dict[str, Sighting]:
    found: dict[str, Sighting] = {}
    for copy in folders.copies:
        sighting = found.setdefault(copy.name, Sighting(Kind.SKILL))
        try:
            bundle = read_copy(folders.root, copy.folder)
        except (OutcomeError, OSError) as error:
            sighting.unranked = f"{copy.folder} has no fingerprint: {error}"
            sighting.warnings.append(sighting.unranked)
            continue
        keep(bundle)
        sighting.copies[copy.folder] = bundle.hashes
        sighting.modified[copy.folder] = bundle.modified
        sighting.warnings += [f"{copy.folder}: {warning}" for warning in bundle.warnings]
        text = bundle.files[SKILL_FILE].data.decode(errors="replace")
        sighting.frontmatter[copy.folder] = frontmatter_of(text)
        if why := folders.why_unwritable(copy.folder):
            sighting.warnings.append(f"{copy.folder} {why}, so it is ranked and never written")
    for name, sighting in found.items():
        fields = (frontmatter.keys() for frontmatter in sighting.frontmatter.values())
        sighting.vacancies = folders.vacancies(name, set().union(*fields))
    return found


def _cards(root: Path) -> dict[str, Sighting]:
    folder = real_path(root / CARDS)
    files = {
        file.stem: file
        for file in (sorted(folder.glob("*.md")) if os.path.isdir(folder) else ())
        if file.name.isprintable() and os.path.isfile(file)
        if real_path(file).is_relative_to(folder) and file.stat().st_size <= MAX_BYTES
    }
    cards = {name: file.read_bytes() for name, file in files.items()}
    return {
        name: Sighting(
            Kind.CARD,
            copies={f"{CARDS}/{name}.md": hashes},
            warnings=[f"{name}.md: {warning}" for warning in line_ending_warnings(cards[name])],
            modified={f"{CARDS}/{name}.md": files[name].stat().st_mtime},
        )
        for name, hashes in card_hashes(cards).items()
    }
