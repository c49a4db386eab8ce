"""How much evidence each decision takes."""

from contextlib import suppress
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    install_min_helped: int = 2
    install_margin: int = 2  # How far helped must lead hurt.
    revert_min_hurt: int = 1  # Failed checks since promotion.
    cooldown_seconds: int = 86_400
    confidence: float = 0.95  # The chance of being better, or worse, that makes a verdict.


def check_confidence(given: str | float) -> float:
    with suppress(ValueError):
        if 0.5 < (confidence := float(given)) < 1:
            return confidence
    raise ValueError("give a number above 0.5 and below 1, such as 0.9 or 0.95")
