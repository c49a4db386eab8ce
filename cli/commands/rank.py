"""`rank`."""

import click

from cli import shell
from cli.output import json_option, print_json, say
from cli.views import ranking as view
from core.ratchet import lineages
from core.reports import ranking


@click.command()
@click.option("--by-capability", is_flag=True, help="By what worked in this harness and model.")
@click.option("--recency", is_flag=True, help="Halve a signal's weight every 45 days.")
@click.option("--recency-half-life", "days", type=float, metavar="DAYS", help="Implies --recency.")
@click.option("--all", "everywhere", is_flag=True, help="Every project, not only this one.")
@json_option
def rank(
    by_capability: bool, recency: bool, days: float | None, everywhere: bool, as_json: bool
) -> None:
    """Rank skills and cards by the results of their current text."""
    ordering = ranking.choose_ordering(by_capability, recency, days)
    app = shell.open_app()
    place = shell.here(app)
    found = ranking.rank(app, ordering, None if everywhere else place.scope_ids, shell.context(app))
    versions = lineages.of_many(app, [score.artifact for score in found.scores])
    if as_json:
        print_json(view.as_json(found, versions, place.project.root))
    else:
        say(*view.lines(found, versions, None if everywhere else place.project.name))
