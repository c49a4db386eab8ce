"""The folders that agents load skills from, and the skills in them."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from core.files import real_path
from core.harnesses import all_harnesses
from core.home import Home
from core.projects import registry
from core.skills.model import REGISTRY
from core.snapshots.bundle import skill_file
from core.snapshots.fingerprint import SKILL_FILE
from core.snapshots.ignore import is_never_text

# Agents that the hook does not run in. A project that has such a folder gets copies there too.
OTHER_AGENTS = (
    *(".adal", ".agents", ".aider", ".amp", ".antigravity", ".continue", ".copilot", ".crush"),
    *(".cursor", ".goose", ".grok", ".kimi", ".openclaw", ".opencode", ".openhands", ".pi"),
    ".qwen",
)
# The fields of frontmatter without which an agent does not load a skill.
_STANDARD = frozenset({"name", "description"})
_NEEDS = {".claude": frozenset(), ".codex": frozenset({"description"})}
_ALSO_READS = {".opencode": (".claude/skills", ".agents/skills")}
_IN_A_LIBRARY = re.compile(r"\.[^/]+/skills/")
_MAX_NESTING = 3  # Categories within each other.
_MAX_CATEGORIES = 500  # In one library, so that a stray link to a large tree is not walked.


class SkillCopy(NamedTuple):
    """One folder of a skill, however many links lead to it. A command's is its file."""

    name: str
    folder: str  # From the root, or absolute if a variable has moved it out of the home folder.
    file: Path  # Its SKILL.md, with every link resolved.
    libraries: frozenset[Path]  # Those that it can be reached from, resolved.


class _Way(NamedTuple):
    """One path to a skill."""

    library: Path
    folder: Path
    file: Path
    category: tuple[str, ...]  # The folders between it and its library.


class SkillFolders:
    """Those of one project, or of the home folder, as they are when first asked about.

    A library is a folder that an agent loads skills from, such as .claude/skills. Asking raises
    PermissionError if a project's root is closed to us, which is not the same as empty.
    """

    def __init__(self, root: Path, *, is_home: bool, home: Home | None = None) -> None:
        self.root, self._is_home = root, is_home
        self._moved = registry.moved_libraries(home) if home and is_home else {}
        self._at_home = (
            SkillFolders(home.user, is_home=True, home=home) if home and not is_home else None
        )

    @classmethod
    def under(cls, root: Path, home: Home) -> "SkillFolders":
        return cls(root, is_home=root == home.user, home=home)

    @cached_property
    def copies(self) -> list[SkillCopy]:
        """In lookup order. A skill outranks a command of its name, as it does in Claude Code."""
        skills = self._skills()
        taken = {copy.name for copy in skills}
        return [*skills, *(command for command in self._commands() if command.name not in taken)]

    def vacancies(self, name: str, fields: Collection[str]) -> list[str]:
        """Where a copy would reach an agent that lacks the skill, and no agent that has it.

        An agent passes over a skill whose frontmatter lacks `fields` that it needs.
        """
        copies = [copy for copy in self.copies if copy.name == name]
        if any(
            PurePosixPath(c.folder).name != name or self.why_unwritable(c.folder) for c in copies
        ):
            return []
        served = self._served(name) | (self._at_home._served(name) if self._at_home else set())
        found = []
        for library in self._open:
            readers = self._readers(self._real[library])
            loads = any(_NEEDS.get(Path(agent).name, _STANDARD) <= {*fields} for agent in readers)
            if loads and not readers & served and _is_free(library / name):
                found.append(self._key(library / name))
                served |= readers
        return found

    def why_unwritable(self, folder: str) -> str | None:
        """The reason why a copy is only ever ranked, if there is one."""
        real, file = real_path(self.root / folder), real_path(skill_file(self.root / folder))
        if any(library.is_relative_to(real) for library in self._real.values()):
            return "is a link to the project itself"
        if not (self._contains(real) and self._contains(file)):
            return "is a link that leads outside the project"
        return None

    def would_hold(self, path: Path) -> bool:
        """Whether a skill or a command in that place would be one of these."""
        return any(library in path.parents for library in (*self._listed, *self._command_folders))

    def is_skill_folder(self, folder: str, name: str) -> bool:
        """The ledger may be shared, so a folder that it names is checked before it is touched."""
        path, short = self.root / folder, name.rpartition(":")[2]
        is_in_place = bool(_IN_A_LIBRARY.match(folder)) or self.would_hold(path)
        return is_in_place and path.name in {name, short, f"{short}.md"} and ".." not in path.parts

    def _skills(self) -> list[SkillCopy]:
        """A project's link to a home skill is that skill, and is left out."""
        at_home = {copy.file for copy in self._at_home.copies} if self._at_home else set()
        reaching: dict[Path, list[_Way]] = defaultdict(list)
        for way in (way for library in self._listed for way in _ways_in(library)):
            if way.file not in at_home or self._contains(way.file):
                reaching[way.file].append(way)
        chosen = [min(ways, key=_indirectness) for ways in reaching.values()]
        return [
            SkillCopy(
                name,
                self._key(way.folder),
                way.file,
                frozenset(self._real[other.library] for other in reaching[way.file]),
            )
            for name, way in zip(_names(chosen), chosen, strict=True)
        ]

    def _commands(self) -> Iterator[SkillCopy]:
        for folder in self._command_folders:
            for file in sorted(folder.rglob("*.md")):
                name = ":".join(file.relative_to(folder).with_suffix("").parts)
                if name.isprintable() and os.path.isfile(file):
                    yield SkillCopy(name, self._key(file), real_path(file), frozenset())

    def _contains(self, real: Path) -> bool:
        """Whether a path without links is in the part of the disk that may be written."""
        areas = (self.root, *(real_path(Path(folder)) for folder in self._moved))
        moved = (library for libraries in self._moved.values() for library in libraries)
        return any(map(real.parent.is_relative_to, (*areas, *moved)))

    @cached_property
    def _command_folders(self) -> list[Path]:
        return [
            config / harness.command_folder
            for harness in all_harnesses()
            if harness.command_folder
            for config in (self.root / harness.folder, *map(Path, self._moved))
        ]

    @cached_property
    def _agents(self) -> dict[str, list[Path]]:
        """The libraries that each agent reads, its own first, by the name of its folder."""
        agents: dict[str, Iterable[str | Path]] = {
            folder: (f"{folder}/skills", *_ALSO_READS.get(folder, ()))
            for folder in ((".agents",) if self._is_home else OTHER_AGENTS)
            if os.path.isdir(self.root / folder)
        }
        agents |= {harness.folder: harness.skill_folders for harness in all_harnesses()}
        agents |= self._moved
        return {agent: [self.root / one for one in read] for agent, read in agents.items()}

    @cached_property
    def _listed(self) -> list[Path]:
        if self._is_home:
            return sorted({library for read in self._agents.values() for library in read})
        dots = (name for name in listing(self.root) if name[0] == "." and name != ".brigade")
        return [*(self.root / dot / "skills" for dot in dots), self.root / REGISTRY]

    @cached_property
    def _open(self) -> list[Path]:
        """The libraries of the agents in use here."""
        own = sorted(read[0] for read in self._agents.values() if os.path.isdir(read[0].parent))
        usable = (one for one in own if os.path.isdir(one) or not os.path.lexists(one))
        return [library for library in usable if self._contains(self._real[library])]

    def _served(self, name: str) -> set[str]:
        libraries = {one for copy in self.copies if copy.name == name for one in copy.libraries}
        return {agent for library in libraries for agent in self._readers(library)}

    def _readers(self, real_library: Path) -> set[str]:
        agents = self._agents.items()
        return {agent for agent, read in agents if real_library in map(self._real.get, read)}

    @cached_property
    def _real(self) -> Mapping[Path, Path]:
        libraries = chain(self._listed, *self._agents.values())
        return {library: real_path(library) for library in set(libraries)}

    def _key(self, folder: Path) -> str:
        is_inside = folder.is_relative_to(self.root)
        return (folder.relative_to(self.root) if is_inside else folder).as_posix()


