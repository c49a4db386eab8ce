"""Signals and their counts."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from core.scoring.comparison import WinRate
from core.scoring.context import Context

_Number = TypeVar("_Number", int, float)


class SignalKind(StrEnum):
    LABEL = "label"  # A person said how an output turned out.
    CHECK = "check"  # An exit code, or a result that a person recorded.
    ASSERTED = "asserted"  # An agent's own word. Shown, and never scored.


@dataclass(frozen=True, kw_only=True)
class Signal:
    artifact_id: int
    kind: SignalKind
    value: int  # +1 helped, -1 hurt, 0 neutral.
    source: str
    ts: str
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    evidence_ref: str = ""
    task_id: str = ""
    evidence_key: str | None = None  # Of signals that share one, the first counts...
    supersedes: str | None = None  # ...unless a later one names the signal that it replaces.
    withdrawn: bool = False  # Replaces a label with nothing.
    fingerprint: str | None = None
    capability: str | None = None
    context: Context | None = None
    brief_hit_rate: float | None = None  # Brigade's tie-break.
    extra: Mapping[str, Any] = field(default_factory=dict)
    written: int | None = None  # The artifact's clock. Set on storing, unless imported.
    counts: bool = True  # Set on storing.

    @property
    def unix_time(self) -> float | None:
        return unix_time(self.ts)


def unix_time(ts: str) -> float | None:
    try:
        moment = datetime.fromisoformat(ts)
    except ValueError:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


@dataclass(frozen=True, slots=True)
class Counts:
    helped: int = 0
    hurt: int = 0
    neutral: int = 0

    @classmethod
    def of(cls, value: int, times: int = 1) -> "Counts":
        return cls(times * (value > 0), times * (value < 0), times * (value == 0))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.helped + other.helped, self.hurt + other.hurt, self.neutral + other.neutral
        )

    def __sub__(self, other: "Counts") -> "Counts":
        """Never below zero: on Postgres a tap can land between the two reads."""
        return Counts(
            max(0, self.helped - other.helped),
            max(0, self.hurt - other.hurt),
            max(0, self.neutral - other.neutral),
        )

    def __str__(self) -> str:
        neutral = f", neutral {self.neutral:,}" if self.neutral else ""
        return f"helped {self.helped:,}, hurt {self.hurt:,}{neutral}"

    @property
    def trials(self) -> int:
        return self.helped + self.hurt

    @property
    def total(self) -> int:
        return self.trials + self.neutral


class Faded(NamedTuple):
    """Counts in which each signal weighs less with its age."""

    helped: float
    hurt: float
    neutral: float


class Tally(NamedTuple):
    """The signals of one artifact that share a text, a capability and a kind."""

    fingerprint: str
    capability: str
    kind: str
    counts: Counts
    early: Counts = Counts()  # Of those, the labels on entries that are not due yet.
    hit_sum: float = 0.0
    hit_count: int = 0
    faded: Faded | None = None  # Its results, if recency was asked for.

    @property
    def results(self) -> Counts:
        """Good news comes first, so early answers would flatter whatever is newest."""
        return self.counts - self.early if self.early.total else self.counts

    @property
    def rate(self) -> WinRate:
        results = self.results
        return WinRate(*self._scored(results.helped, results.hurt, results.neutral))

    @property
    def weight(self) -> tuple[float, float]:
        """The wins and results of `rate`, faded if recency was asked for."""
        results = self.results
        counts = (results.helped, results.hurt, results.neutral)
        if not self.faded:
            return self._scored(*counts)
        # Taking a signal out of a sum can leave a rounding error behind.
        pairs = zip(self.faded, counts, strict=True)
        return self._scored(*(max(0.0, faded) if number else 0.0 for faded, number in pairs))

    def _scored(self, helped: _Number, hurt: _Number, neutral: _Number) -> tuple[_Number, _Number]:
        """A Neutral answer is a miss. A check that could not run says nothing."""
        return helped, helped + hurt + (neutral if self.kind == SignalKind.LABEL else 0)
