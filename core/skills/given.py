"""Which text of a skill a model was given."""

import os
import re
from contextlib import suppress
from pathlib import Path

from core.files import real_path
from core.projects import git
from core.projects.git import GitError
from core.snapshots.bundle import Bundle, File, check_size, skill_file
from core.snapshots.fingerprint import SKILL_FILE
from core.snapshots.ignore import IgnoreRules
from core.text import clean

_FRONTMATTER = re.compile(r"\A\ufeff?\s*---[ \t]*\r?\n.*?^---[ \t]*\r?$", re.DOTALL | re.MULTILINE)
# What a harness fills in: arguments, variables and the output of commands. $500 is a price.
_BLANK = re.compile(
    r"\$ARGUMENTS(?:\[\d+\])?|\$\d(?![.,]?\d)|\$\{[^{}]*\}|\$[a-z_]\w*|\{\{args\}\}"
    r"|!`[^`]*`|```!.*?```|[!@]\{[^{}]*\}"
)
_APPENDED_ARGUMENTS = " ARGUMENTS: "


def is_given(text: str, given: str) -> bool:
    """White space and frontmatter are left out of account, and a blank may hold anything."""
    known, shown = _body(text), _body(given)
    if shown == known or shown.startswith(known + _APPENDED_ARGUMENTS):
        return True
    pieces = [piece.strip() for piece in _BLANK.split(known)]
    without_arguments = shown.partition(_APPENDED_ARGUMENTS)[0]
    return len(pieces) > 1 and (_fills(pieces, shown) or _fills(pieces, without_arguments))


def earlier_text(copy: Path, given: str | None, at: float) -> tuple[Bundle | None, bool]:
    """The text that a folder held `at` that time, and whether only its SKILL.md is known."""
    if committed := _from_git(copy, given, at):
        return committed, False
    file = skill_file(copy)
    present = file.read_text("utf-8", "replace") if os.path.isfile(file) else ""
    return _from_transcript(present, given) if given else None, True


def frontmatter_of(text: str) -> dict[str, str]:
    """The first line of each field. Agents read no further to name a skill or to accept it."""
    block = _FRONTMATTER.match(text)
    fields = re.findall(r"(?m)^(\w+):[ \t]*(.*?)\s*$", block[0]) if block else []
    return {name: value.strip("\"'") for name, value in fields}


def _body(text: str) -> str:
    return " ".join(_FRONTMATTER.sub("", text).lstrip("\ufeff").split())


def _fills(pieces: list[str], text: str) -> bool:
    """Whether `text` is the pieces in order, with anything between them."""
    first, *middle, last = pieces
    position = len(first)
    for piece in middle:
        if (found := text.find(piece, position)) < 0:
            return False
        position = found + len(piece)
    return text.startswith(first) and text[position:].endswith(last)


def _from_git(copy: Path, given: str | None, at: float) -> Bundle | None:
    """The newest commit with that text, or without a text to look for, the last one before `at`."""
    copy = real_path(copy)
    folder, main = skill_file(copy).parent, skill_file(copy).name
    # Of the commits that fit, those after the turn may have changed other files.
    for commit in sorted(git.commits(copy), key=lambda commit: commit.at > at):
        with suppress(GitError):
            text = git.file_at(folder, main, commit)
            if commit.at <= at if given is None else is_given(text.decode(errors="replace"), given):
                is_command = folder != copy
                return Bundle({SKILL_FILE: File(text)}) if is_command else _files_at(copy, commit)
    return None


def _files_at(folder: Path, commit: git.Commit) -> Bundle:
    listed = {path: facts for path, *facts in git.files_at(folder, commit)}
    paths = sorted(IgnoreRules(folder).text_among(listed))
    check_size(len(paths), sum(listed[path][0] for path in paths))
    return Bundle({p: File(git.file_at(folder, p, commit), bool(listed[p][1])) for p in paths})


def _from_transcript(present: str, given: str) -> Bundle | None:
    """A skill with blanks is shown otherwise each time, so what is shown is no text of its own."""
    if _BLANK.search(present):
        return None
    frontmatter = None if _FRONTMATTER.match(given) else _FRONTMATTER.match(present)
    body = re.split(r"\s+ARGUMENTS: ", given)[0].strip()
    text = f"{frontmatter[0]}\n{body}\n" if frontmatter else f"{body}\n"
    return Bundle({SKILL_FILE: File(clean(text).encode())})
