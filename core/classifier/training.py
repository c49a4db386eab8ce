"""Moving a model's weights towards a user's own examples, by small gradient steps."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from core.classifier.examples import Example, features_of
from core.classifier.model import Model, Scorer

SMALLEST_WEIGHT = 0.04  # Smaller ones would only slow the worker's start.

_FEWEST_USES = 2  # A word seen in one text says nothing about the next.
_MOST_FEATURES = 8000
_PASSES, _RATE = 20, 0.02


def adapt(base: Model, examples: Sequence[Example]) -> Model:
    """Only the mistakes and doubts of `base` move a weight, and the rest stay."""
    placed = with_surface(examples)
    return Model(
        _descend(base.stakes, examples, [one.high for one in examples]),
        {
            surface: _descend(scorer, placed, [one.surface is surface for one in placed])
            for surface, scorer in base.surfaces.items()
        },
    )


def with_surface(examples: Sequence[Example]) -> list[Example]:
    return [example for example in examples if example.high and example.surface]


def common_features(examples: Sequence[Example]) -> list[str]:
    uses = Counter(chain.from_iterable(map(features_of, examples)))
    return [name for name, count in uses.most_common(_MOST_FEATURES) if count >= _FEWEST_USES]


def rounded(bias: float, weights: Mapping[str, float], smallest: float) -> Scorer:
    kept = {name: round(weight, 2) for name, weight in weights.items() if abs(weight) >= smallest}
    return Scorer(round(bias, 2), kept)


def _descend(base: Scorer, examples: Sequence[Example], labels: Sequence[bool]) -> Scorer:
    bias, weights = base.bias, {**dict.fromkeys(common_features(examples), 0.0), **base.weights}
    rows = [
        ({name: value for name, value in features_of(one).items() if name in weights}, label)
        for one, label in zip(examples, labels, strict=True)
    ]
    dice = random.Random(0)
    for _ in range(_PASSES):
        dice.shuffle(rows)
        for features, label in rows:
            chance = (1 + math.tanh(Scorer(bias, weights).log_odds(features) / 2)) / 2
            step = _RATE * (label - chance)
            bias += step
            for name, value in features.items():
                weights[name] += step * value
    return rounded(bias, weights, SMALLEST_WEIGHT)
