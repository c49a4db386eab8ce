"""The big providers, by the domains of their addresses."""

from enum import StrEnum

from core.mail.account import Account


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
