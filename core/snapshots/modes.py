"""What a fingerprint leaves out of a text: modes and links."""

import os
import stat
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from core.snapshots.bundle import Bundle, File


def no_wider(mode: int, limit: int) -> int:
    """`mode`, closed to the group and to others if `limit` is."""
    return mode & ~sum(people for people in (stat.S_IRWXG, stat.S_IRWXO) if not limit & people)


def blend(present: int, earlier: int) -> int:
    """The `present` mode, but as private and as executable as the `earlier` one."""
    mode = no_wider(present, earlier)
    readers_may_run = (mode & 0o444) >> 2
    return mode | readers_may_run if earlier & ~mode & stat.S_IXUSR else mode


class Modes(NamedTuple):
    modes: dict[str, int]
    file_links: dict[str, str]
    links: dict[str, str]
    folders: dict[str, int]
    is_hidden: bool

    @classmethod
    def of(cls, bundle: Bundle) -> "Modes":
        """A link to outside the folder is left out: it would mean nothing on another machine."""
        return cls(
            {path: file.mode for path, file in bundle.files.items() if file.mode is not None},
            {path: file.link for path, file in bundle.files.items() if file.link},
            {path: target for path, target in bundle.links.items() if not os.path.isabs(target)},
            dict(bundle.folders),
            bundle.is_hidden,
        )

    @classmethod
    def parse(cls, stored: Mapping[str, Any]) -> "Modes":
        return cls(
            {path: int(mode) & 0o777 for path, mode in stored["modes"].items()},
            {path: str(target) for path, target in stored["file_links"].items()},
            {path: str(target) for path, target in stored["links"].items()},
            {path: int(mode) & 0o7777 for path, mode in stored["folders"].items()},
            bool(stored["is_hidden"]),
        )

    def after(self, earlier: "Modes | None") -> "Modes":
        """Copies of one text can differ in these, so what any of them asked for is kept."""
        if earlier is None:
            return self
        return Modes(
            earlier.modes | {p: blend(m, earlier.modes.get(p, m)) for p, m in self.modes.items()},
            self.file_links or earlier.file_links,
            earlier.links | self.links,
            {p: no_wider(mode, earlier.folders.get(p, mode)) for p, mode in self.folders.items()},
            self.is_hidden or earlier.is_hidden,
        )

    def onto(self, bundle: Bundle) -> Bundle:
        files = {path: self._file(path, file) for path, file in bundle.files.items()}
        return replace(
            bundle, files=files, links=self.links, folders=self.folders, is_hidden=self.is_hidden
        )

    def _file(self, path: str, file: File) -> File:
        mode = self.modes.get(path)
        executable = file.executable if mode is None else bool(mode & stat.S_IXUSR)
        return file._replace(executable=executable, mode=mode, link=self.file_links.get(path))
