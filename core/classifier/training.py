"""Fitting weights with scikit-learn: from nothing, or onward from a model."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier

from core.classifier.examples import Example, SourcedExample, features_of
from core.classifier.model import Model, Scorer
from core.surfaces import Surface

Features = Mapping[str, float]

_INVERSE_PENALTY = 3.0
_CODING_WEIGHT = 2  # They are most of a user's turns, and a false alarm on one costs most.
_FEWEST_USES = 2  # A word seen in one text says nothing about the next.
_MOST_FEATURES = 8000
# Smaller weights would only slow the worker's start.
_SMALLEST_WEIGHT, _SMALLEST_FOR_SURFACE = 0.04, 0.12
_ADAPTING_PASSES = 20
_ADAPTING_RATE = 0.02


def fit(examples: Sequence[Example]) -> Model:
    """A new model. Every surface needs at least one example."""
    placed = _with_surface(examples)
    table, placed_table = _Table(examples, _SMALLEST_WEIGHT), _Table(placed, _SMALLEST_FOR_SURFACE)
    return Model(
        table.fit([one.high for one in examples], list(map(importance, examples))),
        {s: placed_table.fit([one.surface is s for one in placed]) for s in Surface},
    )


def adapt(base: Model, examples: Sequence[Example]) -> Model:
    """Small steps from `base`: only its mistakes and doubts move a weight, and the rest stay."""
    placed = _with_surface(examples)
    table = _Table(examples, _SMALLEST_WEIGHT, [base.stakes])
    placed_table = _Table(placed, _SMALLEST_WEIGHT, base.surfaces.values())
    return Model(
        table.adapt(base.stakes, [one.high for one in examples]),
        {
            surface: placed_table.adapt(scorer, [one.surface is surface for one in placed])
            for surface, scorer in base.surfaces.items()
        },
    )


def importance(example: Example) -> int:
    return _CODING_WEIGHT if isinstance(example, SourcedExample) and example.coding else 1


def _with_surface(examples: Sequence[Example]) -> list[Example]:
    return [example for example in examples if example.high and example.surface]


class _Table:
    """Examples by their common features, and by all those that `bases` have a weight for."""

    def __init__(
        self, examples: Sequence[Example], smallest: float, bases: Iterable[Scorer] = ()
    ) -> None:
        self._smallest = smallest
        rows = list(map(features_of, examples))
        uses = Counter(chain.from_iterable(rows))
        names = [name for name, count in uses.most_common(_MOST_FEATURES) if count >= _FEWEST_USES]
        names += [name for base in bases for name in base.weights]
        columns = DictVectorizer().fit([dict.fromkeys(names, 1.0)])
        self._names: list[str] = columns.feature_names_
        self._matrix = matrix = columns.transform(rows)
        # The solver takes only 32-bit indices.
        matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")

    def fit(self, labels: Sequence[bool], importances: Sequence[int] | None = None) -> Scorer:
        """Without `importances`, the rarer label matters as much in all as the other."""
        balance = None if importances else "balanced"
        regression = LogisticRegression(C=_INVERSE_PENALTY, class_weight=balance, max_iter=2000)
        regression.fit(self._matrix, labels, sample_weight=importances)
        return self._scorer(regression.intercept_[0], regression.coef_[0])

    def adapt(self, base: Scorer, labels: Sequence[bool]) -> Scorer:
        descent = SGDClassifier(
            loss="log_loss",
            penalty=None,
            learning_rate="constant",
            eta0=_ADAPTING_RATE,
            max_iter=_ADAPTING_PASSES,
            tol=None,
            random_state=0,
        )
        start = [base.weights.get(name, 0.0) for name in self._names]
        descent.fit(self._matrix, labels, coef_init=start, intercept_init=[base.bias])
        return self._scorer(descent.intercept_[0], descent.coef_[0])

    def _scorer(self, bias: float, weights: Iterable[float]) -> Scorer:
        kept = {
            name: round(float(weight), 2)
            for name, weight in zip(self._names, weights, strict=True)
            if abs(weight) >= self._smallest
        }
        return Scorer(round(float(bias), 2), kept)