def listing(folder: Path) -> list[str]:
    """Sorted, and empty if there is no such folder. One that is closed to us raises."""
    try:
        return sorted(os.listdir(folder))
    except PermissionError:
        raise
    except OSError:
        return []


def _ways_in(library: Path) -> Iterator[_Way]:
    """A folder without a SKILL.md is a category, and is searched too."""
    categories, searched = deque([library]), set[Path]()
    while categories and len(searched) <= _MAX_CATEGORIES:
        category = categories.popleft()
        if real_path(category) in searched:
            continue
        searched.add(real_path(category))
        between = category.relative_to(library).parts
        for folder in _subfolders(category):
            # A folder that is closed to us may well be a skill, and reading it will say why not.
            if os.path.exists(folder / SKILL_FILE) or not os.access(folder, os.R_OK | os.X_OK):
                yield _Way(library, folder, real_path(folder / SKILL_FILE), between)
            elif len(between) < _MAX_NESTING and not is_never_text(folder.name):
                categories.append(folder)


def _subfolders(folder: Path) -> list[Path]:
    with suppress(PermissionError):
        names = (name for name in listing(folder) if name[0] != "." and name.isprintable())
        return [folder / name for name in names if os.path.isdir(folder / name)]
    return []


def _indirectness(way: _Way) -> tuple[bool, bool, int]:
    """Of the ways to one skill, the best leads to its whole folder and keeps that one's name."""
    whole = real_path(way.folder) == way.file.parent
    return not whole, way.folder.name != way.file.parent.name, len(way.category)


def _names(ways: list[_Way]) -> list[str]:
    """sales/email and support/email are two skills, so each takes its category's name."""
    namesakes: dict[str, list[_Way]] = defaultdict(list)
    for way in ways:
        namesakes[way.folder.name].append(way)

    def clashes(way: _Way) -> bool:
        return any(
            other.category != way.category and (other.category or other.library == way.library)
            for other in namesakes[way.folder.name]
        )

    return [":".join((*(way.category if clashes(way) else ()), way.folder.name)) for way in ways]


def _is_free(folder: Path) -> bool:
    """What is not text stays behind when a copy is removed, and does not take the place."""
    if folder.is_symlink() or not os.path.isdir(folder):
        return not os.path.lexists(folder)
    return os.access(folder, os.R_OK) and all(map(is_never_text, os.listdir(folder)))
