"""Win rates, and whether one is better than another. Pure, and light enough for every ranking.

Two periods differ by the edit, and also by season and audience. So the log odds ratio between them
is taken as the edit's effect plus a drift, which no number of results can tell apart from it.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import count

_Z = 1.96
_ADVICE_FROM = 0.75
# Variances of the log odds ratio. Few edits move the odds more than fivefold.
_EFFECT, _DRIFT = 0.8**2, 0.5**2
_GAP = _EFFECT + _DRIFT
# Given the gap, the effect lies this many of its deviations above zero for each unit of the gap.
_SLOPE = math.sqrt(_EFFECT / (_DRIFT * _GAP))
_STEP = 1.25  # In deviations. On a smooth bell so coarse a grid is still right to five digits.
_NEGLIGIBLE = 1e-6
_PLENTY = 5_000  # Results. More would hardly move a comparison.
_WEEKS = (1, 2, 3, 4, 6, 8, 10, 13, 17, 21, 26, 39, 52)


@dataclass(frozen=True, slots=True)
class WinRate:
    wins: int = 0
    results: int = 0

    def __add__(self, other: "WinRate") -> "WinRate":
        return WinRate(self.wins + other.wins, self.results + other.results)

    def __sub__(self, other: "WinRate") -> "WinRate":
        return WinRate(self.wins - other.wins, self.results - other.results)

    def __str__(self) -> str:
        if not self.results:
            return "no results yet"
        return f"{self.wins:,} of {self.results:,} ({percent(self.share)})"

    @property
    def share(self) -> float:
        return self.wins / self.results if self.results else 0.0

    @property
    def score(self) -> float:
        """Unrounded, as Brigade has it: with no wins it lands a hair off zero."""
        return wilson_lower(self.wins, self.results)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        return (
            self.score if self.wins else 0.0,
            wilson_upper(self.wins, self.results) if self.wins < self.results else 1.0,
        )


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "unclear"


class Advice(StrEnum):
    """A judgement for a person who cannot wait for a verdict. No rule acts on it."""

    GO_BACK = "go-back"
    KEEP = "keep"


@dataclass(frozen=True, slots=True)
class Comparison:
    new: WinRate
    baseline: WinRate
    confidence: float

    @property
    def chance(self) -> float:
        return chance_better(self.new, self.baseline)

    @property
    def verdict(self) -> Verdict:
        return _verdict(self.chance, self.confidence)

    @property
    def advice(self) -> Advice | None:
        lean = _verdict(self.chance, min(_ADVICE_FROM, self.confidence))
        return {Verdict.BETTER: Advice.KEEP, Verdict.WORSE: Advice.GO_BACK}.get(lean)

    @property
    def words(self) -> str:
        return "not clear yet" if self.verdict is Verdict.UNCLEAR else self.verdict

    @property
    def is_within_drift(self) -> bool:
        """Whether these two rates would earn no verdict even if both were known exactly."""
        gap = math.log(_odds(self.new) / _odds(self.baseline))
        return _verdict(_chance_given(gap), self.confidence) is Verdict.UNCLEAR

    @property
    def can_become_clear(self) -> bool:
        """If the new rate holds. The baseline gains no results, so a short one may forbid it."""
        return not self.is_within_drift and self._is_clear_after(_PLENTY)

    def weeks_until_clear(self, results_a_week: float) -> float:
        """Roughly, if the new rate holds. Infinity if a year of it would not be enough."""
        more = [round(weeks * results_a_week) for weeks in _WEEKS]
        return (*_WEEKS, math.inf)[bisect_left(more, True, key=self._is_clear_after)]

    def _is_clear_after(self, results: int) -> bool:
        odds = _odds(self.new)
        then = self.new + WinRate(round(results * odds / (1 + odds)), results)
        return _verdict(chance_better(then, self.baseline), self.confidence) is not Verdict.UNCLEAR


def wilson_lower(wins: float, results: float) -> float:
    """A win rate that the results support with 95% confidence."""
    return _wilson(wins, results, side=-1) if results > 0 else 0.0


def wilson_upper(wins: float, results: float) -> float:
    return _wilson(wins, results, side=1) if results > 0 else 1.0


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share <= 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


@lru_cache(maxsize=4096)
def chance_better(new: WinRate, baseline: WinRate) -> float:
    """The posterior chance that the edit's effect is above zero.

    The likelihood is that of the new wins given the table's margins, so it needs no base rate.
    The gap's posterior is summed on a grid that is as fine as it is narrow, outwards from its peak.
    """
    table = _Margins(new, baseline)
    if table.fewest == table.most:  # No results, no wins or nothing but wins.
        return 0.5
    peak, information = table.posterior_peak()
    step = _STEP / math.sqrt(information + _SLOPE**2)
    better = total = 0.0
    for gaps in (count(peak, step), count(peak - step, -step)):
        for gap in gaps:
            mass = math.exp((peak**2 - gap**2) / (2 * _GAP)) * table.likelihood(gap)
            better, total = better + mass * _chance_given(gap), total + mass
            if mass <= total * _NEGLIGIBLE:
                break
    return better / total


class _Margins:
    """All the two-by-two tables with these margins, each named by its number of new wins."""

    def __init__(self, new: WinRate, baseline: WinRate) -> None:
        self._observed, self._new_results = new.wins, new.results
        self._all_wins = new.wins + baseline.wins
        self._spare = baseline.results - self._all_wins
        self.fewest, self.most = max(0, -self._spare), min(new.results, self._all_wins)

    def likelihood(self, gap: float) -> float:
        """Noncentral hypergeometric. Terms are relative to the observed table's, to stay finite."""
        odds_ratio, total = math.exp(gap), 1.0
        results, wins, spare = self._new_results, self._all_wins, self._spare
        term = 1.0
        for k in range(self._observed, self.most):
            term *= odds_ratio * (results - k) * (wins - k) / ((k + 1) * (spare + k + 1))
            total += term
            if term <= total * _NEGLIGIBLE:
                break
        term = 1.0
        for k in range(self._observed, self.fewest, -1):
            term *= k * (spare + k) / (odds_ratio * (results - k + 1) * (wins - k + 1))
            total += term
            if term <= total * _NEGLIGIBLE:
                break
        return 1 / total

    def posterior_peak(self) -> tuple[float, float]:
        """Nearly, its place, where prior and data pull equally, and one over its variance."""
        low, high = self.fewest - 0.5, self.most + 0.5
        while high - low > 1e-3:
            expected = (low + high) / 2
            a, b, c, d = self._cells(expected)
            if math.log(a * d / (b * c)) / _GAP < self._observed - expected:
                low = expected
            else:
                high = expected
        return (self._observed - expected) * _GAP, 1 / (1 / a + 1 / b + 1 / c + 1 / d) + 1 / _GAP

    def _cells(self, k: float) -> tuple[float, float, float, float]:
        rest, others = self._new_results - k, self._all_wins - k
        return k + 0.5, rest + 0.5, others + 0.5, self._spare + k + 0.5


def _wilson(wins: float, n: float, side: int) -> float:
    """The order of operations is Brigade's, so the two agree to the bit."""
    p = wins / n
    margin = _Z * math.sqrt((p * (1 - p) + _Z * _Z / (4 * n)) / n)
    return ((p + _Z * _Z / (2 * n)) + side * margin) / (1 + _Z * _Z / n)


def _chance_given(gap: float) -> float:
    return math.erfc(-gap * _SLOPE / math.sqrt(2)) / 2


def _verdict(chance: float, confidence: float) -> Verdict:
    if chance >= confidence:
        return Verdict.BETTER
    return Verdict.WORSE if chance <= 1 - confidence else Verdict.UNCLEAR


def _odds(rate: WinRate) -> float:
    return (rate.wins + 0.5) / (rate.results - rate.wins + 0.5)
