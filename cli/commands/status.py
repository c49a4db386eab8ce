"""`status`."""

from dataclasses import asdict

import click

from cli import shell
from cli.output import json_option, print_json, say
from cli.views.status import status_lines
from core.status import status


@click.command("status")
@json_option
def show_status(as_json: bool) -> None:
    """Show what is due, when the next digest comes, and what waits."""
    app = shell.open_app()
    found = status(app)
    if as_json:
        print_json(asdict(found))
    else:
        say(*status_lines(found, app.settings.zone))
