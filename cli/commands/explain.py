"""`explain`."""

import click

from cli import shell
from cli.output import json_option, print_json, say
from cli.views import explanation as view
from core.ratchet import explain as explaining
from core.scoring.evidence import find_artifact


@click.command()
@click.argument("name")
@click.option("--last", type=click.IntRange(1, 10**9), metavar="N", help="Only N newest signals.")
@json_option
def explain(name: str, last: int | None, as_json: bool) -> None:
    """Show every signal and decision behind a skill or card."""
    app = shell.open_app()
    place = shell.here(app)
    artifact = find_artifact(app, place, name)
    found = explaining.explain(app, artifact.id, shell.context(app), limit=last)
    if as_json:
        print_json(view.as_json(found, place.project.root))
    else:
        say(*view.lines(found, app.settings.zone))
