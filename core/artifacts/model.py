"""Skills and cards as the ledger knows them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from core.artifacts.fingerprint import Revision
from core.errors import OutcomeError

REGISTRY = ".brigade/skills/registry"
MAX_NAME = 255


class Kind(StrEnum):
    SKILL = "skill"
    CARD = "card"
    PLUGIN = "plugin"  # Loaded from outside the harness folders: ranked, and never written.


class ScopeKind(StrEnum):
    PROJECT = "project"
    HOME = "home"
    PLUGINS = "plugins"


@dataclass(frozen=True)
class Checkout:
    id: int
    scope_id: int
    machine_id: str
    machine_name: str
    root: str


@dataclass(frozen=True)
class Placement:
    """Where an artifact's files are. Folders are relative to the checkout's root."""

    copies: Mapping[str, str] = field(default_factory=dict)  # Folder to fingerprint.
    current: str | None = None  # The folder whose text counts.
    vacancies: tuple[str, ...] = ()  # Harness folders that an install would add a copy to.
    warnings: tuple[str, ...] = ()

    @property
    def differing(self) -> list[str]:
        text = self.copies.get(self.current or "")
        return [folder for folder, fingerprint in self.copies.items() if fingerprint != text]


@dataclass(frozen=True)
class Artifact:
    id: int
    scope_id: int
    scope_name: str
    name: str
    kind: Kind
    revision: Revision | None  # None if its files were never seen.
    missing: bool
    checkout_id: int | None
    placement: Placement

    @property
    def fingerprint(self) -> str | None:
        return self.revision.fingerprint if self.revision else None

    @property
    def has_files(self) -> bool:
        """A warning without a copy means files that are there and could not be fingerprinted."""
        return not self.missing or bool(self.placement.warnings)

    @property
    def stamp(self) -> str | None:
        """The fingerprint as Brigade would take it from the current copy."""
        if self.revision and (self.placement.current or "").startswith(REGISTRY):
            return self.revision.registry_fingerprint
        return self.fingerprint

    def is_current(self, fingerprint: str | None) -> bool:
        """Signals from before fingerprints count for whichever text is current."""
        return not fingerprint or not self.revision or fingerprint in self.revision.names


def check_name(name: str) -> str:
    """A name becomes a folder's name, so it must not be able to point elsewhere."""
    if name in {"", ".", ".."} or "/" in name or "\\" in name:
        raise OutcomeError(f"The name {name[:60]!r} would leave its folder.")
    if len(name) > MAX_NAME or not name.isprintable():
        raise OutcomeError(f"The name {name[:60]!r} is too long or is not printable.")
    return name
