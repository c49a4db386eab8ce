"""`hook install` and `hook uninstall`."""

from pathlib import Path

import click

from cli.improving.mcp_settings import note_shells_ledger
from cli.output import json_option, print_json, say
from core.harnesses import harness_keys, harness_named
from core.harnesses.hooks import settings_of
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
    roots = _roots(home, harness, in_project)
    prove_hook(harness)
    files = [installer.install(harness, r, home.path, home.chosen_env_file, predict) for r in roots]
    note_shells_ledger(home)
    predict = installer.predicts(harness, roots[0])
    if as_json:
        done = {"harness": harness, "file": str(files[0]), "files": list(map(str, files))}
        print_json(done | {"next": agent.advice, "predict": predict})
        return
    say(f"The hook for {agent.title} passed a dry turn and is installed in {_listed(files)}.")
    if predict:
        say(f"It asks {agent.title} to follow each draft with a prediction.")
    say(agent.advice)


@hook.command()
@_harness_option
@_project_option
@json_option
def uninstall(harness: str, in_project: bool, as_json: bool) -> None:
    """Remove the hook. The ledger and the other settings are kept."""
    roots, agent = _roots(Home.locate(), harness, in_project), harness_named(harness)
    changed = [file for root in roots if (file := installer.uninstall(harness, root))]
    files = changed or [settings_of(agent, roots[0]).path]
    if as_json:
        print_json({"harness": harness, "file": str(files[0]), "removed": bool(changed)})
    else:
        fate = "removed from" if changed else "not in"
        say(f"The hook for {agent.title} was {fate} {_listed(files)}.")


def _roots(home: Home, harness: str, in_project: bool) -> list[Path]:
    """An agent that reads settings only where it starts may be started at the root, or here."""
    if not in_project:
        return [home.user]
    root, here = find_project(Path.cwd(), home.user).root, Path.cwd().resolve()
    return [root] if root == here or harness_named(harness).setup.finds_root else [root, here]


def _listed(files: list[Path]) -> str:
    return " and ".join(map(str, files))
