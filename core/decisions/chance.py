"""How often noisy labels alone would move a skill under the count rule, by simulation."""

import random
from functools import cache

from core.decisions.rules import labels_are_bad, results_needed
from core.scoring.model import Counts
from core.thresholds import Thresholds

COIN_FLIP = 0.5
LABELS = 10


@cache
def by_chance(
    limits: Thresholds, positive_rate: float = COIN_FLIP, labels: int = LABELS, skills: int = 2_000
) -> tuple[float, float]:
    """The share of candidates promoted, and of promoted skills rolled back, within `labels` labels.

    Each label is positive at `positive_rate` and otherwise negative. Reconcile runs after each.
    """
    dice = random.Random(0)
    promoted = rolled_back = 0
    for _ in range(skills):
        values = [1 if dice.random() < positive_rate else -1 for _ in range(labels)]
        promoted += _ever_promoted(values, limits)
        rolled_back += _ever_rolled_back(values, limits)
    return promoted / skills, rolled_back / skills


def note(limits: Thresholds) -> str:
    """For a preview, so that nobody takes two labels for proof."""
    promoted, rolled_back = by_chance(limits)
    return (
        f"This evidence is thin: the labels were counted, not compared with an earlier version."
        f" By that rule {LABELS} coin flips would promote {promoted:.0%} of skills"
        f" and roll back {rolled_back:.0%}."
    )


def _ever_promoted(values: list[int], limits: Thresholds) -> bool:
    return any(not results_needed(_count(values[:n]), limits) for n in range(1, len(values) + 1))


def _ever_rolled_back(values: list[int], limits: Thresholds) -> bool:
    windows = (values[:n][-limits.label_window :] for n in range(1, len(values) + 1))
    return any(labels_are_bad(_count(window), limits) for window in windows)


def _count(values: list[int]) -> Counts:
    return Counts(values.count(1), values.count(-1))
