"""The `mail` commands."""

import click

from cli import shell
from cli.mail import connecting
from cli.output import json_option, print_json, say, warn
from cli.progress import bar
from core.app import App
from core.entries.evidence import EvidenceKind
from core.home import Home
from core.mail import sync
from core.mail.sync import MailReport
from core.text import counted

_FINDS = {
    EvidenceKind.SENT: ("sent draft", "sent drafts"),
    EvidenceKind.FOLLOW_UP: ("follow-up", "follow-ups"),
    EvidenceKind.REPLY: ("reply", "replies"),
    EvidenceKind.BOUNCE: ("bounce", "bounces"),
    EvidenceKind.AUTO_REPLY: ("auto-reply", "auto-replies"),
}


@click.group()
def mail() -> None:
    """Read your mailbox for what was sent, who replied and what bounced."""


@mail.command()
@click.argument("address", required=False)
@click.option("--password-command", metavar="COMMAND", help="Prints the password, for each login.")
@click.option("--token-command", metavar="COMMAND", help="Prints an OAuth token, for each login.")
def connect(address: str | None, password_command: str | None, token_command: str | None) -> None:
    """Test a mailbox, save its settings, and read it for the first time.

    ADDRESS is your email address, an imaps:// URL, or the path of an mbox or Maildir.
    """
    if password_command and token_command:
        raise click.UsageError("Give either --password-command or --token-command.")
    commands = {"mail_password_command": password_command, "mail_token_command": token_command}
    given = {field: command for field, command in commands.items() if command}
    connecting.connect(Home.from_environment(), address, **given)
    read_mailbox(shell.open_app())
    say("From now on the bot or the hook reads it about every hour.")


@mail.command("sync")
@json_option
def sync_now(as_json: bool) -> None:
    """Read what is new, now. The bot and the hook do so about every hour."""
    if read_mailbox(shell.open_app(), as_json).shortfall:
        raise click.exceptions.Exit(1)


@mail.command()
def disconnect() -> None:
    """Remove the mailbox's settings from this machine. What was found stays with its entries."""
    app = shell.open_app()
    sync.disconnect(app)
    if names := connecting.still_in_environment():
        warn(
            f"The saved settings are gone, but this shell sets {', '.join(names)}. Unset that too."
        )
    elif app.settings.mail_url:
        say("The mailbox is no longer read. You can now revoke its app password.")
    else:
        say("No mailbox was connected.")


def read_mailbox(app: App, as_json: bool = False) -> MailReport:
    with bar("Reading mail", unit="messages") as progress:

        def show(read: int, known: int) -> None:
            progress.total = known
            progress.update(read - progress.n)

        report = sync.sync(app, show)
    if as_json:
        print_json(vars(report) | {"found": {kind: report.found[kind] for kind in _FINDS}})
    else:
        say(_summary(report))
    if report.shortfall:
        warn(f"outcome: {report.shortfall}")
    return report


def _summary(report: MailReport) -> str:
    finds = [
        counted(report.found[kind], *names) for kind, names in _FINDS.items() if report.found[kind]
    ]
    said = f"Found {', '.join(finds)}." if finds else "The mailbox has nothing new on your drafts."
    skipped = f" Skipped {counted(report.unreadable, 'message')} that could not be parsed."
    return said + skipped * bool(report.unreadable)
