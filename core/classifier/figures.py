"""How well assessments agree with labels."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.classifier.classify import Assessment, assess_features
from core.classifier.examples import Example, features_of
from core.classifier.model import Model


@dataclass(frozen=True)
class Figures:
    total: int
    caught: int
    missed: int
    false_alarms: int
    surfaces_judged: int  # Catches whose label names a surface.
    surfaces_right: int

    @property
    def precision(self) -> float:
        return _share(self.caught, self.caught + self.false_alarms)

    @property
    def recall(self) -> float:
        return _share(self.caught, self.caught + self.missed)

    @property
    def f1(self) -> float:
        return _share(2 * self.caught, 2 * self.caught + self.missed + self.false_alarms)

    @property
    def surface_accuracy(self) -> float:
        return _share(self.surfaces_right, self.surfaces_judged)


def measure(model: Model, examples: Iterable[Example]) -> Figures:
    return tally((one, assess_features(features_of(one), model)) for one in examples)


def tally(results: Iterable[tuple[Example, Assessment]]) -> Figures:
    pairs = list(results)
    catches = [(label, got) for label, got in pairs if label.high and got.high]
    return Figures(
        total=len(pairs),
        caught=len(catches),
        missed=sum(label.high and not got.high for label, got in pairs),
        false_alarms=sum(got.high and not label.high for label, got in pairs),
        surfaces_judged=sum(label.surface is not None for label, _ in catches),
        surfaces_right=sum(label.surface == got.surface for label, got in catches),
    )


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
