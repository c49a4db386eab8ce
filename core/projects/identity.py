"""Which project a folder belongs to. Every hook worker runs this, so it starts no `git`."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

from core.projects import remotes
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
    git = git_folder(root)
    is_worktree = git != _own_git_folder(root) and git.name == ".git"
    remote, *others = remotes.listed(remotes.read_settings(git / "config")) or [None]
    return Project(root, git.parent if is_worktree else root, remote, tuple(filter(None, others)))


def git_folder(root: Path) -> Path:
    """The one with the settings, which a repository's worktrees share."""
    git = _own_git_folder(root)
    shared = remotes.read_settings(git / "commondir").strip()
    return (git / shared).resolve() if shared else git


def _own_git_folder(root: Path) -> Path:
    """In a worktree or a submodule, .git is a file that says where it is."""
    return root / (remotes.read_settings(root / ".git").removeprefix("gitdir:").strip() or ".git")
