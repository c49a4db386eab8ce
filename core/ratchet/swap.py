"""Replacing a skill's folder so that a crash leaves the old files or the new, never a mixture."""

import ctypes
import errno
import os
import shutil
import sys
from pathlib import Path

from core.artifacts.bundle import Bundle
from core.files import write_atomically

# Beside the skill, so on the same file system, and hidden, so that no harness loads it.
_STAGING = ".outcome-staging"
_RENAME_EXCHANGE = 2  # The same number on Linux and, as RENAME_SWAP, on macOS.
_AT_FDCWD = -100


def replace_folder(folder: Path, old: Bundle | None, new: Bundle | None) -> None:
    """Put `new` in the place of `old`. Files outside the fingerprint, such as sidecars, stay."""
    staged, aside = _staging(folder)
    staged.parent.mkdir(parents=True, exist_ok=True)
    try:
        if new is None:
            folder.rename(staged)
        elif old is None:
            _write(staged, new)
            staged.rename(folder)
        else:
            shutil.copytree(folder, staged, symlinks=True, ignore=lambda *_: ["__pycache__"])
            _clear(staged, old)
            _write(staged, new)
            if not _exchange(staged, folder):
                folder.rename(aside)
                staged.rename(folder)
    finally:
        recover(folder)


def recover(folder: Path) -> None:
    """Clear up after a swap, whether it finished or was cut off."""
    staged, aside = _staging(folder)
    if aside.exists() and not folder.exists():
        aside.rename(folder)
    for leftover in (staged, aside):
        if leftover.exists():
            shutil.rmtree(leftover)
    if staged.parent.exists() and not any(staged.parent.iterdir()):
        staged.parent.rmdir()


def _staging(folder: Path) -> tuple[Path, Path]:
    area = folder.parent / _STAGING
    return area / f"{folder.name}.new", area / f"{folder.name}.old"


def _clear(folder: Path, bundle: Bundle) -> None:
    for name in bundle.files:
        (folder / name).unlink()
    for directory, _, _ in os.walk(folder, topdown=False):
        if not os.listdir(directory):
            os.rmdir(directory)


def _write(folder: Path, bundle: Bundle) -> None:
    for name, file in bundle.files.items():
        path = folder / name
        if not path.parent.resolve().is_relative_to(folder.resolve()):
            raise PermissionError(errno.EPERM, f"{name} would be written through a link")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, file.data, 0o755 if file.executable else 0o644)


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step. False where the file system cannot, as on NFS."""
    libc, paths = ctypes.CDLL(None), (os.fsencode(one), os.fsencode(other))
    if sys.platform == "darwin":
        return bool(libc.renamex_np(*paths, _RENAME_EXCHANGE) == 0)
    return hasattr(libc, "renameat2") and not libc.renameat2(
        _AT_FDCWD, paths[0], _AT_FDCWD, paths[1], _RENAME_EXCHANGE
    )
