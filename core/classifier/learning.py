"""Training a challenger on a ledger, and deciding whether it replaces the current model."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from core.classifier.examples import Example, read_examples
from core.classifier.features import is_meaning
from core.classifier.figures import Figures, measure
from core.classifier.model import Model, load_model
from core.classifier.training import adapt

__all__ = ["Challenge", "Contest", "Example", "Figures", "challenge"]

# Each kind needs this many entries to learn from, and as many again to be tested on.
FEWEST_HIGH = 5
FEWEST_NOT_HIGH = 3
MOST_OF_A_KIND = 2000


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
    challenger = adapt(shipped_model, [*shipped_examples, *earlier])
    challenger = challenger._replace(seen=frozenset(map(_digest, earlier)))

    later = Contest(measure(current, held_back), measure(challenger, held_back))
    shipped = Contest(measure(current, shipped_examples), measure(challenger, shipped_examples))
    # The second way lets a model from an older release give way to one that knows more.
    wins = (later.challenger_wins and shipped.challenger_no_worse) or (
        later.challenger_no_worse and shipped.challenger_wins and _is_outdated(current)
    )
    return Challenge(challenger if wins else None, later, shipped, len(earlier))


def _split(of_one_kind: Sequence[Example], current: Model, fewest: int) -> _Split:
    """Hold back the newest third, but nothing as old as an entry that `current` learned from."""
    examples = list(of_one_kind[-MOST_OF_A_KIND:])
    unseen = len(list(takewhile(lambda one: _digest(one) not in current.seen, examples[::-1])))
    needed = max(0, 2 * fewest - len(examples), fewest - unseen)
    cut = len(examples) - min(unseen, max(fewest, len(examples) // 3))
    return _Split(examples[:cut], examples[cut:], needed)


def _is_outdated(model: Model) -> bool:
    """Whether it was trained before the classifier read the meaning of words."""
    return not any(map(is_meaning, model.stakes.weights))


def _standing(figures: Figures) -> tuple[float, int]:
    return figures.f1, figures.surfaces_right


def _digest(example: Example) -> str:
    return hashlib.sha256(json.dumps([example.request, example.reply]).encode()).hexdigest()[:12]
