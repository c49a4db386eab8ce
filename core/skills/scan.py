"""Finding the skills and cards under one folder."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.errors import OutcomeError
from core.files import real_path
from core.harnesses import all_harnesses
from core.home import Home
from core.skills.folders import OTHER_AGENTS, SkillFolders
from core.skills.model import REGISTRY, Kind, Placement
from core.snapshots.bundle import MAX_BYTES, Bundle, line_ending_warnings, read_bundle
from core.snapshots.fingerprint import SKILL_FILE, Fingerprint, card_hashes
from core.snapshots.modes import no_wider

CARDS = "memory/cards"
HOME_HARNESSES = (".agents", *(harness.folder for harness in all_harnesses()))
HARNESSES = tuple(dict.fromkeys((*HOME_HARNESSES, *OTHER_AGENTS)))
_OUTSIDE = "is a link that leaves the project, so it is ranked and never written"


@dataclass
class Sighting:
    """All that one folder holds under one name."""

    kind: Kind
    copies: dict[str, Fingerprint] = field(default_factory=dict)  # In lookup order.
    vacancies: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unranked: str | None = None  # Why one of its copies could not be read.
    modified: dict[str, float] = field(default_factory=dict)  # When each copy was last written.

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
        return Placement(copies, current, tuple(self.vacancies), tuple(self.warnings))


def scan_folder(
    root: Path, keep: Callable[[Bundle], None], *, is_home: bool, home: Home | None = None
) -> dict[str, Sighting]:
    """Every artifact under `root`, by name. Each skill text found is handed to `keep`.

    With `home`, moved config folders and the user's own skills are taken into account.
    """
    if not root.is_dir():
        return {}
    cards = {} if is_home else _cards(root)
    return cards | _skills(SkillFolders(root, is_home=is_home, home=home), keep)


def read_copy(root: Path, folder: str) -> Bundle:
    """It is as private as the folders above it make it."""
    bundle = read_bundle(root / folder, in_registry=folder.startswith(REGISTRY))
    mode = bundle.folders["."]
    for parent in real_path(root / folder).parents:
        if root in parent.parents:
            mode = no_wider(mode, parent.stat().st_mode)
    # A cloned repository must not be able to send one of the user's notes to a shared ledger.
    file = root / folder / SKILL_FILE
    is_foreign = file.is_symlink() and root not in real_path(file).parents
    return replace(
        bundle, folders={**bundle.folders, ".": mode}, is_private=bundle.is_private or is_foreign
    )


def _skills(shelves: SkillFolders, keep: Callable[[Bundle], None]) -> dict[str, Sighting]:
    found: dict[str, Sighting] = {}
    for copy in shelves.copies:
        sighting = found.setdefault(copy.name, Sighting(Kind.SKILL))
        try:
            bundle = read_copy(shelves.root, copy.folder)
        except (OutcomeError, OSError) as error:
            sighting.unranked = f"{copy.folder} has no fingerprint: {error}"
            sighting.warnings.append(sighting.unranked)
            continue
        keep(bundle)
        sighting.copies[copy.folder] = bundle.hashes
        sighting.modified[copy.folder] = bundle.modified
        sighting.warnings += [f"{copy.folder}: {warning}" for warning in bundle.warnings]
        if not shelves.contains(copy.file):
            sighting.warnings.append(f"{copy.folder} {_OUTSIDE}")
    for name, sighting in found.items():
        sighting.vacancies = shelves.vacancies(name)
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
