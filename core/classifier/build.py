"""Make or measure the shipped model: `python -m core.classifier.build [--evaluate] [FILE…]`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from core.classifier.evaluation import Results, by_group, by_source, cross_validate
from core.classifier.examples import SourcedExample, read_examples
from core.classifier.figures import tally
from core.classifier.model import SHIPPED_WEIGHTS, model_text
from core.classifier.training import fit
from core.errors import OutcomeError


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


def _evaluations(
    shipped: Sequence[SourcedExample], extra: Sequence[SourcedExample]
) -> Iterator[tuple[str, Results]]:
    yield "Shipped examples, grouped folds", cross_validate(shipped, extra, by_group)
    if extra:
        yield "Extra rows, grouped folds", cross_validate(extra, shipped, by_group)
        yield "Extra rows, each source left out", cross_validate(extra, shipped, by_source)
        yield "Extra rows, all left out", cross_validate(extra, shipped, lambda _: None)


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
