"""What a command takes from the shell that it runs in."""

import getpass
import os
from pathlib import Path

import click

from cli.output import warn
from core.app import App
from core.home import Home
from core.scoring.context import Context, shell_context
from core.skills.publish import Workplace, visit
from core.upgrade.repairs import repair_once


def open_app() -> App:
    """The ledger stays open until the command ends."""
    app = App.open(Home.from_environment())
    click.get_current_context().call_on_close(app.close)
    repair_once(app)
    return app


def here(app: App) -> Workplace:
    """The working directory's project, with its skills published as they are now."""
    place = visit(app, Path.cwd())
    if place.behind:
        names = ", ".join(place.behind)
        warn(
            f"outcome: this clone is behind on {names}. Work here counts for the text that it has."
        )
    return place


def context(app: App) -> Context:
    return shell_context(os.environ, app.settings.harness, app.settings.model)


def user() -> str:
    """Who is typing, for the record of a label or a decision."""
    try:
        return f"shell:{getpass.getuser()}"
    except (KeyError, OSError):  # A container's user may have no name.
        return f"shell:{os.getuid()}"
