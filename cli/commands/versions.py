"""`diff`, `revert` and `minor`."""

import click

from cli import shell
from cli.commands.ratchet import finish_earlier_work, report_receipt
from cli.output import json_option, print_json, say
from cli.views import versions as view
from core.ratchet import diffs, direct
from core.ratchet import minor as minor_edits
from core.scoring.evidence import find_artifact


@click.command()
@click.argument("name")
@click.argument("old", metavar="[A", required=False)
@click.argument("new", metavar="[B]]", required=False)
@click.option("--full", is_flag=True, help="The whole diff, however long.")
@json_option
def diff(name: str, old: str | None, new: str | None, full: bool, as_json: bool) -> None:
    """Show what changed between two versions of a skill.

    A and B are version numbers. By default: the version before, and the current one.
    """
    app = shell.open_app()
    found = diffs.diff(app, find_artifact(app, shell.here(app), name).id, old, new)
    if as_json:
        print_json(view.diff_json(found))
    else:
        say(*view.diff_lines(found, full=full))


@click.command()
@click.argument("name")
@click.argument("version")
@json_option
def revert(name: str, version: str, as_json: bool) -> None:
    """Go back to any version of a skill.

    What it replaces is kept, and `outcome undo` brings that back.
    """
    app = shell.open_app()
    artifact = find_artifact(app, shell.here(app), name)
    finish_earlier_work(app)
    report_receipt(direct.revert(app, artifact, version, shell.user()), as_json=as_json)


@click.command()
@click.argument("name")
@click.option("--undo", is_flag=True, help="Make it a version of its own again.")
@json_option
def minor(name: str, undo: bool, as_json: bool) -> None:
    """Mark a skill's last edit as minor, so that its record carries over."""
    app = shell.open_app()
    artifact = find_artifact(app, shell.here(app), name)
    marked = minor_edits.mark_latest(app, artifact, minor=not undo)
    if as_json:
        print_json(view.marked_json(marked))
    else:
        say(*view.marked_lines(marked))
