"""The arithmetic of a score. The order of operations is Brigade's, so the two agree to the bit."""

import math

Z = 1.96
KAPPA = 4.0
DEFAULT_HALF_LIFE_DAYS = 45.0


def wilson_lower(helped: float, total: float, z: float = Z) -> float:
    """A success rate that the evidence supports with 95% confidence."""
    return _wilson(helped, total, z, side=-1) if total > 0 else 0.0


def wilson_upper(helped: float, total: float, z: float = Z) -> float:
    return _wilson(helped, total, z, side=1) if total > 0 else 1.0


def shrunk_rate(helped: float, total: float, prior: float, kappa: float = KAPPA) -> float:
    """A thin cohort's rate, pulled toward the pooled rate."""
    return (helped + kappa * prior) / (total + kappa)


def _wilson(helped: float, total: float, z: float, side: int) -> float:
    p = helped / total
    margin = z * math.sqrt((p * (1 - p) + z * z / (4 * total)) / total)
    return ((p + z * z / (2 * total)) + side * margin) / (1 + z * z / total)
