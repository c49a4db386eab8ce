"""A mailbox in files: an mbox, a Maildir, or a folder of either. They are opened only to read."""

import os
import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from imapclient.imap_utf7 import decode as decode_utf7

from core.mail.headers import Headers
from core.mail.source import MAX_MESSAGE_BYTES, FolderRole, MailboxError, MailFolder, role_by_name

_MOST_DIRECTORIES = 2_000
_HEADER_BYTES = 32 * 1024
_TRAYS = ("cur", "new")
_SEPARATOR = re.compile(rb"^From \S+ .{0,40}\d\d:\d\d.*\n", re.MULTILINE)
_NO_MAIL = re.compile(r"^\.|[:;!]2,[A-Z]*D")  # A hidden file, or one flagged as a draft.


class LocalSource:
    """Files do not number their messages, so a folder that has changed is a new edition."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._paths: dict[str, Path] = {}
        self._files: list[str] = []  # Of the Maildir that was last searched.
        self.gaps: list[str] = []
        self.updated_at: datetime | None = None

    def folders(self) -> list[MailFolder]:
        with self._explained():
            self._paths = {str(p.relative_to(self._root.parent)): p for p in self._find()}
            if not self._paths:
                raise MailboxError(
                    f"OUTCOME_MAIL_URL: there is no mbox or Maildir at {self._root}."
                )
            found = [self._look_at(name, path) for name, path in self._paths.items()]
        return [folder for folder in found if folder.role is not FolderRole.UNSENT]

    def numbers(self, folder: MailFolder, start: int, since: datetime) -> Sequence[int]:
        """In an mbox, where each one's separator begins, counted from 1."""
        path = self._paths[folder.name]
        with self._explained():
            if path.is_dir():
                self._files = _files_in(path)
                earliest = (since - timedelta(days=1)).timestamp()
                recent = (n for n, file in enumerate(self._files, 1) if _changed(file) >= earliest)
                return array("Q", (number for number in recent if number >= start))
            with path.open("rb") as file:
                file.seek(start - 1)
                return array(
                    "Q", (file.tell() - len(line) + 1 for line in file if _SEPARATOR.match(line))
                )

    def headers(self, folder: MailFolder, numbers: Sequence[int]) -> Iterator[Headers]:
        for number, raw in self._read(folder, numbers, _HEADER_BYTES):
            headers = Headers(raw, number)
            labels = filter(None, headers["x-gmail-labels"].split(","))  # In an export of Gmail's.
            if FolderRole.UNSENT not in map(role_by_name, labels):
                yield headers

    def messages(self, folder: MailFolder, numbers: Sequence[int]) -> Iterator[tuple[int, bytes]]:
        return self._read(folder, numbers, MAX_MESSAGE_BYTES)

    def _read(
        self, folder: MailFolder, numbers: Sequence[int], size: int
    ) -> Iterator[tuple[int, bytes]]:
        path = self._paths[folder.name]
        with self._explained():
            if path.is_dir():
                for number in numbers:
                    # A file that has moved changed its folder, which the next sync reads again.
                    with suppress(FileNotFoundError), open(self._files[number - 1], "rb") as file:
                        yield number, file.read(size)
                return
            with path.open("rb") as file:
                for number in numbers:
                    file.seek(number - 1)
                    file.readline()
                    raw = _SEPARATOR.split(file.read(size), maxsplit=1)[0]
                    yield number, raw.replace(b"\n>From ", b"\nFrom ")

    def _find(self) -> Iterator[Path]:
        if self._root.is_file() and _is_mbox(self._root):
            yield self._root
        for parent, directories, files in islice(os.walk(self._root), _MOST_DIRECTORIES):
            if any(tray in directories for tray in _TRAYS):
                yield Path(parent)
            directories[:] = sorted(set(directories) - {*_TRAYS, "tmp"})
            yield from filter(_is_mbox, (Path(parent, name) for name in sorted(files)))

    def _look_at(self, name: str, path: Path) -> MailFolder:
        parts = [path / tray for tray in _TRAYS] if path.is_dir() else [path]
        stats = [part.stat() for part in parts if part.exists()]
        changed = datetime.fromtimestamp(max(stat.st_mtime for stat in stats), UTC)
        self.updated_at = max(self.updated_at or changed, changed)
        edition = " ".join(f"{stat.st_mtime_ns}:{stat.st_size}" for stat in stats)
        shown = name.removesuffix("/mbox")  # Apple Mail exports Sent.mbox/mbox.
        role = role_by_name(decode_utf7(shown.encode()) if shown.isascii() else shown)
        return MailFolder(name, role, edition, end=2**62)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            where = error.filename or self._root
            raise MailboxError(
                f"OUTCOME_MAIL_URL: cannot read {where}: {error.strerror}."
            ) from None


def _is_mbox(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_SEPARATOR.match(file.readline(1_000)))


def _files_in(maildir: Path) -> list[str]:
    trays = filter(Path.is_dir, (maildir / name for name in _TRAYS))
    files = (file for tray in trays for file in os.scandir(tray) if file.is_file())
    return sorted(file.path for file in files if not _NO_MAIL.search(file.name))


def _changed(file: str) -> float:
    """No message is newer than its file."""
    try:
        return os.stat(file).st_mtime
    except FileNotFoundError:
        return 0
