"""`doctor`."""

from pathlib import Path

import click

from cli import shell
from cli.checkup.findings import Grade
from cli.checkup.run import examine
from cli.output import json_option, print_json, say
from cli.views.doctor import report_lines, worded
from core import integrity
from core.errors import OutcomeError
from core.home import Home
from core.text import counted


@click.command()
@click.option("--recount", is_flag=True, help="First rebuild the tallies from the signals.")
@json_option
def doctor(recount: bool, as_json: bool) -> None:
    """Check every part, and name the fix for each fault.

    It exits with 1 if a check fails. A warning leaves the exit code at 0.
    """
    if recount:
        integrity.recount(shell.open_app())
    findings = list(examine(Home.from_environment(), Path.cwd()))
    failures = [finding.check for finding in findings if finding.grade is Grade.FAILED]
    if as_json:
        print_json({"ok": not failures, "checks": [worded(finding) for finding in findings]})
    else:
        say(*report_lines(findings))
    if failures:
        names = dict.fromkeys(failures)
        raise OutcomeError(f"{counted(len(names), 'check')} failed: {', '.join(names)}.")
