"""`brief`, `skill install` and `report`."""

from pathlib import Path

import click

from cli import shell
from cli.improving import improve_skill
from cli.output import json_option, print_json, say
from core.harnesses import harness_keys, harness_named, harnesses_in_use
from core.home import Home
from core.projects.identity import find_project, is_repository
from core.reports.brief import brief


@click.command("brief")
@click.argument("name")
@json_option
def show_brief(name: str, as_json: bool) -> None:
    """Print what an agent needs to improve a skill.

    It is Markdown: what you keep correcting, the versions with their rates and diffs, and a sample
    of your drafts from this project that won and that did not.
    """
    app = shell.open_app()
    text = brief(app, shell.here(app), name)
    if as_json:
        print_json({"brief": text})
    else:
        say(text)


@click.group()
def skill() -> None:
    """Give your agent the improve-skill skill."""


@skill.command()
@click.option(
    "--harness",
    type=click.Choice(harness_keys(), case_sensitive=False),
    help="Only this agent, not each that you use.",
)
@click.option("--project", "in_project", is_flag=True, help="In this project, not for all.")
@json_option
def install(harness: str | None, in_project: bool, as_json: bool) -> None:
    """Install or update it. A copy that you have edited is left alone."""
    user = Home.locate().user
    root = find_project(Path.cwd(), user).root
    written = []
    for agent in [harness_named(harness)] if harness else harnesses_in_use(user):
        folders = (
            [root / one for one in agent.skill_folders]
            if in_project
            else agent.home_skill_folders(user)
        )
        written.append((agent, improve_skill.install(folders)))
    if as_json:
        print_json({"files": {agent.key: str(file) for agent, file in written}})
    else:
        lines = (f"{agent.title} has it in {file}" for agent, file in written)
        say(*lines, f"In a new session, ask your agent: Use {improve_skill.NAME} on NAME.")


@click.command("report")
@click.argument("file", type=click.Path(path_type=Path), required=False)
@json_option
def write_report(file: Path | None, as_json: bool) -> None:
    """Write one HTML page of every skill's versions, lessons and drafts.

    It needs no network. FILE is outcome-report.html by default: in this folder or, if git could
    commit it here, in Outcome Review's private folder. It holds the drafts of all your projects.
    """
    from core.reports import report

    app = shell.open_app()
    shell.here(app)
    is_in_git = any(map(is_repository, [Path.cwd(), *Path.cwd().parents]))
    file = file or (app.home.path if is_in_git else Path.cwd()) / "outcome-report.html"
    report.save(app, file)
    if as_json:
        print_json({"file": str(file.absolute())})
    else:
        say(f"The report is in {file.absolute()}. Open it in a browser.")
