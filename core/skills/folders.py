"""The folders that agents load skills from, and what stands on them."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from core.files import real_path
from core.harnesses import all_harnesses
from core.home import Home
from core.projects import registry
from core.skills.model import REGISTRY
from core.snapshots.fingerprint import SKILL_FILE
from core.snapshots.ignore import is_never_text

# Agents that the hook does not run in. A project that has such a folder gets copies there too.
OTHER_AGENTS = (
    *(".adal", ".agents", ".aider", ".amp", ".antigravity", ".continue", ".copilot", ".crush"),
    *(
        ".cursor",
        ".goose",
        ".grok",
        ".kimi",
        ".openclaw",
        ".opencode",
        ".openhands",
        ".pi",
        ".qwen",
    ),
)
_ALSO_READS = {".opencode": (".claude/skills", ".agents/skills")}
_ON_A_SHELF = re.compile(r"\.[^/]+/skills/")
_MAX_NESTING = 3  # Categories within each other.
_MAX_CATEGORIES = 500  # On one shelf, so that a stray link to a large tree is not walked.


class Copy(NamedTuple):
    """One folder of a skill, however many links lead to it."""

    name: str
    folder: str  # From the root, or absolute if a variable has moved it out of the home folder.
    file: Path  # Its SKILL.md, with every link resolved.
    shelves: frozenset[Path]  # Those that it can be reached from, resolved.


class _Entry(NamedTuple):
    shelf: Path
    folder: Path
    file: Path
    category: tuple[str, ...]  # The folders between it and its shelf.


class SkillFolders:
    """Those of one project, or of the home folder, as they are when first asked about."""

    def __init__(self, root: Path, *, is_home: bool, home: Home | None = None) -> None:
        self.root, self._is_home = root, is_home
        self._moved = registry.moved_shelves(home) if home and is_home else {}
        self._at_home = (
            SkillFolders(home.user, is_home=True, home=home) if home and not is_home else None
        )

    @classmethod
    def under(cls, root: Path, home: Home) -> "SkillFolders":
        return cls(root, is_home=root == home.user, home=home)

    @cached_property
    def copies(self) -> list[Copy]:
        """In lookup order. A project's link to a home skill is that skill, and is left out."""
        at_home = {copy.file for copy in self._at_home.copies} if self._at_home else set()
        reaching: dict[Path, list[_Entry]] = defaultdict(list)
        for entry in (entry for shelf in self._listed for entry in _entries_on(shelf)):
            if entry.file not in at_home or self.contains(entry.file):
                reaching[entry.file].append(entry)
        chosen = [min(entries, key=_indirectness) for entries in reaching.values()]
        return [
            Copy(
                name,
                self._key(entry.folder),
                entry.file,
                frozenset(self._real[way.shelf] for way in reaching[entry.file]),
            )
            for name, entry in zip(_names(chosen), chosen, strict=True)
        ]

    def vacancies(self, name: str) -> list[str]:
        """Where a copy would reach an agent that lacks the skill, and no agent that has it."""
        copies = [copy for copy in self.copies if copy.name == name]
        is_own = (PurePosixPath(c.folder).name == name and self.contains(c.file) for c in copies)
        if not all(is_own):
            return []
        served = self._served(name) | (self._at_home._served(name) if self._at_home else set())
        found = []
        for shelf in self._open:
            readers = self._readers(self._real[shelf])
            if not readers & served and _is_free(shelf / name):
                found.append(self._key(shelf / name))
                served |= readers
        return found

    def contains(self, real: Path) -> bool:
        """Whether a path without links is in the part of the disk that may be written."""
        areas = (self.root, *(real_path(Path(folder)) for folder in self._moved))
        moved_shelves = (shelf for shelves in self._moved.values() for shelf in shelves)
        return any(map(real.parent.is_relative_to, (*areas, *moved_shelves)))

    def is_skill_folder(self, folder: str, name: str) -> bool:
        """The ledger may be shared, so a folder that it names is checked before it is touched."""
        path = self.root / folder
        on_a_shelf = _ON_A_SHELF.match(folder) or any(s in path.parents for s in self._listed)
        named = path.name in {name, name.rpartition(":")[2]}
        return bool(on_a_shelf) and named and ".." not in path.parts

    @cached_property
    def _agents(self) -> dict[str, list[Path]]:
        """The shelves that each agent reads, its own first, by the name of its folder."""
        agents: dict[str, Iterable[str | Path]] = {
            folder: (f"{folder}/skills", *_ALSO_READS.get(folder, ()))
            for folder in ((".agents",) if self._is_home else OTHER_AGENTS)
            if os.path.isdir(self.root / folder)
        }
        agents |= {harness.folder: harness.shelves for harness in all_harnesses()}
        agents |= self._moved
        return {agent: [self.root / shelf for shelf in read] for agent, read in agents.items()}

    @cached_property
    def _listed(self) -> list[Path]:
        if self._is_home:
            return sorted({shelf for read in self._agents.values() for shelf in read})
        dots = sorted(dot for dot in self.root.glob(".*") if dot.name != ".brigade")
        return [*(dot / "skills" for dot in dots), self.root / REGISTRY]

    @cached_property
    def _open(self) -> list[Path]:
        """The shelves of the agents in use here."""
        own = sorted(read[0] for read in self._agents.values() if os.path.isdir(read[0].parent))
        usable = (shelf for shelf in own if os.path.isdir(shelf) or not os.path.lexists(shelf))
        return [shelf for shelf in usable if self.contains(self._real[shelf])]

    def _served(self, name: str) -> set[str]:
        shelves = {shelf for copy in self.copies if copy.name == name for shelf in copy.shelves}
        return {agent for shelf in shelves for agent in self._readers(shelf)}

    def _readers(self, real_shelf: Path) -> set[str]:
        agents = self._agents.items()
        return {agent for agent, read in agents if real_shelf in map(self._real.get, read)}

    @cached_property
    def _real(self) -> Mapping[Path, Path]:
        shelves = chain(self._listed, *self._agents.values())
        return {shelf: real_path(shelf) for shelf in set(shelves)}

    def _key(self, folder: Path) -> str:
        is_inside = folder.is_relative_to(self.root)
        return (folder.relative_to(self.root) if is_inside else folder).as_posix()


