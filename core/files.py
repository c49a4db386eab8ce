"""File operations that stay correct through a crash or beside another process."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

DRAFTS = f".*.{'[0-9a-f]' * 8}.part"  # Matches every `draft_of`.


def write_atomically(path: Path, data: bytes, mode: int = 0o600) -> None:
    """Readers see the old content or the new, also after a power cut."""
    draft = draft_of(path)
    with _folder_lock(path.parent, fcntl.LOCK_SH):
        try:
            write_new(draft, data, mode)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def draft_of(path: Path) -> Path:
    """A hidden name beside `path`, from which a rename puts a file in its place."""
    return path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.part")


def write_new(path: Path, data: bytes, mode: int) -> None:
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
        file.write(data)
        file.flush()
        os.fchmod(file.fileno(), mode)
        os.fsync(file.fileno())


def sweep_drafts(folder: Path) -> None:
    """Remove what killed writers left in a folder of ours, unless one is at work there now."""
    with _folder_lock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB) as is_quiet:
        for draft in folder.glob(DRAFTS) if is_quiet else ():
            draft.unlink(missing_ok=True)


def is_gone(path: Path | str) -> bool:
    """`os.path.exists` would say so too of a folder that is only closed to this process."""
    try:
        os.lstat(path)
    except OSError as error:
        return not isinstance(error, PermissionError)
    return False


def real_path(path: Path) -> Path:
    """`Path.resolve`, which before Python 3.13 raises RuntimeError for a link to itself."""
    return Path(os.path.realpath(path))


@contextmanager
def locked(path: Path, *, wait: bool = True) -> Iterator[bool]:
    """Hold a lock that dies with the process. Yields False if it is taken and `wait` is off.

    This is a bare `flock` because every hook worker takes one and cannot afford a library's import.
    """
    with path.open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            held = False
        else:
            held = True
        yield held


@contextmanager
def _folder_lock(folder: Path, how: int) -> Iterator[bool]:
    """Yields False if it is taken, or if the folder cannot be locked, as on some network disks."""
    with ExitStack() as opened:
        held = False
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            opened.callback(os.close, descriptor)
            fcntl.flock(descriptor, how)
            held = True
        yield held
