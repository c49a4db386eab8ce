"""Whether a turn's output is high-stakes, where it goes, and why."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from core.stakes import reasons
from core.stakes.features import extract_features
from core.stakes.model import Model
from core.stakes.phrases import has_phrase
from core.stakes.surfaces import Surface

THRESHOLD = 0.5
_MOST_REASONS = 3


class Assessment(NamedTuple):
    high: bool
    surface: Surface  # The likeliest one, also when the stakes are low.
    probability: float  # The model's own estimate, which a phrase does not change.
    reasons: tuple[str, ...]

    @property
    def by_phrase(self) -> bool:
        return reasons.ALWAYS_PHRASE in self.reasons or reasons.NEVER_PHRASE in self.reasons


def classify(
    request: str,
    reply: str,
    model: Model,
    always: Sequence[str] = (),
    never: Sequence[str] = (),
) -> Assessment:
    """The model's assessment, unless one of the user's phrases overrules it. `never` wins."""
    assessment = assess_features(extract_features(request, reply), model)
    if has_phrase(never, request, reply):
        return assessment._replace(high=False, reasons=(reasons.NEVER_PHRASE,))
    if not reply.strip():
        return assessment._replace(high=False, reasons=())
    if has_phrase(always, request, reply):
        return assessment._replace(high=True, reasons=(reasons.ALWAYS_PHRASE, *assessment.reasons))
    return assessment


def assess_features(features: Mapping[str, float], model: Model) -> Assessment:
    # The logistic function, in a form that cannot overflow.
    probability = (1 + math.tanh(model.stakes.log_odds(features) / 2)) / 2
    surface = max(Surface, key=lambda surface: model.surfaces[surface].log_odds(features))
    high = probability >= THRESHOLD
    return Assessment(high, surface, probability, _reasons(features, model) if high else ())


def _reasons(features: Mapping[str, float], model: Model) -> tuple[str, ...]:
    weights = model.stakes.weights
    cues = [cue for cue in reasons.CUES if cue in features and weights.get(cue, 0) > 0]
    strongest = sorted(cues, key=lambda cue: -weights[cue])[:_MOST_REASONS]
    return tuple(reasons.CUES[cue] for cue in strongest) or (reasons.WORDING,)
