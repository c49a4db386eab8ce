"""Mailboxes in files, whose entries are looked for, and a sync that is cut off."""

import mailbox
import os
from dataclasses import replace
from types import SimpleNamespace

import pytest
import sqlalchemy as sa
from pydantic import SecretStr

from core.home import Home
from core.mail import health, schedule, silence, sync
from core.mail.source import MailboxError
from core.team import Viewer
from tests.support.mail_desk import Desk
from tests.support.mail_messages import bounce, follow_up, newsletter, reply
from tests.support.marks import on_both


def mbox(file):
    """One file for all folders, with the newest message first, as an export has it."""
    messages = []

    def add(_, message):
        messages.insert(0, message)
        file.write_bytes(b"")
        box = mailbox.mbox(file)
        for one in messages:
            box.add(one)
        box.close()

    return SimpleNamespace(url=str(file), add=add)


def test_a_lone_mbox_needs_no_address_and_is_left_as_it_was(app, tmp_path):
    desk = Desk(app, mbox(file := tmp_path / "All mail.mbox"))
    again = follow_up(desk.write(), "Any thoughts?", desk.ago(5))
    desk.box.add("", again)
    desk.box.add("", reply(again, "Yes.\nFrom Monday on.", desk.ago(4)))
    desk.box.add("", follow_up(desk.write("Lee", "Globex"), "Any thoughts?", desk.ago(5)))
    before = file.read_bytes(), file.stat().st_mtime_ns
    dana, lee = desk.mail()
    assert (dana.reply.text, len(dana.follow_ups), lee.state) == (
        "Yes.\nFrom Monday on.",
        1,
        "sent",
    )
    assert (file.read_bytes(), file.stat().st_mtime_ns) == before


def test_a_draft_in_an_export_of_gmails_was_not_sent(app, tmp_path):
    desk = Desk(app, mbox(tmp_path / "takeout.mbox"))
    message = desk.write()
    message["X-Gmail-Labels"] = "Drafts,Opened"
    desk.box.add("", newsletter("News", "News.", desk.ago(1)))
    assert desk.states() == [None]


def test_an_old_copy_of_a_mailbox_says_nothing_of_today(app, tmp_path):
    desk = Desk(app, mbox(file := tmp_path / "Sent"))
    desk.write(days_ago=40)
    os.utime(file, (desk.ago(35).timestamp(),) * 2)
    assert desk.states() == ["sent"]
    assert not silence.offered(desk.app)
    assert health.neglected(desk.app).unread_for(app.now()).days == 35


@pytest.mark.parametrize("url", ["Mail", "imaps://host", "pop3://me@host", "imaps://me@host:x"])
def test_a_bad_address_is_named(app, url):
    with pytest.raises(MailboxError, match=r"^OUTCOME_MAIL_URL: give imaps://"):
        Desk(app, SimpleNamespace(url=url)).sync()


def test_a_mistyped_path_is_named_and_not_created(app, tmp_path):
    with pytest.raises(MailboxError, match="no mbox or Maildir at"):
        Desk(app, SimpleNamespace(url=str(tmp_path / "Mial"))).sync()
    assert not (tmp_path / "Mial").exists()


def test_a_message_that_cannot_be_parsed_is_skipped_and_counted(desk):
    old = desk.write()
    nested = "".join(
        f"Content-Type: multipart/mixed; boundary={n}\n\n--{n}\n" for n in range(1_500)
    )
    desk.box.add("INBOX", b"\xff\x00 no message")
    desk.box.add("INBOX", f"From: a@b.example\nIn-Reply-To: {old['Message-ID']}\n{nested}".encode())
    desk.box.add("INBOX", reply(old, "Yes.", desk.ago(8)))
    assert desk.sync().unreadable == 2
    assert desk.states() == ["replied"]


def test_of_a_huge_message_only_the_text_is_kept(desk):
    answer = reply(desk.write(), "Signed, see attached.", desk.ago(8))
    answer.add_attachment("secret clause\n" * 100_000, filename="contract.txt")
    desk.box.add("INBOX", answer)
    assert desk.mail()[0].reply.text == "Signed, see attached."


def test_only_the_owners_entries_are_looked_for(desk, open_app, tmp_path):
    url = SecretStr(f"sqlite:///{desk.app.home.ledger}")
    lee = open_app(Home(tmp_path / "lee").create(), owner=2, database_url=url)
    nobodys = open_app(Home(tmp_path / "nobodys").create(), database_url=url)
    group = replace(desk.app, viewer=Viewer(None))
    Desk(lee, desk.box).write("Dana", "Acme")
    for name, app in (("Ravi", nobodys), ("Omar", group)):
        Desk(app, desk.box).write(name, "Coho")
    desk.write("Mei", "Initech", owner=1)
    Desk(open_app(owner=1), desk.box).sync()
    assert [entry.mail.state for entry in desk.entries()] == [None, None, None, "sent"]


class Killed(BaseException):
    pass


def test_a_kill_before_any_commit_doubles_nothing(desk):
    desk.box.add("INBOX", reply(desk.write(), "Yes.", desk.ago(8)))
    desk.box.add("Junk", bounce(desk.write("Lee", "Globex"), desk.ago(9.8)))
    commits = {"left": 0}

    @sa.event.listens_for(desk.app.ledger.engine, "commit")
    def die(_):
        commits["left"] -= 1
        if commits["left"] == -1:
            raise Killed

    for allowed in (0, 1, 1, 1):
        commits["left"] = allowed
        with pytest.raises(Killed):
            desk.sync()
    assert [(mail.state, len(mail.evidence)) for mail in desk.mail()] == [
        ("replied", 2),
        ("bounced", 2),
    ]


def test_a_running_bot_reads_hourly_from_connect_until_disconnect(app, desk, clock):
    def state_after(**time):
        clock.advance(**time)
        sync.sync_if_due(app)
        return desk.entries()[0].mail.state

    old = desk.write()
    assert (state_after(hours=1), schedule.is_due(app.home)) == (None, False)
    sync.connect(app.home, desk.box.url)
    assert schedule.is_due(app.home)
    assert state_after(minutes=1) == "sent"
    desk.box.add("INBOX", bounce(old, desk.ago(9)))
    assert [state_after(minutes=30), state_after(minutes=30)] == ["sent", "bounced"]
    sync.disconnect(app)
    desk.box.add("INBOX", reply(old, "Yes.", desk.ago(1)))
    assert (state_after(days=5), health.neglected(app)) == ("bounced", None)


def test_the_same_mail_in_a_new_place_is_not_kept_twice_and_still_feeds_confirm(
    app, desk, tmp_path
):
    desk.write(days_ago=40)
    desk.sync()
    os.rename(desk.box.url, tmp_path / "Moved")
    moved = Desk(app, SimpleNamespace(url=str(tmp_path / "Moved")))
    assert len(moved.mail()[0].evidence) == 1
    assert len(silence.offered(app)) == 1


@on_both
def test_a_sync_by_a_clock_that_is_behind_takes_no_confirm_away(desk):
    desk.write(days_ago=40)
    desk.sync()
    offered = silence.offered(desk.app)
    sync.sync(replace(desk.app, now=lambda: desk.ago(30)))
    assert len(silence.confirm(desk.app, offered.showing, "someone")[0]) == 1


def test_a_follow_up_keeps_its_date_if_the_clock_is_behind(desk):
    desk.box.add("Sent", follow_up(desk.write(days_ago=12), "Any thoughts?", desk.ago(2)))
    sync.sync(replace(desk.app, now=lambda: desk.ago(12)))
    assert desk.entries()[0].last_message_at == desk.ago(2)
