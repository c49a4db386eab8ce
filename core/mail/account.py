"""Where the mailbox is, who hosts it, and how to get its password or token."""

import ipaddress
import subprocess
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from core.mail.source import MailboxError
from core.settings import Settings, variable

MAIL_SETTINGS = ("mail_url", "mail_password", "mail_password_command", "mail_token_command")
_PORTS = {"imaps": 993, "imap": 143}
_COMMAND_SECONDS = 60


class Provider(StrEnum):
    GMAIL = "Gmail"
    ICLOUD = "iCloud"
    FASTMAIL = "Fastmail"
    PROTON = "Proton"
    MICROSOFT = "Microsoft"
    YAHOO = "Yahoo"


_DOMAINS = {
    Provider.GMAIL: "gmail.com googlemail.com",
    Provider.ICLOUD: "icloud.com me.com mac.com",
    Provider.FASTMAIL: "fastmail.com fastmail.fm",
    Provider.PROTON: "proton.me protonmail.com pm.me",
    Provider.MICROSOFT: "outlook.com hotmail.com live.com msn.com",
    Provider.YAHOO: "yahoo.com ymail.com",
}
_HOSTS = {
    Provider.GMAIL: "imap.gmail.com",
    Provider.ICLOUD: "imap.mail.me.com",
    Provider.FASTMAIL: "imap.fastmail.com",
    Provider.MICROSOFT: "outlook.office365.com",
    Provider.YAHOO: "imap.mail.yahoo.com",
}
_PROVIDERS = {domain: name for name, domains in _DOMAINS.items() for domain in domains.split()}
_OPEN_TO_ALL = {"aol", "gmx", "hotmail", "live", "mail", "outlook", "web", "yahoo", "yandex"}
_OPEN_TO_ALL |= {"126", "163", "naver", "posteo", "mailbox", "orange", "qq", "t-online", "zoho"}


@dataclass(frozen=True)
class Account:
    user: str
    host: str
    port: int = _PORTS["imaps"]
    has_tls: bool = True  # From the start. Otherwise it is turned on with STARTTLS.

    @property
    def url(self) -> str:
        scheme = "imaps" if self.has_tls else "imap"
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == _PORTS[scheme] else f":{self.port}"
        return f"{scheme}://{quote(self.user, safe='')}@{host}{port}"

    @property
    def is_on_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


class Credential(NamedTuple):
    secret: str
    setting: str  # The field that it came from.

    @property
    def is_token(self) -> bool:
        return self.setting == "mail_token_command"


def location(url: str) -> Account | Path:
    if (path := Path(url).expanduser()).is_absolute():
        return path
    try:
        parts = urlsplit(url)
        port = parts.port or _PORTS[parts.scheme]
        if parts.password:
            raise MailboxError("OUTCOME_MAIL_URL: put the password in OUTCOME_MAIL_PASSWORD.")
        if parts.username and parts.hostname and parts.scheme in _PORTS:
            host = parts.hostname.encode("idna").decode()
            return Account(unquote(parts.username), host, port, parts.scheme == "imaps")
    except (KeyError, ValueError):
        pass
    raise MailboxError(
        "OUTCOME_MAIL_URL: give imaps://you%40example.com@imap.example.com, or the absolute path of"
        " an mbox or Maildir."
    )


def provider_of(address: str) -> Provider | None:
    return _PROVIDERS.get(address.rpartition("@")[2].lower())


def account_at(provider: Provider, address: str) -> Account:
    if provider is Provider.PROTON:  # Through its Bridge, which runs on this machine.
        return Account(address, "127.0.0.1", 1143, has_tls=False)
    is_icloud = provider is Provider.ICLOUD is provider_of(address)
    return Account(address.partition("@")[0] if is_icloud else address, _HOSTS[provider])


def firm_of(address: str) -> str:
    """Its domain, unless anybody can have an address there."""
    domain = address.rpartition("@")[2]
    return "" if domain in _PROVIDERS or domain.partition(".")[0] in _OPEN_TO_ALL else domain


def credential(settings: Settings) -> Credential:
    """A command is run for each connection, since a token lasts about an hour."""
    for setting in ("mail_token_command", "mail_password_command"):
        if command := getattr(settings, setting):
            return Credential(_printed_by(command, variable(setting)), setting)
    if settings.mail_password is None:
        raise MailboxError("OUTCOME_MAIL_PASSWORD is not set. Run: outcome mail connect")
    return Credential(settings.mail_password.get_secret_value(), "mail_password")


def _printed_by(command: str, name: str) -> str:
    """Its first line, as `pass` has it. Nothing that it prints is ever shown."""
    try:
        done = subprocess.run(
            command,
            shell=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_COMMAND_SECONDS,
        )
    except subprocess.TimeoutExpired:
        cause = f"did not end within {_COMMAND_SECONDS} seconds"
    else:
        lines = done.stdout.decode(errors="replace").strip("\r\n").splitlines()
        if lines and not done.returncode:
            return lines[0]
        cause = f"failed with exit code {done.returncode}" if done.returncode else "printed nothing"
    raise MailboxError(f"{name}: the command {cause}. Run it in a terminal to see why.")
