"""Telling a skill's text from the rest of what its folder holds."""

import fnmatch
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec, RegexPattern

from core.files import DRAFTS
from core.projects.identity import is_repository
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
# A folder that holds one of these is an environment or a cache, whatever it is called.
_TELLTALES = ("pyvenv.cfg", "conda-meta/history", "CACHEDIR.TAG")


def is_secret_file(path: str) -> bool:
    names = path.lower().split("/")
    return any(_SECRET.match(name) and not _BLANK_FORM.match(name) for name in names)


def is_never_text(name: str) -> bool:
    return bool(_MACHINERY.match(name)) or is_secret_file(name)


class _Rules(NamedTuple):
    """One ignore file. It sees a path of the skill as `lead` + the path without `base`."""

    spec: GitIgnoreSpec
    lead: str = ""
    base: str = ""

    def verdict(self, path: str) -> bool | None:
        """Whether it is ignored, or None if no pattern speaks of it. A folder ends in a slash."""
        path = self.lead + path.removeprefix(self.base)
        if not path.endswith("/"):
            # A folder can hold very many, and only a `!` line needs the library's slower weighing.
            for pattern in reversed(self.spec.patterns):
                if pattern.regex and pattern.regex.search(path):
                    return pattern.include or self.spec.check_file(path).include
            return None
        # For a folder the library lets `*` outrank a later `!*/`, where git takes the last line.
        matching = (p for p in reversed(self.spec.patterns) if _names_folder(p, path))
        return next((pattern.include for pattern in matching), None)

    def sparing_the_skill(self) -> "_Rules":
        """A pattern that takes in the whole skill, as `.claude/` does, sorts nothing within it."""
        if self.verdict(SKILL_FILE) is None:
            return self
        whole = [self.lead + SKILL_FILE, *filter(None, [self.lead])]
        patterns = [p for p in self.spec.patterns if not any(map(p.match_file, whole))]
        return self._replace(spec=GitIgnoreSpec(patterns))


class IgnoreRules:
    """Decides for the paths of one folder, or of `files` that might be put there."""

    def __init__(self, folder: Path | None, files: Mapping[str, bytes] | None = None) -> None:
        self._folder, self._files = folder, files or {}
        self._rules: dict[str, list[_Rules]] = {}

    def admits(self, path: str) -> bool:
        parts = path.split("/")
        folders = ("/".join(parts[:depth]) for depth in range(1, len(parts)))
        return all(map(self.admits_folder, folders)) and self.admits_file(path)

    def admits_folder(self, path: str) -> bool:
        """Its parents are taken to be admitted, as in `admits_file`."""
        if self._excludes(path, "/"):
            return False
        return not any(self._has(f"{path}/{telltale}") for telltale in _TELLTALES)

    def admits_file(self, path: str) -> bool:
        if path == GITIGNORE and self.hiding_file:
            return False
        return path == SKILL_FILE or not self._excludes(path)

    @property
    def hiding_file(self) -> bytes | None:
        """The folder's .gitignore, if it is one that we wrote."""
        rules = self._on_disk(GITIGNORE)
        return rules if rules.startswith(HIDING) else None

    @cached_property
    def is_hidden(self) -> bool:
        """Whether git ignores the skill as a whole."""
        return _ignored([*self._outer, _Rules(_spec(self._on_disk(GITIGNORE)))], SKILL_FILE)

    def _excludes(self, path: str, suffix: str = "") -> bool:
        parent, _, name = path.rpartition("/")
        return _ignored(self._rules_in(parent), path + suffix) or is_never_text(name)

    def _rules_in(self, folder: str) -> list[_Rules]:
        if folder not in self._rules:
            base = folder and f"{folder}/"
            lines = self._files.get(base + GITIGNORE, b""), self._on_disk(base + GITIGNORE)
            own = _Rules(_spec(*lines), base=base)
            if folder:
                above = self._rules_in(folder.rpartition("/")[0])
            else:
                above = [rules.sparing_the_skill() for rules in self._governing()]
                own = own.sparing_the_skill() if own.verdict(SKILL_FILE) else own
            self._rules[folder] = [rules for rules in (*above, own) if rules.spec.patterns]
        return self._rules[folder]

    def _governing(self) -> list[_Rules]:
        """A skill that is a repository of its own is out of reach of the project's rules."""
        if self._folder and self._has(".git"):
            return [_Rules(_spec(_read(file))) for file in _excludes_files(self._folder)]
        return self._outer

    @cached_property
    def _outer(self) -> list[_Rules]:
        return list(_rules_above(self._folder)) if self._folder else []

    def _has(self, path: str) -> bool:
        return path in self._files or bool(self._folder and os.path.exists(self._folder / path))

    def _on_disk(self, path: str) -> bytes:
        return _read(self._folder / path) if self._folder else b""


class WholeFolder(IgnoreRules):
    """What Brigade and our first release took for the text."""

    def admits_folder(self, path: str) -> bool:
        return self.admits_file(path)

    def admits_file(self, path: str) -> bool:
        return path.rpartition("/")[2] not in {"skill.json", ".DS_Store", "__pycache__"}


def _names_folder(pattern: RegexPattern, path: str) -> bool:
    """Whether it matches that very folder, and not just through one above it."""
    if not pattern.match_file(path):
        return False
    parent, _, name = path[:-1].rpartition("/")
    if "/" not in str(pattern.pattern).rstrip("/ ").replace("**/", ""):  # It holds at any depth.
        return bool(pattern.match_file(f"{name}/"))
    return not (parent and pattern.match_file(f"{parent}/"))


def _ignored(weakest_first: list[_Rules], path: str) -> bool:
    for rules in reversed(weakest_first):
        if (verdict := rules.verdict(path)) is not None:
            return verdict
    return False


def _rules_above(folder: Path) -> Iterator[_Rules]:
    """Weakest first. Outside a repository they start beside the harness's folder."""
    above = list(folder.parents)
    repository = next(filter(is_repository, above), None)
    top = repository or next((up.parent for up in above if up.name[:1] == "."), None)
    if top is None:
        return
    files = [(top, file) for file in _excludes_files(repository)] if repository else []
    files += [(up, up / GITIGNORE) for up in above[above.index(top) :: -1]]
    for place, file in files:
        if content := _read(file):
            yield _Rules(_spec(content), f"{folder.relative_to(place).as_posix()}/")


def _excludes_files(repository: Path) -> Iterable[Path]:
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "git"
    settings = os.fsdecode(_read(config / "config") + b"\n" + _read(Path.home() / ".gitconfig"))
    chosen = re.findall(r'(?mi)^[ \t]*excludesfile[ \t]*=[ \t]*"?([^"\r\n]*[^"\s])', settings)
    users = Path(os.path.expanduser(chosen[-1])) if chosen else config / "ignore"
    return users, repository / ".git/info/exclude"


@lru_cache(maxsize=256)
def _spec(*files: bytes) -> GitIgnoreSpec:
    lines = "\n".join(file.decode("utf-8-sig", "surrogateescape") for file in files).splitlines()
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))


def _is_pattern(line: str) -> bool:
    with suppress(ValueError, re.error):  # Git passes over a malformed line too.
        return any(p.include is not None for p in GitIgnoreSpec.from_lines([line]).patterns)
    return False


def _read(file: Path) -> bytes:
    return file.read_bytes() if os.path.isfile(file) and os.access(file, os.R_OK) else b""
