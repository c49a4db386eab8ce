"""`project`."""

from pathlib import Path

import click

from cli.output import json_option, print_json, say, table
from core.classifier.phrases import amend
from core.errors import OutcomeError
from core.home import Home
from core.projects import registry
from core.projects.identity import find_project
from core.projects.registry import Preferences


@click.command("project")
@click.option("--capture/--no-capture", default=None, help="Whether turns here are captured.")
@click.option("--always", multiple=True, metavar="PHRASE", help="Catch every turn that holds it.")
@click.option("--never", multiple=True, metavar="PHRASE", help="Catch no turn that holds it.")
@click.option("--forget", multiple=True, metavar="PHRASE", help="Remove a phrase of either kind.")
@json_option
def project_preferences(
    capture: bool | None,
    always: tuple[str, ...],
    never: tuple[str, ...],
    forget: tuple[str, ...],
    as_json: bool,
) -> None:
    """Show or change what the hook captures in this project.

    The choices stay on this machine. They also hold in the project's other clones, and in
    projects under its folder. Phrases that you give in your home folder hold in every project.
    """
    home = Home.from_environment()
    project = find_project(Path.cwd(), home.user)
    before = registry.own_preferences(home, project)
    _check_own(forget, before, registry.preferences(home, project))
    changed = Preferences(
        before.capture if capture is None else capture,
        *amend(before.always, before.never, add_always=always, add_never=never, forget=forget),
    )
    if changed != before:
        registry.save_preferences(home, project, changed)
    wishes = registry.preferences(home, project)
    if as_json:
        print_json({"project": project.name, "root": str(project.root)} | wishes._asdict())
    else:
        rows = [
            ("Project", f"{project.name} ({project.root})"),
            ("Capture", "on" if wishes.capture else "off"),
            ("Always", _quoted(wishes.always)),
            ("Never", _quoted(wishes.never)),
        ]
        say(*table(rows))


def _check_own(forgotten: tuple[str, ...], own: Preferences, in_force: Preferences) -> None:
    inherited = {*in_force.always, *in_force.never} - {*own.always, *own.never}
    for phrase in forgotten:
        if " ".join(phrase.casefold().split()) in inherited:
            raise OutcomeError(
                f'"{phrase}" was given in your home folder or in one above this project.'
                " Forget it there."
            )


def _quoted(phrases: tuple[str, ...]) -> str:
    return ", ".join(f'"{phrase}"' for phrase in phrases) or "no phrases"
