"""`init`."""

import os
import sys

import click

from bot.transport import probe
from cli import shell
from cli.improving.mcp_settings import note_shells_ledger
from cli.mail import connecting
from cli.mail.commands import read_mailbox
from cli.output import say, warn
from cli.setup import backfill
from core.app import App
from core.errors import OutcomeError
from core.harnesses import harnesses_in_use
from core.home import Home
from core.lessons import wording
from core.mail.source import MailboxError
from core.reports.todos import commonest_lesson
from core.settings import create_env_file, load_settings, save_setting, variable
from core.text import counted, one_line
from core.threads import quiet
from hook import installer
from hook.dry_turn import prove_hook

_NAMED = 5
_HOW_TO_GET_A_TOKEN = (
    "In Telegram, open https://t.me/BotFather, send /newbot and answer its two questions.",
    "It replies with a token, which looks like 123456:ABC-def.",
    "",
)


@click.command()
@click.option("--hook/--no-hook", default=None, help="Install the hook, or not, without asking.")
@click.option(
    "--backfill/--no-backfill",
    "wants_backfill",
    default=None,
    help="Add last month's drafts, or not, without asking.",
)
def init(hook: bool | None, wants_backfill: bool | None) -> None:
    """Connect your Telegram bot, your agents and your mailbox.

    It asks for the token, and then offers the hook, last month's drafts and the mailbox. Without a
    terminal it reads the token from a pipe and asks nothing. It can be run again at any time.
    """
    home = Home.from_environment()
    create_env_file(home)
    _connect_bot(home)
    _offer_hooks(home, hook)
    if wants_backfill or (wants_backfill is None and sys.stdin.isatty()):
        _offer_backfill(wants_backfill)
    if sys.stdin.isatty():
        _offer_mailbox(home)
    if wants_backfill or sys.stdin.isatty():
        say(*_first_findings(shell.open_app()))
    say("", "Next, run `outcome serve`. On its first start it prints a link that opens your chat.")


def _connect_bot(home: Home) -> None:
    token = _read_token()
    settings = load_settings(home, telegram_token=token) if token else load_settings(home)
    if not settings.telegram_token:
        raise OutcomeError("No token was given. Get one from @BotFather, and run this again.")
    try:
        name = probe.bot_name(settings)
    except probe.TokenRefusedError as error:
        raise OutcomeError(f"{error} Copy it again from @BotFather. Nothing was saved.") from None
    except probe.NoAnswerError as error:
        raise OutcomeError(f"{error} Check the network. Nothing was saved.") from None
    save_setting(home, "telegram_token", settings.telegram_token.get_secret_value())
    say(f"The token works: your bot is @{name}. It is saved in {home.env_file}")
    if token and (os.environ.get(variable("telegram_token")) or token) != token:
        warn(f"{variable('telegram_token')} in this shell is another token, and wins. Unset it.")


def _read_token() -> str:
    """Never from an argument, which the shell's history and `ps` would show."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().strip()
    say(*_HOW_TO_GET_A_TOKEN)
    question = "Token (hidden; Enter keeps the one that is set)"
    typed: str = click.prompt(question, default="", show_default=False, hide_input=True)
    return typed.strip()


def _offer_hooks(home: Home, wanted: bool | None) -> None:
    say("")
    offered = harnesses_in_use(home.user)
    chosen = [one for one in offered if _is_wanted(wanted, f"Install the hook for {one.title}?")]
    if chosen:
        prove_hook(chosen[0].key)
        note_shells_ledger(home)
    for harness in offered:
        if harness in chosen:
            file = installer.install(harness.key, home.user, home.path, home.chosen_env_file)
            say(f"The hook is in {file}", harness.setup.advice)
        else:
            command = f"outcome hook install --harness {harness.key}"
            say(f"To capture {harness.title}'s drafts, run: {command}")


def _offer_backfill(wanted: bool | None) -> None:
    """What it finds is shown first, since a project in the list may be one to leave out."""
    say("")
    if not _is_wanted(wanted, "Look through your agents' last month for drafts?"):
        say("To do that later, run: outcome backfill")
        return
    app = shell.open_app()
    found = backfill.look(app)
    say(*backfill.report_lines(found, backfill.DAYS, is_applied=False))
    if found.turns and _is_wanted(wanted, "Add them?"):
        backfill.add(app, among=found.drafted_in)
        say("They are added.")
    elif found.turns:
        say(backfill.HOW_TO_LEAVE_OUT, "To add the rest, run: outcome backfill --apply")


def _offer_mailbox(home: Home) -> None:
    """A mailbox that will not open does not hold up the rest."""
    say("")
    question = "Connect your mailbox, to see what was sent and who replied? It is only read."
    is_connected = bool(load_settings(home).mail_url)
    while not is_connected and click.confirm(question, default=True):
        try:
            connecting.connect(home)
            is_connected = True
        except OutcomeError as error:
            warn(str(error))
            question = "Try again?"
    if not is_connected:
        say("To do that later, run: outcome mail connect")
        return
    try:
        read_mailbox(shell.open_app())
    except MailboxError as error:
        warn(str(error))


def _first_findings(app: App) -> list[str]:
    lines = []
    if gone_quiet := quiet.listed(app):
        names = [
            one_line(one.recipient.partition(" <")[0], 30) for one in gone_quiet if one.recipient
        ]
        whom = f": {', '.join(names[:_NAMED])}{', …' * bool(names[_NAMED:])}" if names else ""
        lines.append(f"{counted(len(gone_quiet), 'thread')} went quiet{whom}. /quiet lists them.")
    if found := commonest_lesson(app):
        name = found.artifact.name
        lines.append(f"A first lesson, for {name}: {wording.lesson(found.lesson, found.entries)}")
        lines.append(
            f"To act on it, run `outcome skill install` and tell your agent: {wording.prompt(name)}"
        )
    return ["", *lines] if lines else []


def _is_wanted(wanted: bool | None, question: str) -> bool:
    if wanted is None and sys.stdin.isatty():
        return click.confirm(question, default=True)
    return bool(wanted)
