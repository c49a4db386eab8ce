"""`mcp`, `mcp install` and `mcp uninstall`."""

from pathlib import Path

import click

from cli import shell
from cli.improving import mcp_settings
from cli.output import json_option, print_json, say
from core.harnesses import harness_keys, harness_named, harnesses_in_use
from core.harnesses.model import Harness
from core.home import Home

_harness_option = click.option(
    "--harness",
    type=click.Choice(harness_keys(), case_sensitive=False),
    help="Only this agent, not each that you use.",
)


@click.group(invoke_without_command=True)
@click.option(
    "--project",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="The project's folder, if the agent starts this elsewhere.",
)
@click.pass_context
def mcp(context: click.Context, folder: Path) -> None:
    """Serve your results to an agent, over stdio."""
    if not context.invoked_subcommand:
        from cli.improving import mcp_server  # The SDK is slow to load.

        mcp_server.build(mcp_settings.servers_home(), folder.absolute()).run()


@mcp.command()
@_harness_option
@json_option
def install(harness: str | None, as_json: bool) -> None:
    """Register the server with your agents. Their other settings are kept."""
    home = shell.open_app().home  # The server never makes a ledger, so this does.
    files = [(agent, mcp_settings.install(agent, home)) for agent in _chosen(harness, home)]
    mcp_settings.note_shells_ledger(home)
    if as_json:
        print_json({"files": {agent.key: str(file) for agent, file in files}})
    else:
        lines = (f"{agent.title} has the server in {file}" for agent, file in files)
        say(*lines, "In a new session, ask your agent: Whom should I chase?")


@mcp.command()
@_harness_option
@json_option
def uninstall(harness: str | None, as_json: bool) -> None:
    """Remove the server from your agents' settings."""
    home = Home.locate()
    files = {agent.key: mcp_settings.uninstall(agent, home) for agent in _chosen(harness, home)}
    removed = {key: str(file) for key, file in files.items() if file}
    if as_json:
        print_json({"files": removed})
    else:
        lines = [f"The server was removed from {file}" for file in removed.values()]
        say(*lines or ["The server was not registered."])


def _chosen(harness: str | None, home: Home) -> list[Harness]:
    return [harness_named(harness)] if harness else harnesses_in_use(home.user)
