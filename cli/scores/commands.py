"""`rank` and `explain`."""

import click

from cli import shell
from cli.output import json_option, print_json, say
from cli.scores import explanation
from cli.scores import ranking as view
from core.decisions import cases
from core.reports import explanation as explaining
from core.reports import ranking
from core.scoring.checks import find_artifact


@click.command()
@click.option("--by-capability", is_flag=True, help="By what worked in this harness and model.")
@click.option("--recency", is_flag=True, help="Halve a signal's weight every 45 days.")
@click.option("--recency-half-life", "days", type=float, metavar="DAYS", help="Implies --recency.")
@click.option("--all", "everywhere", is_flag=True, help="Every project, not only this one.")
@json_option
def rank(
    by_capability: bool, recency: bool, days: float | None, everywhere: bool, as_json: bool
) -> None:
    """Rank skills and memory files by the results of their current text."""
    ordering = ranking.choose_ordering(by_capability, recency, days)
    app = shell.open_app()
    place = shell.here(app)
    found = ranking.rank(app, ordering, None if everywhere else place.scope_ids, shell.context(app))
    known = cases.behind(app, found.scores)
    if as_json:
        print_json(view.as_json(found, known, place.project.root))
    else:
        say(*view.lines(found, known, None if everywhere else place.project.name))


@click.command()
@click.argument("name")
@click.option("--last", type=click.IntRange(1, 10**9), metavar="N", help="Only N newest signals.")
@json_option
def explain(name: str, last: int | None, as_json: bool) -> None:
    """Show every signal and decision behind a skill or memory file."""
    app = shell.open_app()
    place = shell.here(app)
    artifact = find_artifact(app, place, name)
    found = explaining.explain(app, artifact.id, shell.context(app), limit=last)
    corrected = explaining.corrections(app, artifact.id, found.status.lineage.versions)
    if as_json:
        print_json(explanation.as_json(found, corrected, place.project.root))
    else:
        say(*explanation.lines(found, corrected, app.settings.zone))
