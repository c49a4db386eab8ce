"""Telling a skill's text from the rest of what its folder holds."""

import fnmatch
import os
import re
import tempfile
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from itertools import accumulate
from pathlib import Path, PurePosixPath

from core.files import DRAFTS
from core.projects import git
from core.projects.identity import git_folder, is_repository
from core.snapshots.fingerprint import SKILL_FILE

GITIGNORE = ".gitignore"
# Starts the .gitignore of a copy whose original git ignores. That file is not part of the text.
HIDING = b"# Outcome Review: git ignores the original of this skill, so also this copy.\n*\n"


def _any_of(*globs: str) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, globs)))


_SECRET = _any_of(
    *(".env", ".env.*", ".env-*", ".env_*", "*.env", ".envrc", ".dev.vars", "*.tfvars"),
    *("*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.ppk", "*.kdbx"),
    *("id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", ".ssh", ".aws", ".gnupg"),
    *(".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials"),
    *("secrets", ".secrets", "*.secret", "credentials", ".credentials", ".token"),
    *(f"secrets.{kind}" for kind in ("json", "toml", "yaml", "yml", "ini", "txt")),
    *(f"*credentials.{kind}" for kind in ("json", "toml", "yaml", "yml", "ini", "txt")),
    *("client_secret*.json", "service[-_]account*.json", "token.json", "token.pickle"),
    *("auth.json", "cookies.json", "cookies.txt"),
)
_BLANK_FORM = _any_of("*.example", "*.sample", "*.template", "example.env", "sample.env")
_MACHINERY = _any_of(
    *(".git", ".hg", ".svn", ".bzr", ".jj", ".sl", "_darcs"),
    *(".venv", "venv", ".tox", ".nox", ".direnv", ".pixi"),
    *("node_modules", "bower_components", ".pnpm-store", "site-packages", "__pypackages__"),
    *("*.egg-info", "*.dist-info", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
    *("skill.json", ".DS_Store", "Thumbs.db", ".*.sw[a-p]", ".#*", DRAFTS),
)
_OUTPUTS = ("out/", "output/", "outputs/", "logs/")  # Where a skill saves its work.
# A folder that holds one of these is an environment or a cache, whatever it is called.
_TELLTALES = ("pyvenv.cfg", "conda-meta/history", "CACHEDIR.TAG")


def is_secret_file(path: str) -> bool:
    names = path.lower().split("/")
    return any(_SECRET.match(name) and not _BLANK_FORM.match(name) for name in names)


def is_never_text(name: str) -> bool:
    return bool(_MACHINERY.match(name)) or is_secret_file(name)


def is_hidden(folder: Path) -> bool:
    """Whether git ignores the skill as a whole."""
    return bool(_GitRules(folder, _top_above(folder), {}).ignored([SKILL_FILE]))


def ignores_any(root: Path, paths: Collection[str]) -> bool:
    """Whether git ignores one of these files of a project."""
    return bool(_GitRules(root, root, {}).ignored(paths))


def hiding_file(folder: Path) -> bytes | None:
    """The folder's .gitignore, if it is one that we wrote."""
    rules = _read(folder / GITIGNORE)
    return rules if rules.startswith(HIDING) else None


class IgnoreRules:
    """Decides for the paths of one folder, or of `files` that might be put there."""

    def __init__(self, folder: Path | None, files: Mapping[str, bytes] | None = None) -> None:
        self._folder, self._files = folder, files or {}

    def text_among(self, paths: Iterable[str]) -> set[str]:
        """A folder's path ends in a slash."""
        possible = set(filter(self.may_be_text, paths))
        doubtful = sorted(possible - {SKILL_FILE})
        return possible - self._git.ignored_within(doubtful) if doubtful else possible

    def may_be_text(self, path: str) -> bool:
        """Unless git ignores it."""
        is_ours = path == GITIGNORE and self._folder and hiding_file(self._folder)
        if is_ours or path.startswith(_OUTPUTS):
            return False
        marks = (f"{folder}/{mark}" for folder in _folders_in(path) for mark in _TELLTALES)
        return not any(map(is_never_text, path.split("/"))) and not any(map(self._has, marks))

    @cached_property
    def _git(self) -> "_GitRules":
        """A skill that is a repository of its own is out of reach of the project's rules."""
        folder = self._folder
        top = folder if folder is None or self._has(".git") else _top_above(folder)
        return _GitRules(folder, top, self._files)

    def _has(self, path: str) -> bool:
        return path in self._files or bool(self._folder and os.path.exists(self._folder / path))


class WholeFolder(IgnoreRules):
    """What Brigade and our first release took for the text."""

    def text_among(self, paths: Iterable[str]) -> set[str]:
        left_out = {"skill.json", ".DS_Store", "__pycache__"}
        return {path for path in paths if left_out.isdisjoint(path.split("/"))}


class _GitRules:
    """Asks git about one folder, in a scratch repository that has copies of the rules.

    The real one could not answer for files that are yet to be written, for a folder that is in no
    repository, or for the inside of a folder that it ignores.
    """

    def __init__(self, folder: Path | None, top: Path | None, files: Mapping[str, bytes]) -> None:
        self._top, self._files = top, files
        self._lead = folder.relative_to(top).parts if folder and top else ()
        self._lines: dict[str, list[bytes]] = {}  # Of each .gitignore, by its path from the top.

    def ignored_within(self, paths: Collection[str]) -> set[str]:
        """A pattern that takes in the whole skill, as `.claude/` does, sorts nothing within it."""
        while SKILL_FILE in (found := self.ignored([SKILL_FILE, *paths])):
            file, line = found[SKILL_FILE]
            self._lines[file][line - 1] = b""
        return set(found)

    def ignored(self, paths: Collection[str]) -> dict[str, tuple[str, int]]:
        """Those that git ignores, each with the file and line that say so."""
        from_top = {"/".join((*self._lead, path)): path for path in paths}
        innermost = {path[: path.rfind("/") + 1] for path in from_top}
        folders = {"", *(folder for path in innermost for folder in _folders_in(path))}
        for folder in folders:
            if (file := os.path.join(folder, GITIGNORE)) not in self._lines:
                self._lines[file] = self._rules_in(PurePosixPath(folder))
        rules = {file: b"\n".join(lines) for file, lines in self._lines.items() if any(lines)}
        if not rules:
            return {}
        with tempfile.TemporaryDirectory() as scratch:
            for folder in {*folders, *map(os.path.dirname, rules)}:
                Path(scratch, folder).mkdir(parents=True, exist_ok=True)
            for file, content in rules.items():
                Path(scratch, file).write_bytes(content)
            found = git.check_ignore(Path(scratch), from_top, self._settings.ignores_case)
        return {from_top[path]: source for path, source in found.items()}

    def _rules_in(self, folder: PurePosixPath) -> list[bytes]:
        """Weakest first. The repository's other lists are anchored at the top, so they go there."""
        depth = len(self._lead)
        lists = map(_read, () if folder.parts else self._settings.lists)
        inner = "/".join((*folder.parts[depth:], GITIGNORE))
        to_come = self._files.get(inner, b"") if len(folder.parts) >= depth else b""
        on_disk = _read(self._top / folder / GITIGNORE) if self._top else b""
        files = (*lists, to_come, on_disk)
        return [line for file in files for line in file.removeprefix(BOM_UTF8).split(b"\n")]

    @cached_property
    def _settings(self) -> git.IgnoreSettings:
        if not (self._top and is_repository(self._top)):
            return git.IgnoreSettings()
        return git.ignore_settings(self._top, git_folder(self._top))


def _top_above(folder: Path) -> Path:
    """Where the rules start. Outside a repository, that is beside the harness's folder."""
    repositories = filter(is_repository, folder.parents)
    beside_harness = (up.parent for up in folder.parents if up.name.startswith("."))
    return next(repositories, None) or next(beside_harness, folder)


def _folders_in(path: str) -> list[str]:
    """Those that lead to it, and itself if it ends in a slash."""
    return list(accumulate(path.split("/")[:-1], "{}/{}".format))


def _read(file: Path) -> bytes:
    return file.read_bytes() if os.path.isfile(file) and os.access(file, os.R_OK) else b""
