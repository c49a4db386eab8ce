"""From tallies to a score, and from scores to an order.

The score is the Wilson lower bound of wins and passed checks, out of results and scored checks.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from core.scoring.comparison import WinRate, wilson_lower
from core.scoring.model import Counts, Signal, SignalKind, Tally
from core.skills.model import Artifact

THIN_EVIDENCE = 5  # Below this many results, 2 of 2 can outrank 10 of 20.
DEFAULT_HALF_LIFE_DAYS = 45.0
_POOLED_RESULTS = 4.0  # How many results the pooled rate counts as, beside a capability's own.
_RANK_WEIGHT = 0.4  # Brigade's `rank_score` is this share of the Wilson score.


@dataclass(frozen=True)
class Ordering:
    by_capability: bool = False
    half_life_days: float | None = None  # None turns recency off.


@dataclass(frozen=True)
class Score:
    """All but `lifetime` and `stale` is for the current text, or with labels for its version.

    Counts say what was answered. Rates leave out the answers whose window has not passed.
    """

    artifact: Artifact
    tallies: Sequence[Tally]
    kin: frozenset[str] = frozenset()  # The fingerprints of the current version.
    capability: str | None = None  # Signals without one count as earned under any.

    def covers(self, earned: Signal | Tally) -> bool:
        """Labels carry over a minor edit. An exit code speaks of the exact text alone."""
        text = earned.fingerprint
        is_kin = text in self.kin and earned.kind == SignalKind.LABEL
        return is_kin or self.artifact.is_current(text)

    @property
    def value(self) -> float:
        return self.rate.score

    @property
    def rate(self) -> WinRate:
        return _rate(self._current)

    @property
    def is_thin(self) -> bool:
        return self.rate.results < THIN_EVIDENCE

    @property
    def current(self) -> Counts:
        return _counts(self._current)

    @property
    def labels(self) -> Counts:
        return _counts(t for t in self._current if t.kind == SignalKind.LABEL)

    @property
    def early(self) -> Counts:
        return sum((tally.early for tally in self._current), Counts())

    @property
    def checks(self) -> Counts:
        return _counts(t for t in self._current if t.kind == SignalKind.CHECK)

    @property
    def asserted(self) -> Counts:
        return _counts(t for t in self.tallies if t.kind == SignalKind.ASSERTED and self.covers(t))

    @property
    def checks_pass_but_outcomes_fail(self) -> bool:
        checks, labels = self.checks, self.labels
        passing = checks.helped >= 2 and checks.helped > checks.hurt
        return passing and labels.hurt >= 2 and labels.hurt > labels.helped

    @property
    def lifetime(self) -> Counts:
        return _counts(self._scored)

    @property
    def lifetime_rate(self) -> WinRate:
        return _rate(self._scored)

    @property
    def stale(self) -> dict[str, int]:
        """How many signals each earlier text has."""
        found: dict[str, int] = {}
        for tally in self._scored:
            if not self.covers(tally):
                found[tally.fingerprint] = found.get(tally.fingerprint, 0) + tally.counts.total
        return found

    @property
    def stale_total(self) -> int:
        return sum(self.stale.values())

    @property
    def legacy(self) -> int:
        """Signals from before fingerprints."""
        unmarked = _counts(tally for tally in self._current if not tally.fingerprint)
        return unmarked.total if self.artifact.fingerprint else 0

    @property
    def on_capability(self) -> Counts:
        return _counts(self._here)

    @property
    def capability_rate(self) -> WinRate:
        return _rate(self._here)

    @property
    def capability_legacy(self) -> int:
        return _counts(tally for tally in self._current if not tally.capability).total

    @property
    def brief_hit_rate(self) -> float | None:
        hits = sum(tally.hit_count for tally in self._scored)
        return round(sum(tally.hit_sum for tally in self._scored) / hits, 3) if hits else None

    @property
    def sorting_score(self) -> float:
        """The score, faded if the tallies are."""
        wins, results = _weight(self._current)
        # Below this the formula overflows, and the score is zero to every digit shown.
        return wilson_lower(wins, results) if results > 1e-100 else 0.0

    @property
    def capability_score(self) -> float:
        """The rate under this capability, pulled toward the pooled rate. Faded like the score."""
        (wins, results), (wins_here, results_here) = _weight(self._current), _weight(self._here)
        pooled = wins / results if results else 0.0
        return (wins_here + _POOLED_RESULTS * pooled) / (results_here + _POOLED_RESULTS)

    @property
    def rank_score(self) -> float:
        return _RANK_WEIGHT * self.sorting_score

    @cached_property
    def _scored(self) -> list[Tally]:
        return [tally for tally in self.tallies if tally.kind != SignalKind.ASSERTED]

    @cached_property
    def _current(self) -> list[Tally]:
        return [tally for tally in self._scored if self.covers(tally)]

    @property
    def _here(self) -> list[Tally]:
        return [tally for tally in self._current if tally.capability in {"", self.capability}]


def in_order(scores: Iterable[Score], ordering: Ordering) -> list[Score]:
    def key(score: Score) -> tuple[float, ...]:
        hit_rate = score.brief_hit_rate
        pooled = (score.rank_score, -1 if hit_rate is None else hit_rate)
        if ordering.by_capability:
            return (score.capability_score, score.capability_rate.results, *pooled)
        return pooled

    by_name = sorted(scores, key=lambda score: score.artifact.name)
    return sorted(by_name, key=key, reverse=True)


def figure(score: float) -> str:
    return f"{abs(score):.2f}"  # Wilson's formula can land a hair below zero.


def _counts(tallies: Iterable[Tally]) -> Counts:
    return sum((tally.counts for tally in tallies), Counts())


def _rate(tallies: Iterable[Tally]) -> WinRate:
    return sum((tally.rate for tally in tallies), WinRate())


def _weight(tallies: Iterable[Tally]) -> tuple[float, float]:
    weights = [tally.weight for tally in tallies]
    return sum(wins for wins, _ in weights), sum(results for _, results in weights)
