"""Which project a folder belongs to. Every hook worker runs this, so it starts no `git`."""

import os
import re
import stat
from pathlib import Path
from typing import NamedTuple

from core.text import clean


class Project(NamedTuple):
    root: Path
    clone: Path  # The main checkout, if `root` is a linked worktree; else `root`.
    remote: str | None  # Host and path, such as github.com/acme/site.
    other_remotes: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return clean(self.clone.name or "/")


def find_project(folder: Path, user_home: Path) -> Project:
    """The nearest git root other than the home folder, else the folder itself."""
    folder = folder.resolve()
    roots = (root for root in (folder, *folder.parents) if root != user_home)
    return project_at(next((root for root in roots if is_repository(root)), folder))


def is_repository(folder: Path) -> bool:
    """Never a folder that all share, such as /tmp, where Codex's sandbox briefly makes a .git."""
    return os.path.exists(f"{folder}/.git") and not folder.stat().st_mode & stat.S_ISVTX


def project_at(root: Path) -> Project:
    git = root / ".git"
    if git.is_file():  # A worktree or a submodule: the file says where the repository is.
        git = root / _read(git).removeprefix("gitdir:").strip()
    clone = root
    if shared := _read(git / "commondir").strip():
        git = (git / shared).resolve()
        clone = git.parent if git.name == ".git" else root
    remote, *others = _remotes(_read(git / "config")) or [None]
    return Project(root, clone, remote, tuple(filter(None, others)))


def remote_identity(url: str) -> str | None:
    """The same for every spelling of one remote, and free of credentials."""
    address = re.fullmatch(r"\w[\w+]*://(?:[^/]*@)?([^/:@]+)(?::\d*)?/(.+)", url) or re.fullmatch(
        r"(?:[^/]*@)?([^/:@]+):(?!//)(.+)", url
    )
    if not address:
        return None
    path = re.split("[?#]", address[2])[0].strip("/").removesuffix(".git")
    return f"{address[1]}/{path}".lower()


def _remotes(config: str) -> list[str | None]:
    """The first is `origin`, if there is one."""
    urls = {}
    for section in re.split(r"(?m)^[ \t]*\[", config):
        name = re.match(r'remote "(.+)"', section)
        if name and (url := re.search(r'(?mi)^[ \t]*url[ \t]*=[ \t]*"?([^\s"]+)', section)):
            urls[name[1]] = url[1]
    return [remote_identity(urls[name]) for name in sorted(urls, key=lambda name: name != "origin")]


def _read(file: Path) -> str:
    return file.read_text("utf-8", "replace") if file.is_file() else ""
