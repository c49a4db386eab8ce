"""What waits, and doing it now: `status` and `sync`."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime, tzinfo

import click

from cli import shell
from cli.output import json_option, print_json, say, table, warn
from core.home import Home
from core.mail.health import MailboxHealth
from core.status import Status, status
from core.text import counted
from hook import delivery, spool
from hook.capture.triage import triage_spool


@click.command("status")
@json_option
def show_status(as_json: bool) -> None:
    """Show what is due, when the next digest comes, and what waits."""
    app = shell.open_app()
    found = status(app)
    if as_json:
        print_json(asdict(found))
    else:
        say(*status_lines(found, app.settings.zone))


def status_lines(status: Status, zone: tzinfo) -> list[str]:
    def when(moment: datetime) -> str:
        return f"{moment.astimezone(zone):%a %Y-%m-%d %H:%M %Z}"

    entries = (
        f"{status.entries:,}: {status.due:,} due, {status.waiting:,} not due yet,"
        f" {status.labelled:,} labelled, {status.void:,} void"
    )
    artifacts = f"{status.artifacts:,}, with {counted(status.signals, 'signal')}"
    rows = {
        "Entries": entries if status.entries else "none yet",
        "Skills": artifacts if status.artifacts else "none yet",
        "Last capture": when(status.last_capture) if status.last_capture else "none yet",
        "Next digest": when(status.next_digest),
        "Paused until": status.paused_until and when(status.paused_until),
        "Last digest": status.digest_refusal and f"refused: {status.digest_refusal}",
        "Gets no digest": "; ".join(person.trouble for person in status.unreached),
        "Nobody's yet": status.awaiting_join
        and f"{counted(status.awaiting_join, 'draft')} of this machine. Run: outcome join",
        "Bot": status.bot_fault
        or ("running" if status.bot_running else "not running on this machine"),
        "Mailbox": _mailbox(status.mailbox, when),
        "Spool": status.spooled and f"{counted(status.spooled, 'turn')} waiting for `outcome sync`",
        "Left out": status.overflow,
        "Decisions": status.pending_decisions
        and f"{status.pending_decisions:,} waiting for the machine that holds the files",
        "Database": status.database,
        "Classifier": status.classifier_problem or status.classifier,
    }
    return table((name, value) for name, value in rows.items() if value)


def _mailbox(mailbox: MailboxHealth | None, when: Callable[[datetime], str]) -> str:
    if mailbox is None:
        return "none; `outcome mail connect` finds replies and bounces for you"
    read = f"read {when(mailbox.read_at)}" if mailbox.read_at else "not read yet"
    return f"{read}. {mailbox.failure}" if mailbox.failure else read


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
