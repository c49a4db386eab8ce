"""Reading a real Dovecot, directly and through a proxy that plays faults."""

import logging
import re
import shlex
from contextlib import suppress

import pytest
from pydantic import SecretStr

from core.entries.evidence import EvidenceKind
from core.mail import health, silence, sync
from core.mail.account import Account
from core.mail.source import MailboxError
from core.settings import save_setting
from tests.support.mail_desk import Desk
from tests.support.mail_messages import away, bounce, newsletter, reply
from tests.support.mail_proxy import MailProxy
from tests.support.mail_server import PASSWORD, MailServer, needs_dovecot
from tests.support.marks import on_both

pytestmark = needs_dovecot

READING = (
    r"CAPABILITY|LOGIN .*|LIST .*|STATUS .*|EXAMINE .*|LOGOUT|UID SEARCH .*"
    r"|UID FETCH [\d,]+ \(BODY\.PEEK\[[^]]*\](<[\d.]+>)?\)"
)


@pytest.fixture
def server():
    with MailServer() as server:
        yield server


@pytest.fixture
def proxy(server):
    with MailProxy(server) as proxy:
        yield proxy


@pytest.fixture
def desk(app, server, proxy):
    return Desk(app, server, mail_url=proxy.url)


def save(desk):
    save_setting(desk.app.home, "mail_url", desk.app.settings.mail_url)
    save_setting(desk.app.home, "mail_password", desk.app.settings.mail_password.get_secret_value())


def a_week_of_mail(desk):
    people = (("Dana", "Acme"), ("Lee", "Globex"), ("Mei", "Initech"))
    dana, lee, mei = (desk.write(*person, days_ago=40) for person in people)
    desk.box.add("Kunden/Größere", reply(dana, "Thursday works.", desk.ago(38)))
    desk.box.add("INBOX", bounce(lee, desk.ago(39.8)))
    desk.box.add("INBOX", away(mei, desk.ago(39.8)))
    desk.box.add("INBOX", newsletter("Lab results", "Your cholesterol is high.", desk.ago(5)))
    return ["replied", "bounced", "sent"]


@on_both
def test_no_command_that_writes_is_ever_sent(desk, server, proxy):
    states = a_week_of_mail(desk)
    flags = server.flags()
    assert desk.states() == states
    assert [command for command in proxy.commands if not re.fullmatch(READING, command)] == []
    assert server.flags() == flags


def test_with_nothing_new_no_folder_is_opened(desk, proxy):
    a_week_of_mail(desk)
    desk.sync()
    proxy.commands.clear()
    assert not desk.sync().found
    assert proxy.heard("STATUS")
    assert not proxy.heard("EXAMINE|Drafts")


def test_the_text_of_other_mail_is_never_fetched(desk, proxy):
    desk.write()
    desk.send("Omar", "Coho", folder="Drafts")
    desk.box.add("INBOX", newsletter("Lab results", "Your cholesterol is high.", desk.ago(5)))
    desk.sync()
    assert len(proxy.heard(r"PEEK\[\]")) == 1


def test_a_draft_or_a_sent_copy_that_turns_up_late_finds_mail_that_was_read(desk):
    desk.draft("Lee", "Globex")
    dana, lee = desk.send(), desk.send("Lee", "Globex", folder="Drafts")
    for message in (dana, lee):
        desk.box.add("INBOX", reply(message, "Yes.", desk.ago(8)))
    assert desk.states() == [None]
    desk.draft()
    assert desk.states() == [None, "replied"]
    desk.box.add("Sent", lee)
    assert desk.states() == ["replied", "replied"]


def test_moved_and_renumbered_mail_is_neither_lost_nor_doubled(desk, server):
    old = desk.write()
    server.add("INBOX", first := reply(old, "Maybe.", desk.ago(8)))
    server.add("INBOX", newsletter("News", "News.", desk.ago(7)))
    desk.sync()
    server.move(first, "INBOX", "Archive")
    server.add("INBOX", reply(old, "Yes.", desk.ago(1)))
    server.renumber("INBOX")
    assert [one.text for one in desk.mail()[0].all(EvidenceKind.REPLY)] == ["Maybe.", "Yes."]


def test_a_connection_that_drops_at_any_command_loses_and_doubles_nothing(desk, proxy):
    states = a_week_of_mail(desk)
    for allowed in [1, *range(2, 100, 3)]:
        proxy.commands.clear()
        proxy.fault = lambda _, allowed=allowed: b"" if len(proxy.commands) > allowed else None
        with suppress(MailboxError):
            desk.sync()
            break
        assert "cannot be read" in health.health(desk.app).failure
        assert not silence.offered(desk.app)
    assert allowed > 10
    assert [entry.mail.state for entry in desk.entries()] == states
    assert [len(entry.mail.evidence) for entry in desk.entries()] == [2, 2, 2]
    assert health.health(desk.app).failure is None


def test_a_sync_stops_at_its_limit_and_the_next_goes_on(desk, monkeypatch):
    monkeypatch.setattr(sync, "MAX_MESSAGES", 1)
    states = a_week_of_mail(desk)
    assert "more mail" in desk.sync().shortfall
    assert not silence.offered(desk.app)
    assert any(desk.sync().shortfall is None for _ in range(12))
    assert desk.states() == states


def test_a_wrong_password_is_tried_once_a_day(app, server, proxy, clock):
    save(desk := Desk(app, server, mail_url=proxy.url, mail_password=SecretStr("wrong")))
    for _ in range(24):
        sync.sync_if_due(app)
        clock.advance(hours=1)
    assert len(proxy.heard("LOGIN")) == 1
    assert "outcome mail connect" in health.health(desk.app).failure


