"""A skill's text, read into memory."""

import os
import stat
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from core.errors import OutcomeError
from core.files import real_path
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


@dataclass(frozen=True)
class Bundle:
    """Only the paths and bytes of `files` make the fingerprint."""

    files: Mapping[str, File]
    warnings: tuple[str, ...] = ()
    # Links to anything but a file of the text. A target outside the folder is absolute.
    links: Mapping[str, str] = field(default_factory=dict)
    folders: Mapping[str, int] = field(default_factory=dict)  # Permissions. "." is its own.
    is_hidden: bool = False  # Git ignores it as a whole.
    is_private: bool = False  # Its snapshot must not leave the machine.
    modified: float = field(default=0, compare=False)  # When its newest file was written.

    @cached_property
    def hashes(self) -> Fingerprint:
        return skill_hashes({path: sha256(file.data) for path, file in self.files.items()})

    @property
    def fingerprint(self) -> str:
        return self.hashes.fingerprint

    @property
    def contents(self) -> dict[str, bytes]:
        return {path: file.data for path, file in self.files.items()}

    def text_in(self, folder: Path | None) -> "Bundle":
        """Without the files that would not be text in that folder, or in any."""
        sieve = IgnoreRules(folder, self.contents)
        return replace(self, files={p: file for p, file in self.files.items() if sieve.admits(p)})


def read_bundle(folder: Path, *, in_registry: bool = False, whole: bool = False) -> Bundle:
    """A link counts as the file of the text that it leads to, but never in Brigade's registry.

    SKILL.md alone may lead anywhere, as some installers link only that. With `whole`, what is not
    text is read too.
    """
    real = real_path(folder)
    reader = _Reader(real, WholeFolder(real) if whole else IgnoreRules(real), not in_registry)
    for name, path in reader.walk():
        reader.take(name, path)
    return reader.bundle()


def line_ending_warnings(content: bytes) -> tuple[str, ...]:
    if b"\r\n" not in content:
        return ()
    return ("it has CRLF line endings: a checkout with LF counts as another text",)


class _Reader:
    def __init__(self, folder: Path, sieve: IgnoreRules, follows_links: bool) -> None:
        self._folder, self._follows_links, self._sieve = folder, follows_links, sieve
        self._files: dict[str, File] = {}
        self._links: dict[str, str] = {}
        self._folders: dict[str, int] = {}
        self._size, self._modified = 0, 0.0

    def walk(self, folder: str = ".") -> Iterator[tuple[str, Path]]:
        """A folder that is not text is never entered."""
        self._folders[folder] = stat.S_IMODE((self._folder / folder).stat().st_mode)
        base = "" if folder == "." else f"{folder}/"
        with os.scandir(self._folder / folder) as found:
            children = [(base + child.name, child.is_dir(follow_symlinks=False)) for child in found]
        for path, is_folder in sorted(filter(self._is_text, children)):
            if is_folder:
                yield from self.walk(path)
            else:
                yield path, self._folder / path

    def take(self, name: str, path: Path) -> None:
        if not path.is_symlink():
            if path.is_file():
                self._files[name] = self._read(path)
            return
        target = real_path(path)
        is_inside = target.is_relative_to(self._folder)
        link = (target.relative_to(self._folder) if is_inside else target).as_posix()
        counts = self._follows_links and os.path.isfile(target)
        if counts and is_inside and self._sieve.admits(link):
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
            is_hidden=self._sieve.is_hidden,
            # Someone took care to close one file to others, so it is not for a shared ledger.
            is_private=any((main.mode or 0) & ~mode & stat.S_IROTH for mode in modes),
            modified=self._modified,
        )

    def _is_text(self, child: tuple[str, bool]) -> bool:
        path, is_folder = child
        return self._sieve.admits_folder(path) if is_folder else self._sieve.admits_file(path)

    def _read(self, path: Path) -> File:
        status = path.stat()
        self._size += status.st_size
        if self._size > MAX_BYTES or len(self._files) == MAX_FILES:
            raise TooLargeError
        self._modified = max(self._modified, status.st_mtime)
        mode = status.st_mode & 0o777
        return File(path.read_bytes(), bool(mode & stat.S_IXUSR), mode)
