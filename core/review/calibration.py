"""Whether predictions say more than the usual win rate does."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from core.app import Viewer
from core.entries.history import SIGNAL_VALUES
from core.entries.model import Outcome
from core.entries.visibility import visible
from core.scoring.comparison import WinRate
from core.store.tables import entries

ENOUGH_RESULTS = 20  # With fewer, luck decides the comparison.

_BAND_EDGES = (0.1, 0.25, 0.5, 0.75)


class Band(NamedTuple):
    """Predictions that were about as hopeful as each other."""

    predicted: float  # Their mean.
    rate: WinRate


@dataclass(frozen=True)
class Calibration:
    by_probability: Mapping[float, WinRate]

    @property
    def overall(self) -> Band:
        return _band(self.by_probability)

    @property
    def bands(self) -> list[Band]:
        groups: dict[int, dict[float, WinRate]] = defaultdict(dict)
        for probability, rate in sorted(self.by_probability.items()):
            groups[bisect_right(_BAND_EDGES, probability)][probability] = rate
        return [_band(group) for group in groups.values()]

    @property
    def error(self) -> float:
        """The Brier score: the mean squared gap between a prediction and what happened."""
        gaps = (
            rate.wins * (1 - probability) ** 2 + (rate.results - rate.wins) * probability**2
            for probability, rate in self.by_probability.items()
        )
        return sum(gaps) / self.overall.rate.results

    @property
    def base_rate_error(self) -> float:
        """The same for always guessing the win rate of these very results."""
        share = self.overall.rate.share
        return share * (1 - share)


def measure(db: sa.Connection, viewer: Viewer | None, now: datetime) -> Calibration | None:
    """Over results only: early answers are mostly wins, and would flatter hopeful predictions."""
    wins = sa.func.count().filter(entries.c.outcome == Outcome.POSITIVE)
    query = (
        sa.select(entries.c.probability, wins, sa.func.count())
        .where(entries.c.outcome.in_(SIGNAL_VALUES), entries.c.due_at <= now, visible(viewer))
        .where(entries.c.probability.is_not(None))
        .group_by(entries.c.probability)
    )
    found = {probability: WinRate(*counts) for probability, *counts in db.execute(query)}
    return Calibration(found) if found else None


def _band(rates: Mapping[float, WinRate]) -> Band:
    total = sum(rates.values(), WinRate())
    expected = sum(probability * rate.results for probability, rate in rates.items())
    return Band(expected / total.results, total)
