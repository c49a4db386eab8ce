"""`sync`."""

from dataclasses import asdict

import click

from cli import shell
from cli.output import json_option, print_json, say, warn
from core.home import Home
from core.text import counted
from hook import delivery, spool
from hook.capture.triage import triage_spool


@click.command()
@json_option
def sync(as_json: bool) -> None:
    """Deliver captured turns and carry out approved decisions.

    The hook does this by itself. Here it happens now, turns that failed before are tried again,
    and the command returns when all is done.
    """
    home = Home.from_environment()
    spool.retry_rejected(home)
    triage_spool(home)  # Before the ledger is opened: masking must not wait for an outage to end.
    app = shell.open_app()
    shell.here(app)  # First, so that a clone that is seen for the first time does what it owes.
    report = delivery.sync(app)
    if as_json:
        print_json(asdict(report))
    else:
        entries = counted(report.delivered, "entry", "entries")
        say(f"Delivered {entries} and carried out {counted(report.decisions, 'decision')}.")
    for problem in report.problems:
        warn(f"outcome: {problem}")
    if report.set_aside:
        turns = counted(report.set_aside, "turn")
        warn(f"outcome: {turns} set aside in {home.spool}. {home.errors} says why.")
    if report.problems or report.set_aside:
        raise click.exceptions.Exit(1)