def test_a_throttle_is_obeyed_and_is_no_wrong_password(desk, proxy, clock):
    save(desk)
    desk.write()
    busy = b"BAD Request is throttled. Suggested Backoff Time: 9000000 milliseconds"
    proxy.fault = lambda command: busy if "LOGIN" in command else None
    sync.sync_if_due(desk.app)
    assert "is busy" in health.health(desk.app).failure
    proxy.fault = lambda command: None
    for state in (None, None, "sent"):
        clock.advance(hours=1)
        sync.sync_if_due(desk.app)
        assert desk.entries()[0].mail.state == state


@pytest.mark.parametrize("denied", ['STATUS "Archive"', 'EXAMINE "Archive"'])
def test_a_folder_that_cannot_be_opened_withholds_confirm_until_it_can(desk, proxy, denied):
    desk.write(days_ago=40)
    desk.box.add("Archive", reply(desk.write("Lee", "Globex"), "Yes.", desk.ago(8)))
    desk.box.add("Junk", reply(desk.write("Mei", "Coho"), "Yes.", desk.ago(8)))
    proxy.fault = lambda command: b"NO Denied" if denied in command else None
    assert "would not open" in desk.sync().shortfall
    assert desk.states() == ["sent", "sent", "replied"]
    assert not silence.offered(desk.app)
    proxy.fault = lambda command: None
    assert desk.states() == ["sent", "replied", "replied"]
    assert silence.offered(desk.app)


def test_a_message_that_the_server_cannot_give_is_skipped_and_counted(desk, proxy):
    old = desk.write()
    for text in ("One.", "Two."):
        desk.box.add("INBOX", reply(old, text, desk.ago(8)))
    proxy.fault = lambda command: b"NO Damaged" if re.match(r"UID FETCH (1,)?2 ", command) else None
    assert desk.sync().unreadable == 1
    assert desk.entries()[0].mail.reply.text == "One."


@pytest.mark.parametrize("setting", ["mail_password_command", "mail_token_command"])
def test_a_command_may_print_the_credential(app, server, setting):
    def desk(command):
        return Desk(app, server, mail_password=None, **{setting: command})

    right = desk(f"echo {shlex.quote(PASSWORD)}; echo user: me")
    right.write()
    assert right.states() == ["sent"]
    with pytest.raises(MailboxError, match=r"^OUTCOME_MAIL_\w+_COMMAND: .* exit code 3\. Run it"):
        desk("echo secret; exit 3").sync()


def test_an_expired_token_says_how_to_get_another(app, server):
    with pytest.raises(MailboxError, match=r"token, which may have expired\. Sign in again"):
        Desk(app, server, mail_token_command="echo stale").sync()


def test_a_certificate_must_be_trusted(app, monkeypatch):
    with MailServer(tls=True) as server:
        desk = Desk(app, server)
        desk.write()
        with pytest.raises(MailboxError, match=r"certificate .* SSL_CERT_FILE"):
            desk.sync()
        monkeypatch.setenv("SSL_CERT_FILE", str(server.certificate))
        assert desk.states() == ["sent"]


def test_away_from_loopback_no_password_is_sent_in_the_clear(desk, proxy, monkeypatch):
    monkeypatch.setattr(Account, "is_on_loopback", False)
    with pytest.raises(MailboxError, match="offers no STARTTLS"):
        desk.sync()
    assert not proxy.heard("LOGIN")
    with MailServer(tls=True) as server:
        url = f"imap://me%40example.com@127.0.0.1:{server.port}"
        with pytest.raises(MailboxError, match="certificate"):
            Desk(desk.app, server, mail_url=url).sync()
        monkeypatch.setenv("SSL_CERT_FILE", str(server.certificate))
        assert Desk(desk.app, server, mail_url=url).sync().shortfall is None


def test_folders_without_marks_are_known_by_their_names(app):
    names = {"Sent": "Gesendete Objekte", "Drafts": "Entwürfe"}
    with MailServer(names, special_use=False) as server:
        desk = Desk(app, server)
        desk.write()
        desk.draft("Lee", "Globex")
        desk.send("Lee", "Globex", folder="Drafts")
        assert desk.states() == ["sent", None]


def test_gmails_labels_are_read_once_and_its_drafts_not_at_all(app, server):
    with MailProxy(server, gmail=True) as gmail:
        desk = Desk(app, server, mail_url=gmail.url)
        server.add("Archive", old := desk.write())
        answer = reply(old, "Yes.", desk.ago(8))
        for folder in ("Archive", "INBOX", "Clients"):
            server.add(folder, answer)
        desk.draft("Lee", "Globex")
        server.add("Archive", desk.send("Lee", "Globex", folder="Drafts"), flags="Label_Draft")
        assert [len(mail.evidence) for mail in desk.mail()] == [2, 0]
        assert not gmail.heard("INBOX|Clients")


def test_a_verbose_log_has_neither_the_token_nor_any_mail(app, server, caplog):
    desk = Desk(app, server, mail_token_command=f"echo {shlex.quote(PASSWORD)}")
    desk.box.add("INBOX", reply(desk.write(), "Yes.", desk.ago(8)))
    with caplog.at_level(logging.DEBUG):
        assert desk.states() == ["replied"]
    assert [record.message for record in caplog.records if "imap" in record.name] == []


@pytest.mark.parametrize(
    "refusal",
    [b"NO [AUTHENTICATIONFAILED] Please try again.", b"NO [ALERT] Too many login failures."],
)
def test_a_refusal_that_sounds_busy_is_not_retried_into_a_lock_out(desk, proxy, clock, refusal):
    save(desk)
    proxy.fault = lambda command: refusal if "LOGIN" in command else None
    for _ in range(2):
        sync.sync_if_due(desk.app)
        clock.advance(hours=2)
    assert len(proxy.heard("LOGIN")) == 1
