"""How a surface usually turns out, and whether predictions say more than that."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.entries.history import SIGNAL_VALUES
from core.entries.loading import IS_FIRST, LAST_DUE_FIRST
from core.entries.model import Entry, Outcome
from core.entries.visibility import visible
from core.scoring.comparison import WinRate
from core.store.tables import entries
from core.surfaces import Surface
from core.team import Viewer

ENOUGH_RESULTS = 20  # With fewer, luck decides the comparison.

_BAND_EDGES = (0.1, 0.25, 0.5, 0.75)
_RECENT = 100
_FEWEST = 10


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


def usual(
    db: sa.Connection, surface: Surface, now: datetime, viewer: Viewer | None
) -> WinRate | None:
    """Of its latest results. None if they are too few to go by."""
    results = sa.select(entries.c.due_at, entries.c.id, entries.c.outcome).where(
        entries.c.void.is_(None), entries.c.due_at <= now, IS_FIRST, visible(viewer)
    )
    latest = results.filter_by(surface=surface).order_by(*LAST_DUE_FIRST).limit(_RECENT)
    # The index keeps each outcome in order of time, but not the three together.
    each = (latest.filter_by(outcome=outcome).subquery().select() for outcome in SIGNAL_VALUES)
    rows = sorted(map(tuple, db.execute(sa.union_all(*each))))[-_RECENT:]
    wins = sum(outcome == Outcome.POSITIVE for _, _, outcome in rows)
    return WinRate(wins, len(rows)) if len(rows) >= _FEWEST else None


def in_place_of_one(app: App, entry: Entry) -> WinRate | None:
    """The usual rate, for a card that has no prediction."""
    if entry.prediction or not entry.is_open:
        return None
    with app.ledger.read() as db:
        return usual(db, entry.surface, app.now(), app.viewer)


def measure(db: sa.Connection, viewer: Viewer | None, now: datetime) -> Calibration | None:
    """Over results only: early answers are mostly wins, and would flatter hopeful predictions."""
    wins = sa.func.count().filter(entries.c.outcome == Outcome.POSITIVE)
    query = (
        sa.select(entries.c.probability, wins, sa.func.count())
        .where(entries.c.outcome.in_(SIGNAL_VALUES), entries.c.due_at <= now, visible(viewer))
        .where(entries.c.probability.is_not(None), IS_FIRST)
        .group_by(entries.c.probability)
    )
    found = {probability: WinRate(*counts) for probability, *counts in db.execute(query)}
    return Calibration(found) if found else None


def _band(rates: Mapping[float, WinRate]) -> Band:
    total = sum(rates.values(), WinRate())
    expected = sum(probability * rate.results for probability, rate in rates.items())
    return Band(expected / total.results, total)
