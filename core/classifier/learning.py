"""Training a challenger on a ledger, and deciding whether it replaces the current model."""

import hashlib
import json
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile

from core.classifier.examples import Example, Figures, features_of, measure, read_examples
from core.classifier.model import Model, Scorer, load_model, probability

# Each kind needs this many entries to learn from, and as many again to be tested on.
FEWEST_HIGH = 5
FEWEST_NOT_HIGH = 3
MOST_OF_A_KIND = 2000
SMALLEST_WEIGHT = 0.04  # Smaller ones would only slow the worker's start.

_FEWEST_USES = 2  # A word seen in one text says nothing about the next.
_MOST_FEATURES = 10_000
_MOST_PASSES, _RATE = 10, 0.02
_NEGLIGIBLE_ERROR = 0.2


@dataclass(frozen=True)
class Contest:
    current: Figures
    challenger: Figures

    @property
    def challenger_wins(self) -> bool:
        return _standing(self.challenger) > _standing(self.current)

    @property
    def challenger_no_worse(self) -> bool:
        return (
            self.challenger.f1 >= self.current.f1
            and self.challenger.false_alarms <= self.current.false_alarms
            and self.challenger.surfaces_right >= self.current.surfaces_right
        )


@dataclass(frozen=True)
class Challenge:
    """Both comparisons, or with too little data neither, and how much more is needed."""

    winner: Model | None = None
    later: Contest | None = None
    shipped: Contest | None = None
    learned_from: int = 0
    more_high_needed: int = 0
    more_not_high_needed: int = 0


@dataclass(frozen=True)
class _Split:
    earlier: list[Example]
    later: list[Example]
    needed: int


def challenge(examples_oldest_first: Sequence[Example], current: Model) -> Challenge:
    """The winner is the very model that was tested, so it has not seen the later entries."""
    # A repeated text counts once, at its first place and with its newest label.
    distinct = {_digest(example): example for example in examples_oldest_first}.values()
    high = _split([one for one in distinct if one.high], current, FEWEST_HIGH)
    not_high = _split([one for one in distinct if not one.high], current, FEWEST_NOT_HIGH)
    if high.needed or not_high.needed:
        return Challenge(more_high_needed=high.needed, more_not_high_needed=not_high.needed)

    earlier, held_back = high.earlier + not_high.earlier, high.later + not_high.later
    # Always from the shipped weights: they hold what the public set taught, and a label that
    # was since undone leaves no trace.
    shipped_model, _ = load_model()
    shipped_examples = read_examples()
    challenger = _adapt(shipped_model, [*shipped_examples, *earlier])
    challenger = challenger._replace(seen=frozenset(map(_digest, earlier)))

    later = Contest(measure(current, held_back), measure(challenger, held_back))
    shipped = Contest(measure(current, shipped_examples), measure(challenger, shipped_examples))
    wins = later.challenger_wins and shipped.challenger_no_worse
    return Challenge(challenger if wins else None, later, shipped, len(earlier))


def _adapt(base: Model, examples: Sequence[Example]) -> Model:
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
    """Small gradient steps, until no row is left in doubt."""
    bias, weights = base.bias, {**dict.fromkeys(common_features(examples), 0.0), **base.weights}
    rows = list(zip(map(features_of, examples), labels, strict=True))
    dice = random.Random(0)
    for _ in range(_MOST_PASSES):
        dice.shuffle(rows)
        settled = True
        for features, label in rows:
            error = label - probability(Scorer(bias, weights).log_odds(features))
            if abs(error) > _NEGLIGIBLE_ERROR:
                settled = False
                bias += _RATE * error
                for name in features.keys() & weights.keys():
                    weights[name] += _RATE * error * features[name]
        if settled:
            break
    return rounded(bias, weights, SMALLEST_WEIGHT)


def _split(of_one_kind: Sequence[Example], current: Model, fewest: int) -> _Split:
    """Hold back the newest third, but nothing as old as an entry that `current` learned from."""
    examples = list(of_one_kind[-MOST_OF_A_KIND:])
    unseen = len(list(takewhile(lambda one: _digest(one) not in current.seen, examples[::-1])))
    needed = max(0, 2 * fewest - len(examples), fewest - unseen)
    cut = len(examples) - min(unseen, max(fewest, len(examples) // 3))
    return _Split(examples[:cut], examples[cut:], needed)


def _standing(figures: Figures) -> tuple[float, int]:
    return figures.f1, figures.surfaces_right


def _digest(example: Example) -> str:
    return hashlib.sha256(json.dumps([example.request, example.reply]).encode()).hexdigest()[:12]