def _entries_on(shelf: Path) -> Iterator[_Entry]:
    """A folder without a SKILL.md is a category, and is searched too."""
    categories, searched = deque([shelf]), set[Path]()
    while categories and len(searched) <= _MAX_CATEGORIES:
        category = categories.popleft()
        if real_path(category) in searched:
            continue
        searched.add(real_path(category))
        between = category.relative_to(shelf).parts
        for folder in _subfolders(category):
            if os.path.exists(folder / SKILL_FILE):
                yield _Entry(shelf, folder, real_path(folder / SKILL_FILE), between)
            elif len(between) < _MAX_NESTING and not is_never_text(folder.name):
                categories.append(folder)


def _subfolders(folder: Path) -> list[Path]:
    if not (os.path.isdir(folder) and os.access(folder, os.R_OK)):
        return []
    names = (name for name in os.listdir(folder) if name[0] != "." and name.isprintable())
    return [folder / name for name in sorted(names) if os.path.isdir(folder / name)]


def _indirectness(entry: _Entry) -> tuple[bool, bool, int]:
    """Of the ways to one skill, the best leads to its whole folder and keeps that one's name."""
    whole = real_path(entry.folder) == entry.file.parent
    return not whole, entry.folder.name != entry.file.parent.name, len(entry.category)


def _names(entries: list[_Entry]) -> list[str]:
    """sales/email and support/email are two skills, so each takes its category's name."""
    namesakes: dict[str, list[_Entry]] = defaultdict(list)
    for entry in entries:
        namesakes[entry.folder.name].append(entry)

    def clashes(entry: _Entry) -> bool:
        return any(
            other.category != entry.category and (other.category or other.shelf == entry.shelf)
            for other in namesakes[entry.folder.name]
        )

    return [":".join((*(e.category if clashes(e) else ()), e.folder.name)) for e in entries]


def _is_free(folder: Path) -> bool:
    """What is not text stays behind when a copy is removed, and does not take the place."""
    if folder.is_symlink() or not os.path.isdir(folder):
        return not os.path.lexists(folder)
    return os.access(folder, os.R_OK) and all(map(is_never_text, os.listdir(folder)))
