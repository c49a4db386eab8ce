"""`status`."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime, tzinfo

import click

from cli import shell
from cli.output import json_option, print_json, say, table
from core.mail.health import MailboxHealth
from core.status import Status, status
from core.text import counted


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
