"""Asking for a mailbox, for `mail connect` and `init`."""

import os
import sys
from pathlib import Path
from urllib.parse import quote

import click

from cli.output import say, warn
from core.home import Home
from core.mail import sync
from core.mail.account import MAIL_SETTINGS, Account, Provider, account_at, location, provider_of
from core.mail.source import MailboxError
from core.settings import variable

_STEPS = {
    Provider.GMAIL: "Gmail needs an app password. Turn on 2-Step Verification, then make one at"
    " https://myaccount.google.com/apppasswords",
    Provider.ICLOUD: "iCloud needs an app-specific password. Make one at https://account.apple.com"
    " under Sign-In and Security.",
    Provider.FASTMAIL: "Fastmail needs an app password with IMAP access. Make one in Settings,"
    " under Privacy & Security. The Basic plan has none.",
    Provider.PROTON: "Proton is read through Proton Mail Bridge, which must be running on this"
    " machine. Give the password that Bridge shows.",
    Provider.MICROSOFT: "Microsoft takes no passwords, only OAuth tokens. Give a command that"
    " prints one, such as: mutt_oauth2.py ~/outlook.tokens",
    Provider.YAHOO: "Yahoo needs an app password. Make one under Account Security.",
}
_ANY_SERVER = "If your provider offers app passwords, make one for this."
_PROMISE = "It is only ever read. Of its mail, only what belongs to one of your drafts is kept."


def connect(home: Home, address: str | None = None, **commands: str) -> None:
    """Raises MailboxError, having saved nothing, unless the mailbox opens."""
    address = address or click.prompt("Your email address, or the path of an mbox or Maildir")
    place, provider = _locate(address.strip())
    if isinstance(place, Path):
        url, credential = str(place), {}
    else:
        url, credential = place.url, commands or _ask_for_credential(provider)
    try:
        gaps = sync.connect(home, url, **credential)
    except MailboxError as error:
        raise MailboxError(f"Nothing was saved. {error}") from None
    say(f"The mailbox opens, and its settings are saved in {home.env_file}", _PROMISE)
    for gap in gaps:
        warn(gap)
    for name in still_in_environment():
        warn(f"{name} is also set in this shell, and wins. Unset it.")


def still_in_environment() -> list[str]:
    return [name for name in map(variable, MAIL_SETTINGS) if os.environ.get(name)]


def _locate(address: str) -> tuple[Account | Path, Provider | None]:
    if "://" in address:
        return location(address), None
    if "@" not in address or os.sep in address:
        return Path(os.path.abspath(os.path.expanduser(address))), None
    if provider := provider_of(address):
        return account_at(provider, address), provider
    # A password must never go to a host that was guessed.
    answer = click.prompt(f"Who hosts it? {', '.join(Provider)}, or an IMAP server as host[:port]")
    answer = answer.strip()
    if provider := next((one for one in Provider if one.lower() == answer.lower()), None):
        return account_at(provider, address), provider
    scheme, _, server = answer.rpartition("://")
    scheme = scheme or ("imap" if server.endswith(":143") else "imaps")
    return location(f"{scheme}://{quote(address, safe='')}@{server}"), None


def _ask_for_credential(provider: Provider | None) -> dict[str, str]:
    """Never from an argument, which the shell's history and `ps` would show."""
    say(_STEPS[provider] if provider else _ANY_SERVER)
    if provider is Provider.MICROSOFT:
        return {"mail_token_command": click.prompt("Command")}
    password = click.prompt("Password", hide_input=sys.stdin.isatty())
    # Google shows it in groups of four, and a copy may have no-break spaces between them.
    return {"mail_password": "".join(password.split()) if provider is Provider.GMAIL else password}
