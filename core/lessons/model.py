"""Corrections, and the lessons that they add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class CorrectionKind(StrEnum):
    ASKED = "asked"
    REMOVED = "removed"
    ADDED = "added"


@dataclass(frozen=True, kw_only=True)
class Correction:
    """One wish in a request to reword, or one sentence that the person removed or added."""

    entry_id: int
    kind: CorrectionKind
    text: str  # As it was written.
    occasion: str  # One request may reword a whole batch, and is still said only once.
    terms: frozenset[str]  # What it says, in a form that can be compared.
    capitalised: frozenset[str] = frozenset()  # The terms that may be names.
    wants_less: bool = False  # "Drop the price" is not "add the price".
    position: int = 0  # Among its entry's corrections.


@dataclass(frozen=True)
class Lesson:
    kind: CorrectionKind
    text: str
    corrections: Sequence[Correction]

    @property
    def entry_ids(self) -> list[int]:
        return sorted({correction.entry_id for correction in self.corrections})

    @property
    def count(self) -> int:
        return len(self.entry_ids)

    def as_json(self) -> dict[str, object]:
        return {"kind": self.kind, "text": self.text, "count": self.count}


@dataclass(frozen=True)
class Corrected:
    """How the latest entries of one version were corrected."""

    entries: int = 0
    corrections: Sequence[Correction] = ()
    lessons: Sequence[Lesson] = ()  # The commonest first.

    @property
    def corrected(self) -> int:
        return len({correction.entry_id for correction in self.corrections})
