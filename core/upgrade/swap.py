"""Swapping one skill folder's text outside a decision, and clearing up after earlier releases."""

import shutil
from pathlib import Path

from core.files import locked, real_path
from core.home import Home
from core.snapshots import rewriting
from core.snapshots.bundle import Bundle

_STAGING = ".outcome-staging"  # Where earlier releases built a whole folder before swapping it in.


def replace_folder(folder: Path, old: Bundle | None, new: Bundle | None) -> None:
    """Put `new` in the place of `old`. Files outside the fingerprint, such as sidecars, stay."""
    folder, home = real_path(folder), Home.from_environment()
    with locked(home.lock_file("skills")):
        if old and new:
            rewriting.carry_out(home, [rewriting.replacement(folder, old, new, old.files)])
        elif new:
            rewriting.carry_out(home, [rewriting.creation(folder, new)])
        elif old:
            rewriting.carry_out(home, [rewriting.removal(folder, old, old)])


def recover(folder: Path) -> None:
    """Clear up after a swap of whole folders that was cut off."""
    area = folder.parent / _STAGING
    if area.is_symlink() or not area.is_dir():
        return
    staged, aside = area / f"{folder.name}.new", area / f"{folder.name}.old"
    if aside.exists() and not folder.exists():
        aside.rename(folder)
    for leftover in (staged, aside):
        if leftover.exists():
            shutil.rmtree(leftover)
    if not any(area.iterdir()):
        area.rmdir()
