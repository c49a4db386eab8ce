"""What every use case runs against: this machine, its settings, the ledger and a clock."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from core.home import Home
from core.invitations import adopt_owner
from core.settings import Settings, load_settings
from core.store.ledger import Ledger, database_url

Clock = Callable[[], datetime]


def utc_now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Viewer:
    """Whom entries are shown to. A group has no `owner`, and so sees only those without one."""

    owner: int | None


@dataclass(frozen=True)
class App:
    home: Home
    settings: Settings
    ledger: Ledger
    now: Clock = utc_now
    viewer: Viewer | None = None  # None at a terminal, which holds the whole ledger anyway.

    @classmethod
    def open(cls, home: Home, settings: Settings | None = None, now: Clock = utc_now) -> "App":
        """Connect to the ledger, creating or migrating it if need be."""
        settings = settings or load_settings(home)
        configured = settings.database_url.get_secret_value() if settings.database_url else None
        ledger = Ledger.open(database_url(configured, home.ledger))
        if owner := adopt_owner(home, ledger, now()):  # The link of `outcome join` was opened.
            settings = settings.model_copy(update={"owner": owner})
        return cls(home, settings, ledger, now)

    def local_now(self) -> datetime:
        return self.now().astimezone(self.settings.zone)

    def close(self) -> None:
        self.ledger.close()
