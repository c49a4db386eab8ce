"""`hook install` and `hook uninstall`."""

from pathlib import Path

import click

from cli.output import json_option, print_json, say
from core.artifacts.project import find_project
from core.home import Home
from hook import installer

_harness_option = click.option(
    "--harness",
    type=click.Choice(list(installer.HARNESSES), case_sensitive=False),
    default="claude",
    show_default=True,
    help="The agent whose settings are changed.",
)
_project_option = click.option(
    "--project", "in_project", is_flag=True, help="This project's settings, not your own."
)


@click.group()
def hook() -> None:
    """Add the capture hook to an agent, or remove it."""


@hook.command()
@_harness_option
@_project_option
@json_option
def install(harness: str, in_project: bool, as_json: bool) -> None:
    """Add the hook. The other settings are kept, and it is safe to repeat."""
    home = Home.from_environment()
    file = installer.install(harness, _root(home, in_project), home.path, home.chosen_env_file)
    agent = installer.HARNESSES[harness]
    if as_json:
        print_json({"harness": harness, "file": str(file), "next": agent.advice})
    else:
        say(f"The hook for {agent.title} is installed in {file}.", agent.advice)


@hook.command()
@_harness_option
@_project_option
@json_option
def uninstall(harness: str, in_project: bool, as_json: bool) -> None:
    """Remove the hook. The ledger and the other settings are kept."""
    root, agent = _root(Home.locate(), in_project), installer.HARNESSES[harness]
    removed = installer.uninstall(harness, root) is not None
    file = root / agent.settings_file
    if as_json:
        print_json({"harness": harness, "file": str(file), "removed": removed})
    else:
        say(f"The hook for {agent.title} was {'removed from' if removed else 'not in'} {file}.")


def _root(home: Home, in_project: bool) -> Path:
    return find_project(Path.cwd(), home.user).root if in_project else home.user
