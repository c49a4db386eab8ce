"""A skill's files, read into memory."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from core.artifacts.fingerprint import SKILL_FILE, Revision, sha256, skill_revision
from core.errors import OutcomeError

MAX_FILES = 2_000
MAX_BYTES = 20 * 2**20
_NOT_CONTENT = {"skill.json", ".DS_Store", "__pycache__"}
_LINK_WARNING = "is a link and is not hashed: edits to it keep the score, and installs leave it out"
_GIT_WARNING = "its .git folder is hashed: a commit makes another text, and a rollback rewinds it"


class File(NamedTuple):
    data: bytes
    executable: bool = False


@dataclass(frozen=True)
class Bundle:
    files: Mapping[str, File]
    warnings: tuple[str, ...] = ()

    @cached_property
    def revision(self) -> Revision:
        return skill_revision({path: sha256(file.data) for path, file in self.files.items()})


def read_bundle(folder: Path, *, in_registry: bool = False) -> Bundle:
    """Links count only if they stay inside the bundle, and never in Brigade's registry."""
    files: dict[str, File] = {}
    warnings, size = [], 0
    real = folder.resolve()
    for name, path in _walk(real):
        if path.is_symlink() and (in_registry or not _is_file_within(path, real)):
            warnings.append(f"{name} {_LINK_WARNING}")
        elif path.is_file():
            status = path.stat()
            size += status.st_size
            if size > MAX_BYTES or len(files) == MAX_FILES:
                raise OutcomeError(
                    f"it is over the limit of {MAX_FILES:,} files or {MAX_BYTES >> 20} MB"
                )
            files[name] = File(path.read_bytes(), bool(status.st_mode & 0o100))
    if SKILL_FILE not in files:
        raise OutcomeError(f"its {SKILL_FILE} is missing or is a link to elsewhere")
    if ".git/HEAD" in files:
        warnings.append(_GIT_WARNING)
    return Bundle(files, (*warnings, *line_ending_warnings(files[SKILL_FILE].data)))


def line_ending_warnings(content: bytes) -> tuple[str, ...]:
    if b"\r\n" not in content:
        return ()
    return ("it has CRLF line endings: a checkout with LF counts as another text",)


def _walk(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    with os.scandir(folder) as found:
        children = sorted(found, key=lambda child: child.name)
    for child in children:
        if child.name in _NOT_CONTENT:
            continue
        if child.is_dir(follow_symlinks=False):
            yield from _walk(Path(child), f"{prefix}{child.name}/")
        else:
            yield prefix + child.name, Path(child)


def _is_file_within(link: Path, folder: Path) -> bool:
    return link.is_file() and link.resolve().is_relative_to(folder)
