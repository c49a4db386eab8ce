"""Finding the skills and cards under one folder."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from core.artifacts.bundle import MAX_BYTES, Bundle, line_ending_warnings, read_bundle
from core.artifacts.fingerprint import SKILL_FILE, Revision, card_revisions
from core.artifacts.model import REGISTRY, Kind, Placement
from core.errors import OutcomeError
from core.files import real_path

CARDS = "memory/cards"
HOME_HARNESSES = (".agents", ".claude", ".codex", ".gemini")
# Any dot folder may hold a skill, but only one of these is given a copy that it lacks.
HARNESSES = (
    *HOME_HARNESSES,
    *(".adal", ".aider", ".amp", ".antigravity", ".continue", ".copilot", ".crush", ".cursor"),
    *(".goose", ".grok", ".kimi", ".openclaw", ".opencode", ".openhands", ".pi", ".qwen"),
)


@dataclass
class Sighting:
    """All that one folder holds under one name."""

    kind: Kind
    copies: dict[str, Revision] = field(default_factory=dict)  # In lookup order.
    vacancies: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def placement(self, promoted: str | None, written: Mapping[str, str | None]) -> Placement:
        """A lone edit of the promoted text is the current one, whichever copy it was made in.

        A copy that is as reconcile has `written` it is no edit. It was left behind, as when a pull
        brings the text that another clone promoted.
        """
        copies = {folder: revision.fingerprint for folder, revision in self.copies.items()}
        contenders = [
            folder
            for folder, text in copies.items()
            if text == promoted or text != written.get(folder) or promoted not in copies.values()
        ]
        edited = [folder for folder in contenders if copies[folder] != promoted]
        current = edited[0] if len(edited) == 1 else next(iter(contenders), None)
        return Placement(copies, current, tuple(self.vacancies), tuple(self.warnings))


def survey(root: Path, keep: Callable[[Bundle], None], *, is_home: bool) -> dict[str, Sighting]:
    """Every artifact under `root`, by name. Each skill text found is handed to `keep`."""
    if not root.is_dir():
        return {}
    cards = {} if is_home else _cards(root)
    return cards | _skills(root, keep, is_home)


def _skills(root: Path, keep: Callable[[Bundle], None], is_home: bool) -> dict[str, Sighting]:
    found: dict[str, Sighting] = {}
    seen: set[tuple[str, Path]] = set()
    for folder in _skill_folders(root, is_home):
        relative = folder.relative_to(root).as_posix()
        if (folder.name, folder.resolve()) in seen:  # A link to a copy that is already listed.
            continue
        seen.add((folder.name, folder.resolve()))
        sighting = found.setdefault(folder.name, Sighting(Kind.SKILL))
        try:
            bundle = read_copy(root, relative)
        except (OutcomeError, OSError) as error:
            sighting.warnings.append(f"{relative} has no fingerprint: {error}")
            continue
        keep(bundle)
        sighting.copies[relative] = bundle.revision
        sighting.warnings += [f"{relative}: {warning}" for warning in bundle.warnings]
    shelves = _open_shelves(root, HOME_HARNESSES if is_home else HARNESSES)
    for name, sighting in found.items():
        sighting.vacancies = [
            f"{shelf}/{name}" for shelf in shelves if not os.path.lexists(root / shelf / name)
        ]
    return found


def read_copy(root: Path, folder: str) -> Bundle:
    if not real_path(root / folder).is_relative_to(root):
        raise OutcomeError("it is a link that leaves the project, so edits to it keep the score")
    return read_bundle(root / folder, in_registry=folder.startswith(REGISTRY))


def _skill_folders(root: Path, is_home: bool) -> Iterator[Path]:
    if is_home:
        shelves = [root / harness / "skills" for harness in HOME_HARNESSES]
    else:
        shelves = [dot / "skills" for dot in sorted(root.glob(".*")) if dot.name != ".brigade"]
        shelves.append(root / REGISTRY)
    for shelf in shelves:
        for folder in _children(shelf, "*"):
            if not folder.name.startswith(".") and os.path.exists(folder / SKILL_FILE):
                yield folder


def _open_shelves(root: Path, harnesses: tuple[str, ...]) -> list[str]:
    """The skill folders of the harnesses in use here. Links to one folder count once."""
    shelves = {
        real_path(root / harness / "skills"): f"{harness}/skills"
        for harness in sorted(harnesses, reverse=True)
        if (root / harness).is_dir()
    }
    return sorted(shelf for real, shelf in shelves.items() if real.is_relative_to(root))


def _cards(root: Path) -> dict[str, Sighting]:
    folder = real_path(root / CARDS)
    cards = {
        file.stem: file.read_bytes()
        for file in _children(root / CARDS, "*.md")
        if file.is_file() and file.resolve().is_relative_to(folder)
        if file.stat().st_size <= MAX_BYTES
    }
    return {
        name: Sighting(
            Kind.CARD,
            copies={f"{CARDS}/{name}.md": revision},
            warnings=[f"{name}.md: {warning}" for warning in line_ending_warnings(cards[name])],
        )
        for name, revision in card_revisions(cards).items()
    }


def _children(folder: Path, pattern: str) -> list[Path]:
    if not os.path.exists(folder):
        return []
    return [child for child in sorted(folder.glob(pattern)) if child.name.isprintable()]
