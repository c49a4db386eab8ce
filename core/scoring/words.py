"""Scores and capabilities as people read them. JSON has the exact values."""

from core.scoring.context import UNKNOWN, Context


def figure(score: float) -> str:
    return f"{abs(score):.2f}"  # Wilson's formula can land a hair below zero.


def capability(context: Context | None) -> str:
    """The harness and the model's family, as far as they are known."""
    harness, family = ((context or {}).get(facet) for facet in ("harness", "model_family"))
    known = [str(part) for part in (harness, family) if part and part != UNKNOWN]
    return "/".join(known) or "no particular agent"
