"""`health`. It runs every few seconds in a container, so it loads neither settings nor ledger."""

import click

from cli.output import say
from core import heartbeat
from core.errors import OutcomeError
from core.home import Home


@click.command()
def health() -> None:
    """Exit with 0 if a bot is alive on this machine."""
    home = Home.locate()
    if fault := heartbeat.fault(home):
        raise OutcomeError(fault)
    if not heartbeat.is_beating(home):
        raise OutcomeError(
            f"No bot has shown life here in the last {heartbeat.SILENCE_SECONDS} seconds."
            " Start one with: outcome serve"
        )
    say("The bot is alive.")
