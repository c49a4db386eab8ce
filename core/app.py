"""What every use case runs against: this machine, its settings, the ledger, a clock, a viewer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from core import team
from core.home import Home
from core.invitations import adopt_owner
from core.settings import Settings, load_settings
from core.store.ledger import Ledger, database_url
from core.team import Viewer

Clock = Callable[[], datetime]


def utc_now() -> datetime:
    return datetime.now(UTC)


class Author(NamedTuple):
    """Whose a new entry is. One that a group tracks has neither, and is everyone's."""

    owner: int | None
    machine_id: str | None


@dataclass(frozen=True)
class App:
    home: Home
    settings: Settings
    ledger: Ledger
    now: Clock
    viewer: Viewer | None  # None sees everything: the bot's errands, or a ledger's only person.

    @classmethod
    def open(cls, home: Home, settings: Settings | None = None, now: Clock = utc_now) -> "App":
        """Connect to the ledger, creating or migrating it if need be, as this machine's person."""
        settings = settings or load_settings(home)
        configured = settings.database_url.get_secret_value() if settings.database_url else None
        ledger = Ledger.open(database_url(configured, home.ledger), read_only=not home.is_writable)
        named = adopt_owner(home, ledger, now()) or settings.owner
        owner = team.settle_owner(ledger, home.machine_id, named)
        with ledger.read() as db:
            viewer = team.viewer_at(db, home.machine_id)
        return cls(home, settings.model_copy(update={"owner": owner}), ledger, now, viewer)

    def for_errands(self) -> "App":
        """For the bot, which serves everyone, and gives each chat its own viewer."""
        return replace(self, viewer=None)

    @property
    def author(self) -> Author:
        if self.viewer and not self.viewer.machine_id:
            return Author(self.viewer.owner, None)
        return Author(self.settings.owner, self.home.machine_id)

    def local_now(self) -> datetime:
        return self.now().astimezone(self.settings.zone)

    def close(self) -> None:
        self.ledger.close()
