"""`hook install` and `hook uninstall`."""

from pathlib import Path

import click

from cli.output import json_option, print_json, say
from core.harnesses import harness_keys, harness_named
from core.home import Home
from core.projects.identity import find_project
from hook import installer
from hook.dry_turn import prove_hook

_harness_option = click.option(
    "--harness",
    type=click.Choice(harness_keys(), case_sensitive=False),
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
@click.option(
    "--predict/--no-predict",
    default=None,
    help="Ask the agent to predict how each draft will do, or stop asking.",
)
@json_option
def install(harness: str, in_project: bool, predict: bool | None, as_json: bool) -> None:
    """Add the hook, once a dry turn shows that it works.

    The other settings are kept, and it is safe to repeat.
    """
    home, agent = Home.from_environment(), harness_named(harness).setup
    root = _root(home, in_project)
    prove_hook(harness)
    file = installer.install(harness, root, home.path, home.chosen_env_file, predict)
    predict = installer.predicts(harness, root)
    if as_json:
        print_json(
            {"harness": harness, "file": str(file), "next": agent.advice, "predict": predict}
        )
        return
    say(f"The hook for {agent.title} passed a dry turn and is installed in {file}.")
    if predict:
        say(f"It asks {agent.title} to follow each draft with a prediction.")
    say(agent.advice)


@hook.command()
@_harness_option
@_project_option
@json_option
def uninstall(harness: str, in_project: bool, as_json: bool) -> None:
    """Remove the hook. The ledger and the other settings are kept."""
    root, agent = _root(Home.locate(), in_project), harness_named(harness)
    removed = installer.uninstall(harness, root) is not None
    file = installer.settings_path(harness, root)
    if as_json:
        print_json({"harness": harness, "file": str(file), "removed": removed})
    else:
        say(f"The hook for {agent.title} was {'removed from' if removed else 'not in'} {file}.")


def _root(home: Home, in_project: bool) -> Path:
    return find_project(Path.cwd(), home.user).root if in_project else home.user
