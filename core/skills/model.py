"""Skills and cards as the ledger knows them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from core.errors import OutcomeError
from core.snapshots.fingerprint import UNKNOWN_TEXT, Fingerprint
from core.surfaces import Surface

REGISTRY = ".brigade/skills/registry"
MAX_NAME = 255


class Kind(StrEnum):
    SKILL = "skill"
    CARD = "card"
    PLUGIN = "plugin"  # Loaded from outside the harness folders: ranked, and never written.
    # An instruction file on one surface, such as CLAUDE.md:post. It is never written either.
    INSTRUCTIONS = "instructions"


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
    # The fingerprint of the very files, where they count as another text: see core.skills.texts.
    exact: Mapping[str, str] = field(default_factory=dict)
    unranked: str | None = None  # Why the files that are there have no fingerprint.
    title: str | None = None  # The name in its frontmatter, by which some agents know it.

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Placement":
        sequences = {name: tuple(stored[name]) for name in ("vacancies", "warnings")}
        return cls(**{**stored, **sequences})

    @property
    def text(self) -> str | None:
        """The fingerprint of the copy that counts."""
        return UNKNOWN_TEXT if self.unranked else self.copies.get(self.current or "")

    @property
    def differing(self) -> list[str]:
        return [folder for folder, fingerprint in self.copies.items() if fingerprint != self.text]


@dataclass(frozen=True)
class Artifact:
    id: int
    scope_id: int
    scope_name: str
    name: str
    kind: Kind
    hashes: Fingerprint | None  # None if its files were never seen.
    missing: bool
    checkout_id: int | None
    placement: Placement
    other_names: frozenset[str] = frozenset()  # Fingerprints that count as `hashes` does.

    @property
    def fingerprint(self) -> str | None:
        return self.hashes.fingerprint if self.hashes else None

    @property
    def surface(self) -> Surface | None:
        """The one on which an instruction file gets this credit."""
        return Surface(self.name.rpartition(":")[2]) if self.kind is Kind.INSTRUCTIONS else None

    @property
    def names(self) -> frozenset[str]:
        """Every fingerprint under which a signal counts for the current text."""
        return self.other_names.union(self.hashes.names if self.hashes else ())

    @property
    def unranked(self) -> str | None:
        """Why its present work earns nothing, such as "it is over the limit of …"."""
        return self.placement.unranked

    @property
    def has_files(self) -> bool:
        """A warning without a copy means files that are there and could not be fingerprinted."""
        return not self.missing or bool(self.placement.warnings)

    @property
    def stamp(self) -> str | None:
        """The fingerprint as Brigade would take it from the current copy."""
        if self.unranked:
            return UNKNOWN_TEXT
        if self.hashes and (self.placement.current or "").startswith(REGISTRY):
            return self.hashes.registry_fingerprint
        return self.fingerprint

    def is_current(self, fingerprint: str | None) -> bool:
        """Signals from before fingerprints count for whichever text is current."""
        if not fingerprint or not self.hashes:
            return fingerprint != UNKNOWN_TEXT
        return fingerprint in self.hashes.names or fingerprint in self.other_names


def check_name(name: str) -> str:
    """A name becomes a folder's name, so it must not be able to point elsewhere."""
    if name in {"", ".", ".."} or "/" in name or "\\" in name:
        raise OutcomeError(f"The name {name[:60]!r} would leave its folder.")
    if len(name) > MAX_NAME or not name.isprintable():
        raise OutcomeError(f"The name {name[:60]!r} is too long or is not printable.")
    return name
