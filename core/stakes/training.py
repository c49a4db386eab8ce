"""Fitting weights with scikit-learn: from nothing, or onward from a model."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier

from core.stakes.examples import Example
from core.stakes.features import extract_features
from core.stakes.model import Model, Scorer
from core.stakes.surfaces import Surface

Features = Mapping[str, float]

_INVERSE_PENALTY = 3.0
_FEWEST_USES = 2  # A word seen in one text says nothing about the next.
_MOST_FEATURES = 8000
_SMALLEST_WEIGHT = 0.02  # The rest would only slow the worker's start.
_ADAPTING_PASSES = 20
_ADAPTING_RATE = 0.02


def fit(examples: Sequence[Example]) -> Model:
    """A new model. Every surface needs at least one example."""
    rows = _rows(examples)
    placed, surfaces = _with_surface(rows, examples)
    return Model(
        _fit(rows, [example.high for example in examples]),
        {surface: _fit(placed, [one is surface for one in surfaces]) for surface in Surface},
    )


def adapt(base: Model, examples: Sequence[Example]) -> Model:
    """Small steps from `base`: only its mistakes and doubts move a weight, and the rest stay."""
    rows = _rows(examples)
    placed, surfaces = _with_surface(rows, examples)
    return Model(
        _adapt(base.stakes, rows, [example.high for example in examples]),
        {
            surface: _adapt(scorer, placed, [one is surface for one in surfaces])
            for surface, scorer in base.surfaces.items()
        },
    )


def _rows(examples: Sequence[Example]) -> list[Features]:
    return [extract_features(example.request, example.reply) for example in examples]


def _with_surface(
    rows: Sequence[Features], examples: Sequence[Example]
) -> tuple[list[Features], list[Surface]]:
    pairs = [
        (row, example.surface)
        for row, example in zip(rows, examples, strict=True)
        if example.high and example.surface
    ]
    return [row for row, _ in pairs], [surface for _, surface in pairs]


def _fit(rows: Sequence[Features], labels: Sequence[bool]) -> Scorer:
    columns = _columns(_common_features(rows))
    regression = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=2000)
    regression.fit(columns.transform(rows), labels)
    return _scorer(regression.intercept_[0], columns.feature_names_, regression.coef_[0])


def _adapt(base: Scorer, rows: Sequence[Features], labels: Sequence[bool]) -> Scorer:
    columns = _columns([*base.weights, *_common_features(rows)])
    matrix = columns.transform(rows)
    # The solver takes only 32-bit indices.
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    descent = SGDClassifier(
        loss="log_loss",
        penalty=None,
        learning_rate="constant",
        eta0=_ADAPTING_RATE,
        max_iter=_ADAPTING_PASSES,
        tol=None,
        random_state=0,
    )
    start = [base.weights.get(name, 0.0) for name in columns.feature_names_]
    descent.fit(matrix, labels, coef_init=start, intercept_init=[base.bias])
    return _scorer(descent.intercept_[0], columns.feature_names_, descent.coef_[0])


def _common_features(rows: Sequence[Features]) -> list[str]:
    uses = Counter(name for row in rows for name in row)
    return [name for name, count in uses.most_common(_MOST_FEATURES) if count >= _FEWEST_USES]


def _columns(names: Iterable[str]) -> DictVectorizer:
    return DictVectorizer().fit([dict.fromkeys(names, 1.0)])


def _scorer(bias: float, names: Sequence[str], weights: Iterable[float]) -> Scorer:
    kept = {
        name: round(float(weight), 2)
        for name, weight in zip(names, weights, strict=True)
        if abs(weight) >= _SMALLEST_WEIGHT
    }
    return Scorer(round(float(bias), 2), kept)
