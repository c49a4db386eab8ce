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
from core.files import draft_of, is_gone, write_atomically, write_new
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
    name: str | None = None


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
    name: str | None = None,
) -> None:
    """Make `folders` with their modes, then the edits, then remove what is empty of `vacated`.

    The caller holds the `skills` lock. Whatever can fail is done before the first rename. Under a
    `name`, what came of it is kept, so that it can be asked for after a kill.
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
        _write(home, _Note(True, moves, list(map(str, vacated)), name))
    finally:
        missed = finish(home)
    if len(missed) == len(moves):
        raise OutcomeError(f"{missed[0]} could not be replaced at the last moment.")


def finish(home: Home) -> list[str]:
    """Returns the paths that it had to leave, such as one that the user has written since."""
    if not home.moves.exists():
        return []
    note = _Note(*json.loads(home.moves.read_bytes()))
    moves = [_Move(*move) for move in note.moves]
    missed = [move.path for move in moves if note.is_ready and not _make(move)]
    if note.name and len(missed) < len(moves) and left_by(home, note.name) is None:
        write_atomically(_result(home, note.name), json.dumps(missed).encode())
    if note.is_ready:  # From here on, a draft that is gone no longer means that it is in place.
        _write(home, note._replace(is_ready=False, name=None))
    for draft in (move.draft for move in moves if move.draft):
        with suppress(OSError):
            os.unlink(draft)
    for folder in sorted(note.folders, reverse=True):
        with suppress(OSError):
            os.rmdir(folder)
    home.moves.unlink()
    return missed


def left_by(home: Home, name: str) -> list[str] | None:
    """The paths that the change of that name had to leave. None if it changed nothing."""
    file = _result(home, name)
    return list(json.loads(file.read_bytes())) if file.exists() else None


def remembered(home: Home) -> set[str]:
    return {file.stem.partition("-")[2] for file in home.path.glob(_result(home, "*").name)}


def forget(home: Home, name: str) -> None:
    _result(home, name).unlink(missing_ok=True)


def _result(home: Home, name: str) -> Path:
    return home.moves.with_stem(f"{home.moves.stem}-{name}")


def _make(move: _Move) -> bool:
    """True also if an earlier run made it."""
    with suppress(OSError):  # One path that is out of reach must not stop every later command.
        if is_gone(move.draft or move.path):
            return True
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
