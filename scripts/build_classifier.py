"""Make or measure the shipped model.

Run it with `python -m scripts.build_classifier [--evaluate] [FILE…]`.
"""

import hashlib
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from pathlib import Path

import click
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from core.classifier.classify import Assessment, assess_features
from core.classifier.examples import Example, SourcedExample, features_of, read_examples, tally
from core.classifier.features import is_cue
from core.classifier.learning import SMALLEST_WEIGHT, common_features, rounded, with_surface
from core.classifier.model import SHIPPED_WEIGHTS, Model, Scorer, model_text
from core.errors import OutcomeError
from core.surfaces import Surface

FOLDS = 5
_UNCUED_WEIGHT = 0.2
_CODING_WEIGHT = 2  # They are most of a user's turns, and a false alarm on one costs most.
_SMALLEST_FOR_SURFACE = 0.12

Results = list[tuple[SourcedExample, Assessment]]


@click.command()
@click.argument("extra_files", nargs=-1, type=click.Path(path_type=Path))
@click.option("--evaluate", is_flag=True, help="Print cross-validated figures and write nothing.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default=SHIPPED_WEIGHTS,
    help="Write here, not over the shipped weights.",
)
def main(extra_files: Sequence[Path], evaluate: bool, output: Path) -> None:
    """Train on the shipped examples and on EXTRA_FILES, which are JSON lines of the same form."""
    try:
        shipped = read_examples()
        extra = [example for path in extra_files for example in read_examples(path)]
    except OutcomeError as error:
        raise click.ClickException(str(error)) from error
    if evaluate:
        for title, results in _evaluations(shipped, extra):
            click.echo(f"{title}: {_describe(results)}")
        return
    try:
        output.write_text(model_text(fit([*shipped, *extra])))
    except OSError as error:
        raise click.ClickException(f"Cannot write {output}: {error.strerror}.") from error
    click.echo(f"Wrote {output} from {len(shipped)} shipped and {len(extra)} extra examples.")


def fit(examples: Sequence[SourcedExample]) -> Model:
    """A new model. Every surface needs at least one example."""
    placed = with_surface(examples)
    table = _Table(placed, [features_of(one) for one in placed])
    surfaces = {
        surface: table.fit(
            LogisticRegression(C=3, class_weight="balanced", max_iter=2000),
            [one.surface is surface for one in placed],
            smallest=_SMALLEST_FOR_SURFACE,
        )
        for surface in Surface
    }
    return Model(_fit_stakes(examples), surfaces)


def _fit_stakes(examples: Sequence[SourcedExample]) -> Scorer:
    """Each example comes again without its cues, since they fit new text less well than these."""
    whole = [features_of(one) for one in examples]
    uncued = [{name: value for name, value in row.items() if not is_cue(name)} for row in whole]
    importances = [_CODING_WEIGHT if one.coding else 1 for one in examples]
    return _Table(examples, [*whole, *uncued]).fit(
        LogisticRegression(C=1, max_iter=2000),
        [one.high for one in examples] * 2,
        [*importances, *(_UNCUED_WEIGHT * importance for importance in importances)],
    )


def cross_validate(
    tested: Sequence[SourcedExample],
    also_trained_on: Sequence[SourcedExample],
    fold_of: Callable[[SourcedExample], Hashable],
) -> Results:
    """Every row is assessed by a model that was trained without it."""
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


class _Table:
    """Rows by the common features of the examples that they come from."""

    def __init__(self, examples: Sequence[Example], rows: Sequence[Mapping[str, float]]) -> None:
        columns = DictVectorizer().fit([dict.fromkeys(common_features(examples), 1.0)])
        self._names: list[str] = columns.feature_names_
        self._matrix = matrix = columns.transform(rows)
        # The solver takes only 32-bit indices.
        matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")

    def fit(
        self,
        regression: LogisticRegression,
        labels: Sequence[bool],
        importances: Sequence[float] | None = None,
        smallest: float = SMALLEST_WEIGHT,
    ) -> Scorer:
        regression.fit(self._matrix, labels, sample_weight=importances)
        weights = dict(zip(self._names, regression.coef_[0].tolist(), strict=True))
        return rounded(float(regression.intercept_[0]), weights, smallest)


def _evaluations(
    shipped: Sequence[SourcedExample], extra: Sequence[SourcedExample]
) -> Iterator[tuple[str, Results]]:
    yield "Shipped examples, grouped folds", cross_validate(shipped, extra, by_group)
    if extra:
        results = cross_validate(extra, shipped, by_source)
        for name, english in {"English": True, "other languages": False}.items():
            part = [(row, got) for row, got in results if (row.language == "en") is english]
            yield f"Extra rows in {name}, each source left out", part


def _describe(results: Results) -> str:
    figures = tally(results)
    coding = [assessment.high for example, assessment in results if example.coding]
    return (
        f"{figures.total} rows, precision {figures.precision:.2f}, recall {figures.recall:.2f},"
        f" F1 {figures.f1:.2f}, surface {figures.surface_accuracy:.2f},"
        f" coding turns flagged {sum(coding)}/{len(coding)}"
    )


if __name__ == "__main__":
    main()
