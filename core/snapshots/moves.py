"""Changing several files as one step, whenever the process may be killed.

New contents are first written beside their places, and a note in `OUTCOME_HOME` lists them. Once
all are there the note is marked ready, and only renames are left. Whoever next takes the `skills`
lock finishes a note that is ready, and clears away the drafts of one that is not.
"""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from core.errors import OutcomeError
from core.files import draft_of, write_atomically, write_new
from core.home import Home
from core.snapshots.fingerprint import sha256


class PathChange(NamedTuple):
    """What one path is to become: a file, a link, or with neither, nothing."""

    path: Path
    expected: str | None  # Its `state_of` when the edit was planned.
    data: bytes | None = None
    mode: int = 0o600
    link: str | None = None

    @property
    def removes(self) -> bool:
        return self.data is None and self.link is None


class _Move(NamedTuple):
    path: str
    expected: str | None
    draft: str | None  # None removes the path.


class _Note(NamedTuple):
    is_ready: bool
    moves: list[_Move]
    folders: list[str]  # Removed if they end up empty.


def state_of(path: Path) -> str | None:
    if path.is_symlink():
        return f"link to {os.readlink(path)}"
    if not os.path.lexists(path):
        return None
    return sha256(path.read_bytes()) if path.is_file() else "no file"


def carry_out(
    home: Home,
    edits: Sequence[PathChange],
    folders: Mapping[Path, int | None],
    vacated: Sequence[Path],
) -> None:
    """Make `folders` with their modes, then the edits, then remove what is empty of `vacated`.

    The caller holds the `skills` lock. Whatever can fail is done before the first rename.
    """
    moves = [
        _Move(str(e.path), e.expected, None if e.removes else str(draft_of(e.path))) for e in edits
    ]
    finish(home)
    try:
        _write(home, _Note(False, moves, list(map(str, folders))))
        for folder in sorted(folders):
            _make_folder(folder, folders[folder])
        for edit, move in zip(edits, moves, strict=True):
            if move.draft:
                _stage(edit, Path(move.draft))
        if stale := next((e for e in edits if state_of(e.path) != e.expected), None):
            raise OutcomeError(f"{stale.path} has changed since it was judged.")
        _write(home, _Note(True, moves, list(map(str, vacated))))
    finally:
        missed = finish(home)
    if missed:
        raise OutcomeError(f"{missed[0]} could not be replaced at the last moment. Others were.")


def finish(home: Home) -> list[str]:
    """Returns the paths that it had to leave, such as one that the user has written since."""
    if not home.moves.exists():
        return []
    is_ready, moves, folders = json.loads(home.moves.read_bytes())
    missed = [path for path, *rest in moves if is_ready and not _make(_Move(path, *rest))]
    for *_, draft in moves:
        if draft:
            with suppress(OSError):
                os.unlink(draft)
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)
    home.moves.unlink()
    return missed


def _make(move: _Move) -> bool:
    with suppress(OSError):  # One path that is out of reach must not stop every later command.
        if state_of(Path(move.path)) != move.expected:
            return False
        if move.draft:
            os.replace(move.draft, move.path)
        else:
            os.unlink(move.path)
        return True
    return False


def _write(home: Home, note: _Note) -> None:
    write_atomically(home.moves, json.dumps(note).encode())


def _make_folder(folder: Path, mode: int | None) -> None:
    folder.mkdir(0o777 if mode is None else 0o700)
    if mode is not None:
        folder.chmod(mode | 0o700)


def _stage(edit: PathChange, draft: Path) -> None:
    if edit.link is not None:
        draft.symlink_to(edit.link)
        return
    write_new(draft, edit.data or b"", edit.mode)
    with suppress(FileNotFoundError, PermissionError):  # The mode is meant for the same people.
        replaced = edit.path.stat()
        os.chown(draft, replaced.st_uid, replaced.st_gid)
