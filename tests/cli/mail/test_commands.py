"""`mail connect`, `mail sync` and `mail disconnect`."""

import io

import pytest

from core.app import utc_now
from core.mail.account import account_at, provider_of
from core.settings import load_settings
from tests.support.mail_desk import Desk, Maildir
from tests.support.mail_messages import USER, reply
from tests.support.mail_server import PASSWORD, MailServer, needs_dovecot


@pytest.fixture(autouse=True)
def today(clock):
    clock.now = utc_now()


@pytest.fixture
def type_in(monkeypatch):
    return lambda *lines: monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines) + "\n"))


@needs_dovecot
def test_connect_asks_tests_saves_and_reads(app, outcome, type_in):
    with MailServer() as server:
        desk = Desk(app, server)
        server.add("INBOX", reply(desk.write(), "Yes.", desk.ago(8)))
        type_in(USER, f"imap://127.0.0.1:{server.port}", "a wrong one")
        refused = outcome("mail", "connect")
        assert (refused.code, load_settings(app.home).mail_url) == (1, None)
        assert "Nothing was saved. 127.0.0.1 refused the password." in refused.err

        type_in(PASSWORD)
        assert "Found 1 sent draft, 1 reply." in outcome("mail", "connect", server.url).out
        assert "nothing new" in outcome("mail", "sync").out
        assert app.home.env_file.stat().st_mode & 0o777 == 0o600

        assert not outcome(
            "mail", "connect", server.url, "--token-command", f"echo {PASSWORD}"
        ).code
        assert load_settings(app.home).mail_password is None

        server.stop()
        failed = outcome("mail", "sync")
        assert (failed.code, len(failed.err.splitlines())) == (1, 1)


def test_disconnect_removes_the_settings_and_keeps_the_evidence(app, outcome, project):
    desk = Desk(app, Maildir(project / "Mail"))
    desk.write()
    outcome("mail", "connect", "Mail")
    assert outcome("mail", "sync", "--json").json["shortfall"] is None
    assert "no longer read" in outcome("mail", "disconnect").out
    assert "MAIL" not in app.home.env_file.read_text()
    assert outcome("list", "--json").json[0]["mail"]["state"] == "sent"
    assert "Run: outcome mail connect" in outcome("mail", "sync").err


@pytest.mark.parametrize(
    ("address", "url"),
    [
        ("a.b@Gmail.com", "imaps://a.b%40Gmail.com@imap.gmail.com"),
        ("ab@icloud.com", "imaps://ab@imap.mail.me.com"),
        ("ab@pm.me", "imap://ab%40pm.me@127.0.0.1:1143"),
        ("ab@hotmail.com", "imaps://ab%40hotmail.com@outlook.office365.com"),
    ],
)
def test_the_big_providers_are_known_by_the_address(address, url):
    assert account_at(provider_of(address), address).url == url
