"""Whether one win rate is better than another. Pure, and light enough for every ranking."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import count

from core.scoring.formulas import wilson_lower, wilson_upper

LEANING = 0.8
MOST_WEEKS = 52  # A forecast looks no further.

_PRIOR_VARIANCE = 0.8**2  # Of the log odds ratio: few edits move the odds more than fivefold.
_STEPS_PER_DEVIATION = 3
_NEGLIGIBLE = 1e-7
_WEEKS = (1, 2, 3, 4, 6, 8, 10, 13, 17, 21, 26, 39, MOST_WEEKS)
_EFFECT_WORTH_KNOWING = 2.0  # On the odds.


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
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%. The formula alone lands a hair off 0 and 1."""
        wins, results = self.wins, self.results
        return (
            wilson_lower(wins, results) if wins else 0.0,
            wilson_upper(wins, results) if wins < results else 1.0,
        )


class Verdict(StrEnum):
    """What the results say of a version. What to do about it is `ratchet.cases.Verdict`."""

    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "unclear"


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
    def leaning(self) -> Verdict:
        """The verdict for someone who is easier to convince."""
        return _verdict(self.chance, min(LEANING, self.confidence))

    @property
    def words(self) -> str:
        if self.verdict is not Verdict.UNCLEAR:
            return self.verdict
        is_level = self.leaning is Verdict.UNCLEAR
        return "not clear yet" if is_level else f"not clear yet, leaning {self.leaning}"

    def weeks_until_clear(self, results_a_week: float) -> float:
        """Roughly, or infinity if it takes over `MOST_WEEKS`.

        Equal rates never part, so this supposes that the edit at least doubles or halves the odds,
        whichever way it leans.
        """
        old, new = _odds(self.baseline), _odds(self.new if self.new.results else self.baseline)
        if self.chance >= 0.5 or not self.new.results:
            odds = max(new, old * _EFFECT_WORTH_KNOWING)
        else:
            odds = min(new, old / _EFFECT_WORTH_KNOWING)

        def is_clear(weeks: int) -> bool:
            results = round(weeks * results_a_week)
            then = self.new + WinRate(round(results * odds / (1 + odds)), results)
            verdict = Comparison(then, self.baseline, self.confidence).verdict
            return verdict is not Verdict.UNCLEAR

        return (*_WEEKS, math.inf)[bisect_left(_WEEKS, True, key=is_clear)]


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share <= 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


@lru_cache(maxsize=4096)
def chance_better(new: WinRate, baseline: WinRate) -> float:
    """The posterior chance that the log odds ratio is above zero.

    The likelihood is that of the new wins given the table's margins, so it needs no base rate.
    The grid is as fine as the posterior is narrow, and is walked outwards from its peak.
    """
    table = _Table(new, baseline)
    if table.fewest == table.most:  # No results, no wins or nothing but wins.
        return 0.5
    peak, deviation = table.posterior_peak()
    step = deviation / _STEPS_PER_DEVIATION
    middle, masses = round(peak / step), dict[int, float]()
    for cells in (count(middle), count(middle - 1, -1)):
        for cell in cells:
            effect = (cell + 0.5) * step  # So that zero is the border of two cells.
            prior = math.exp((peak**2 - effect**2) / (2 * _PRIOR_VARIANCE))
            masses[cell] = prior * table.likelihood(effect)
            if masses[cell] <= masses[middle] * _NEGLIGIBLE:
                break
    above = sum(mass for cell, mass in masses.items() if cell >= 0)
    # Euler and Maclaurin's correction for the slope at the border allows so coarse a grid.
    above -= (masses.get(0, 0.0) - masses.get(-1, 0.0)) / 24
    return min(max(above / sum(masses.values()), 0.0), 1.0)


class _Table:
    """All the two-by-two tables with these margins, each named by its number of new wins."""

    def __init__(self, new: WinRate, baseline: WinRate) -> None:
        self._observed, self._new_results = new.wins, new.results
        self._all_wins = new.wins + baseline.wins
        self._spare = baseline.results - self._all_wins
        self.fewest, self.most = max(0, -self._spare), min(new.results, self._all_wins)

    def likelihood(self, effect: float) -> float:
        """Noncentral hypergeometric. Terms are relative to the observed table's, to stay finite."""
        odds_ratio, total = math.exp(effect), 1.0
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
        """Its place and its standard deviation, nearly: where prior and data pull equally."""
        low, high = self.fewest - 0.5, self.most + 0.5
        while high - low > 1e-4:
            expected = (low + high) / 2
            a, b, c, d = cells = self._cells(expected)
            effect = math.log(a * d / (b * c))
            if effect / _PRIOR_VARIANCE < self._observed - expected:
                low = expected
            else:
                high = expected
        information = 1 / sum(1 / cell for cell in cells) + 1 / _PRIOR_VARIANCE
        return (self._observed - expected) * _PRIOR_VARIANCE, information**-0.5

    def _cells(self, k: float) -> list[float]:
        cells = (k, self._new_results - k, self._all_wins - k, self._spare + k)
        return [cell + 0.5 for cell in cells]


def _verdict(chance: float, confidence: float) -> Verdict:
    if chance >= confidence:
        return Verdict.BETTER
    return Verdict.WORSE if chance <= 1 - confidence else Verdict.UNCLEAR


def _odds(rate: WinRate) -> float:
    return (rate.wins + 0.5) / (rate.results - rate.wins + 0.5)
