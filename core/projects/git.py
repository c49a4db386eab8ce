"""The questions that we ask git. None of them changes a repository."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from core.errors import OutcomeError

_PATIENCE_SECONDS = 30
_MOST_COMMITS = 200  # Of one skill, through which an earlier text is looked for.
_PLAIN_FILES = {b"100644": False, b"100755": True}  # Whether each mode is executable.


class GitError(OutcomeError):
    """Git is missing, or gave no answer."""


class IgnoreSettings(NamedTuple):
    lists: tuple[Path, ...] = ()  # Of patterns, beside the .gitignore files. Weakest first.
    ignores_case: bool = False


class Commit(NamedTuple):
    id: str
    at: int  # Unix time.


def ignore_settings(root: Path, git_folder: Path) -> IgnoreSettings:
    found = _run(root, "config", "-z", "--get-regexp", r"^core\.(excludesfile|ignorecase)$")
    settings = dict(os.fsdecode(item).partition("\n")[::2] for item in found.split(b"\0"))
    usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git/ignore")
    users = root / os.path.expanduser(settings.get("core.excludesfile", usual))
    ignores_case = settings.get("core.ignorecase", "no").lower() in {"true", "yes", "on", "1", ""}
    return IgnoreSettings((users, git_folder / "info/exclude"), ignores_case)


def check_ignore(
    scratch: Path, paths: Iterable[str], ignores_case: bool
) -> dict[str, tuple[str, int]]:
    """The paths that the .gitignore files under `scratch` ignore, with the file and the line."""
    for folder in ("objects", "refs"):  # All that git needs of `git init`.
        (scratch / ".git" / folder).mkdir(parents=True)
    (scratch / ".git/HEAD").write_text("ref: refs/heads/main\n")
    # Git would read a leading colon as magic, and a trailing slash as the folder's contents.
    asked = {os.fsencode(f"./{path.rstrip('/')}"): path for path in paths}
    settings = ("-c", f"core.excludesFile={os.devnull}", "-c", f"core.ignoreCase={ignores_case}")
    question = ("check-ignore", "--no-index", "--verbose", "-z", "--stdin")
    fields = _run(scratch, *settings, *question, given=b"\0".join(asked)).split(b"\0")
    return {
        asked[path]: (os.fsdecode(file), int(line))
        for file, line, pattern, path in zip(*[iter(fields)] * 4, strict=False)
        if not pattern.startswith(b"!")
    }


def commits(path: Path, most: int = _MOST_COMMITS) -> list[Commit]:
    """Those that changed a file or a folder, newest first. Outside a repository there are none."""
    try:
        log = _run(path.parent, "log", f"-{most}", "--format=%H %ct", "--", path.name).decode()
    except GitError:
        return []
    return [Commit(name, int(at)) for name, at in map(str.split, log.splitlines())]


def committed_at(path: Path) -> int | None:
    """When it was committed as it is now. A checkout gives old files the date of today."""
    for commit in commits(path, 1):
        try:  # Unlike a diff, this sees a file that was never added.
            changed = _run(path.parent, "status", "--porcelain", "-unormal", "--", path.name)
        except GitError:
            return None
        return None if changed else commit.at
    return None


def file_at(folder: Path, path: str, commit: Commit) -> bytes:
    return _run(folder, "cat-file", "blob", f"{commit.id}:./{path}")


def files_at(folder: Path, commit: Commit) -> Iterator[tuple[str, int, bool]]:
    """The plain files that a folder had: each one's path, size, and whether it is executable."""
    for row in _run(folder, "ls-tree", "-r", "-l", "-z", commit.id).split(b"\0")[:-1]:
        facts, _, path = row.partition(b"\t")
        mode, *_, size = facts.split()
        if mode in _PLAIN_FILES:
            yield os.fsdecode(path), int(size), _PLAIN_FILES[mode]


def _run(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    """Exit code 1 is how git says that it found nothing."""
    # Inside one of git's own hooks, variables such as GIT_DIR name another repository.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith("GIT_CONFIG")
    }
    quiet = ("--no-optional-locks", "-c", "core.fsmonitor=", "-c", "log.showSignature=no")
    try:
        done = subprocess.run(
            ["git", "-C", folder, *quiet, *arguments],
            input=given,
            capture_output=True,
            env=environment,
            timeout=_PATIENCE_SECONDS,
            check=False,
        )
    except FileNotFoundError:
        raise GitError("git is not installed, and only it can say what it ignores") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"git gave no answer in {_PATIENCE_SECONDS} seconds") from None
    if done.returncode not in {0, 1}:
        complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(f"git failed: {complaint}")
    return done.stdout
