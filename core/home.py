"""This machine's private folder, `OUTCOME_HOME`."""

import errno
import os
from functools import cached_property
from pathlib import Path

from core.errors import OutcomeError
from core.files import locked, write_atomically


class Home:
    def __init__(self, path: Path, user: Path | None = None, env_file: Path | None = None) -> None:
        self.path = path
        self.user = (user or Path.home()).resolve()  # Holds ~/.claude and its like.
        self.chosen_env_file = env_file  # OUTCOME_ENV_FILE, if it is set.
        self.env_file = env_file or path / ".env"
        self.ledger = path / "ledger.sqlite"
        self.spool = path / "spool"
        self.awaiting_verdict = path / "awaiting-verdict"
        self.snapshots = path / "snapshots"
        self.sessions = path / "sessions"
        self.overflow = path / "overflow.json"
        self.moves = path / "moves.json"
        self.backups = path / "backups"
        self.errors = path / "errors.jsonl"
        self.projects = path / "projects.json"
        self.model = path / "model.json"
        self.last_fired = path / "last-fired"
        self.last_sync = path / "last-sync"
        self.invitation = path / "invitation"
        self.heartbeat = path / "heartbeat"
        self.ledger_in_shell = path / "ledger-in-shell"  # There if only a shell names the ledger.

    @classmethod
    def locate(cls) -> "Home":
        """Where the environment puts it. Nothing is created."""
        import platformdirs  # The hook's worker is told its home and skips this import.

        path = _path_setting("OUTCOME_HOME") or platformdirs.user_data_path("outcome-review")
        return cls(path, env_file=_path_setting("OUTCOME_ENV_FILE"))

    @classmethod
    def from_environment(cls) -> "Home":
        home = cls.locate()
        try:
            return home.create()
        except OSError as error:
            cause = error.strerror
            raise OutcomeError(f"OUTCOME_HOME: cannot use {home.path}: {cause}.") from error

    def create(self) -> "Home":
        self.path.parent.mkdir(parents=True, exist_ok=True)
        inside = (self.spool, self.awaiting_verdict, self.snapshots, self.sessions, self._locks)
        for folder in (self.path, *inside):
            folder.mkdir(mode=0o700, exist_ok=True)
        return self

    @property
    def is_writable(self) -> bool:
        """It is not in an agent's sandbox, some kinds of which `os.access` does not see."""
        try:
            self.lock_file("machine-id").open("ab").close()
        except OSError as error:
            return error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS)
        return True

    def lock_file(self, name: str) -> Path:
        return self._locks / name

    @cached_property
    def machine_id(self) -> str:
        file = self.path / "machine-id"
        if not file.exists():  # Asked first without the lock, which a sandbox could not take.
            with locked(self.lock_file("machine-id")):
                if not file.exists():
                    write_atomically(file, os.urandom(12).hex().encode())
        return file.read_text().strip()

    @property
    def _locks(self) -> Path:
        return self.path / "locks"


def _path_setting(name: str) -> Path | None:
    value = os.environ.get(name)
    if not value:
        return None
    path = Path(value).expanduser()
    if not path.is_absolute():  # It would mean another folder in each project the hook runs in.
        raise OutcomeError(f"{name}: give an absolute path, not {value!r}.")
    return path
