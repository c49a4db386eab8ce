"""`mcp`."""

from pathlib import Path

import click

from core.home import Home


@click.command("mcp")
@click.option(
    "--project",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="The project's folder, if the agent starts this elsewhere.",
)
def serve_mcp(folder: Path) -> None:
    """Serve rank, brief, find and track to an agent, over stdio."""
    from cli.improving.mcp_server import (
        build,  # The SDK is slow to load, and no other command needs it.
    )

    build(Home.from_environment(), folder.absolute()).run()
