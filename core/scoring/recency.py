"""Weights that halve with a signal's age.

A signal's weight is 2^((then - now) / half-life), which splits into a part fixed when it is written
and a part common to all. For the usual half-life the tallies keep the sums of the first.
"""

from collections.abc import Iterable

from core.scoring.model import SignalKind, Tally, Weight
from core.store.recount import EPOCH, HALF_LIFE, NEVER, REACH


def stored_part(unix_time: float | None) -> tuple[float, float]:
    """A signal's share of the stored sum, and its time as the tallies note it."""
    if unix_time is None or abs(unix_time - EPOCH) >= REACH:
        return 0.0, NEVER
    return 2 ** ((unix_time - EPOCH) / HALF_LIFE), unix_time


def from_tallies(
    tallies: Iterable[Tally], now: float, half_life_days: float
) -> list[Weight] | None:
    """None if the sums cannot tell: for another half-life, or a signal that is not in the past."""
    if half_life_days * 86_400 != HALF_LIFE:
        return None
    scale, weights = 2 ** ((EPOCH - now) / HALF_LIFE), []
    for tally in tallies:
        if tally.kind == SignalKind.ASSERTED:
            continue
        if tally.latest > now:
            return None
        # Taking a relabelled signal out of a sum can leave a rounding error behind.
        helped = max(0.0, tally.faded_helped) * scale if tally.counts.helped else 0.0
        hurt = max(0.0, tally.faded_hurt) * scale if tally.counts.hurt else 0.0
        weights.append(Weight(tally.fingerprint, tally.capability, helped, hurt, tally.kind))
    return weights
