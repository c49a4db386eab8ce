"""Cross-validation: every row is assessed by a model that was trained without it."""

import hashlib
from collections.abc import Callable, Hashable, Sequence

from core.classifier.classify import Assessment, assess_features
from core.classifier.examples import SourcedExample, features_of
from core.classifier.training import fit

FOLDS = 5

Results = list[tuple[SourcedExample, Assessment]]


def cross_validate(
    tested: Sequence[SourcedExample],
    also_trained_on: Sequence[SourcedExample],
    fold_of: Callable[[SourcedExample], Hashable],
) -> Results:
    results: Results = []
    for fold in dict.fromkeys(map(fold_of, tested)):
        model = fit([*also_trained_on, *(row for row in tested if fold_of(row) != fold)])
        results += [
            (row, assess_features(features_of(row), model))
            for row in tested
            if fold_of(row) == fold
        ]
    return results


def by_group(example: SourcedExample) -> int:
    return int.from_bytes(hashlib.sha256(ascii(example.group).encode()).digest()) % FOLDS


def by_source(example: SourcedExample) -> str:
    return example.source
