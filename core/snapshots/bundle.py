"""A skill's text, read into memory."""

import os
import stat
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from core.errors import OutcomeError
from core.files import real_path
from core.snapshots.data import records_among
from core.snapshots.fingerprint import SKILL_FILE, Fingerprint, sha256, skill_hashes
from core.snapshots.ignore import IgnoreRules, WholeFolder

MAX_FILES = 2_000
MAX_BYTES = 20 * 2**20
_LINK_WARNING = "is a link and is not hashed: edits to what it leads to keep the score"


class TooLargeError(OutcomeError):
    def __init__(self) -> None:
        super().__init__(
            f"it is over the limit of {MAX_FILES:,} files or {MAX_BYTES >> 20} MB"
            " (what a .gitignore lists does not count)"
        )


class File(NamedTuple):
    data: bytes
    executable: bool = False
    mode: int | None = None  # Its permissions, unless they were never recorded.
    link: str | None = None  # The file of the text that it is a link to.
    withheld: str | None = None  # The hash of its bytes, if a snapshot has that in their place.

    @property
    def digest(self) -> str:
        return self.withheld or sha256(self.data)


@dataclass(frozen=True)
class Bundle:
    """Only the paths and bytes of `files` make the fingerprint."""

    files: Mapping[str, File]
    warnings: tuple[str, ...] = ()
    # Links to anything but a file of the text. A target outside the folder is absolute.
    links: Mapping[str, str] = field(default_factory=dict)
    folders: Mapping[str, int] = field(default_factory=dict)  # Permissions. "." is its own.
    is_hidden: bool = False  # Git ignores it as a whole. Asked only of a copy that may change.
    is_private: bool = False  # Its snapshot must not leave the machine.
    modified: float = field(default=0, compare=False)  # When its newest file was written.

    @cached_property
    def hashes(self) -> Fingerprint:
        return skill_hashes({path: file.digest for path, file in self.files.items()})

    @property
    def fingerprint(self) -> str:
        return self.hashes.fingerprint

    @property
    def contents(self) -> dict[str, bytes]:
        return {path: file.data for path, file in self.files.items()}

    @property
    def records(self) -> set[str]:
        """The files that the skill writes. They name people, and are never rolled back."""
        withheld = {path for path, file in self.files.items() if file.withheld}
        return withheld | records_among(self.files, self.contents)

    def withholding(self, data: Collection[str] = ()) -> "Bundle":
        """With the same fingerprint, and nothing in its records or in these other files."""
        emptied = {
            path: self.files[path]._replace(data=b"", withheld=self.files[path].digest)
            for path in self.records.union(data)
        }
        return replace(self, files={**self.files, **emptied})

    def without_withheld(self) -> "Bundle":
        return self._only({path for path, file in self.files.items() if not file.withheld})

    def text_in(self, folder: Path | None) -> "Bundle":
        """Without the files that would not be text in that folder, or in any."""
        return self._only(IgnoreRules(folder, self.contents).text_among(self.files))

    def without_secret_files(self) -> "Bundle":
        """Nor machinery. Unlike `text_in`, this needs no git."""
        return self._only(set(filter(IgnoreRules(None, self.contents).may_be_text, self.files)))

    def _only(self, paths: set[str]) -> "Bundle":
        return replace(self, files={p: file for p, file in self.files.items() if p in paths})


def skill_file(copy: Path) -> Path:
    """A command is a skill of one file, and its copy is that file."""
    return copy if copy.suffix == ".md" and not os.path.isdir(copy) else copy / SKILL_FILE


def check_size(files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_BYTES:
        raise TooLargeError


def read_bundle(folder: Path, *, in_registry: bool = False, whole: bool = False) -> Bundle:
    """A link counts as the file of the text that it leads to, but never in Brigade's registry.

    SKILL.md alone may lead anywhere, as some installers link only that. With `whole`, what is not
    text is read too.
    """
    is_command = skill_file(folder) == folder
    real = real_path(folder.parent if is_command else folder)
    reader = _Reader(real, WholeFolder(real) if whole else IgnoreRules(real), not in_registry)
    for name, path in [(SKILL_FILE, real / folder.name)] if is_command else reader.walk():
        reader.take(name, path)
    return reader.bundle()


def line_ending_warnings(content: bytes) -> tuple[str, ...]:
    if b"\r\n" not in content:
        return ()
    return ("it has CRLF line endings: a checkout with LF counts as another text",)


class _Reader:
    def __init__(self, folder: Path, rules: IgnoreRules, follows_links: bool) -> None:
        self._folder, self._follows_links, self._rules = folder, follows_links, rules
        self._files: dict[str, File] = {}
        self._links: dict[str, str] = {}
        self._folders: dict[str, int] = {}
        self._size, self._modified = 0, 0.0

    def walk(self) -> Iterator[tuple[str, Path]]:
        """Level by level, so that git is seldom asked. A folder that is not text is not entered."""
        folders = [""]
        while folders:
            children = (child for folder in folders for child in self._enter(folder))
            text = sorted(self._rules.text_among(children))
            folders = [path for path in text if path.endswith("/")]
            yield from ((path, self._folder / path) for path in text if not path.endswith("/"))

    def take(self, name: str, path: Path) -> None:
        if not path.is_symlink():
            if path.is_file():
                self._files[name] = self._read(path)
            return
        target = real_path(path)
        is_inside = target.is_relative_to(self._folder)
        link = (target.relative_to(self._folder) if is_inside else target).as_posix()
        counts = self._follows_links and os.path.isfile(target)
        is_text = is_inside and bool(self._folders)  # A command has no folder of its own.
        if counts and is_text and self._rules.text_among([link]):
            self._files[name] = self._read(target)._replace(link=link)
        elif counts and name == SKILL_FILE and target.suffix.lower() == ".md":
            self._files[name] = self._read(target)
        elif os.path.exists(target):
            self._links[name] = link

    def bundle(self) -> Bundle:
        if (main := self._files.get(SKILL_FILE)) is None:
            raise OutcomeError(f"its {SKILL_FILE} is missing or is a link to no Markdown file")
        unhashed = [name for name, to in self._links.items() if to not in self._folders]
        warnings = [f"{name} {_LINK_WARNING}" for name in unhashed]
        modes = [file.mode or 0 for file in self._files.values()]
        return Bundle(
            self._files,
            (*warnings, *line_ending_warnings(main.data)),
            self._links,
            self._folders,
            # Someone took care to close one file to others, so it is not for a shared ledger.
            is_private=any((main.mode or 0) & ~mode & stat.S_IROTH for mode in modes),
            modified=self._modified,
        )

    def _enter(self, folder: str) -> list[str]:
        mode = (self._folder / folder).stat().st_mode
        self._folders[folder.rstrip("/") or "."] = stat.S_IMODE(mode)
        with os.scandir(self._folder / folder) as found:
            return [folder + one.name + "/" * one.is_dir(follow_symlinks=False) for one in found]

    def _read(self, path: Path) -> File:
        status = path.stat()
        self._size += status.st_size
        check_size(len(self._files) + 1, self._size)
        self._modified = max(self._modified, status.st_mtime)
        mode = status.st_mode & 0o777
        return File(path.read_bytes(), bool(mode & stat.S_IXUSR), mode)
