"""What came after a sent draft."""

from email import message_from_string

import pytest

from core.entries.evidence import EvidenceKind
from tests.support.mail_desk import SUBJECT
from tests.support.mail_messages import (
    DAEMON,
    ME,
    away,
    bounce,
    follow_up,
    letter,
    newsletter,
    reply,
    sent,
)

YES, DANA = "Thursday at ten works.", "Dana Example <dana@acme.example>"


def without(message, *fields):
    for field in fields:
        del message[field]
    return message


def changed(message, **fields):
    for name, value in fields.items():
        without(message, name.replace("_", "-"))[name.replace("_", "-")] = value
    return message


def receipt(old, at):
    message = reply(old, "Your message was read.", at)
    message.add_attachment("")
    part = "Content-Type: message/disposition-notification\n\nDisposition: displayed\n"
    message.get_payload()[1] = message_from_string(part)
    return message


def acceptance(_, at):
    message = letter(DANA, ME, "Accepted: Pilot call", "", at)
    event = "METHOD:REPLY\nATTENDEE;PARTSTAT=ACCEPTED:mailto:dana@acme.example\n"
    message.add_alternative(event, subtype="calendar")
    return message


REPLIES = {
    "threaded": lambda old, at: reply(old, YES, at),
    "from their colleague": lambda old, at: reply(old, YES, at, "Pat <pat@holding.example>"),
    "with a new subject": lambda old, at: changed(reply(old, YES, at), Subject="Thursday"),
    "by References": lambda old, at: without(reply(old, YES, at), "In-Reply-To"),
    "through a group": lambda old, at: changed(reply(old, YES, at), List_Id="<buyers.acme>"),
    "from Exchange": lambda old, at: changed(reply(old, YES, at), X_Auto_Response_Suppress="All"),
    "from the postmaster": lambda old, at: reply(old, YES, at, "Pat <postmaster@acme.example>"),
    "without a date": lambda old, at: without(reply(old, YES, at), "Date"),
}
GUESSES = {
    "by its subject": lambda _, at: letter(DANA, ME, f"AW: [EXT] {SUBJECT}", YES, at),
    "by its quote": lambda old, at: changed(reply(old, YES, at, threaded=False), Subject="Hi"),
    "a colleague's quote": lambda old, at: reply(old, YES, at, "pat@acme.example", threaded=False),
}
NOTHING = {
    "a delay": lambda old, at: bounce(old, at, "4.4.1"),
    "a plain delay": lambda old, at: letter(
        DAEMON, ME, "Delivery Status Notification (Delay)", "dana@acme.example\nWe will retry.", at
    ),
    "a read receipt": receipt,
    "a newsletter": lambda _, at: newsletter(SUBJECT, "News.", at, DANA),
    "another matter": lambda _, at: letter(DANA, ME, "Invoice 12", "Attached.", at),
    "a stranger's subject": lambda _, at: letter("x@y.example", ME, f"Re: {SUBJECT}", "Buy!", at),
    "recycled References": lambda old, at: changed(
        letter("pat@acme.example", ME, "Invoice 12", "Attached.", at), References=old["Message-ID"]
    ),
    "the user's colleague": lambda old, at: reply(old, "Nice one.", at, "kim@example.com"),
    "a bounce of a copy": lambda old, at: bounce(changed(old, To="crm@log.example"), at),
}


@pytest.mark.parametrize("kind", REPLIES | GUESSES)
def test_a_persons_reply_is_kept_without_its_quotes(desk, kind):
    desk.box.add("Clients", (REPLIES | GUESSES)[kind](desk.write(), desk.ago(8)))
    [mail] = desk.mail()
    assert (mail.state, mail.reply.text, mail.reply.is_guess) == ("replied", YES, kind in GUESSES)


@pytest.mark.parametrize("kind", NOTHING)
def test_other_mail_changes_nothing_and_is_not_kept(desk, kind):
    desk.box.add("INBOX", NOTHING[kind](desk.write(), desk.ago(9.8)))
    [mail] = desk.mail()
    assert [one.kind for one in mail.evidence] == [EvidenceKind.SENT]


def test_an_accepted_invitation_is_a_reply(desk):
    desk.box.add("INBOX", acceptance(desk.write(), desk.ago(8)))
    assert desk.mail()[0].reply.text.startswith("Accepted")


@pytest.mark.parametrize("dropped", [(), ("Auto-Submitted",), ("In-Reply-To", "References")])
def test_an_auto_reply_is_kept_and_changes_no_state(desk, dropped):
    desk.box.add("INBOX", without(away(desk.write(), desk.ago(9.8)), *dropped))
    [mail] = desk.mail()
    assert mail.state == "sent"
    assert mail.latest(EvidenceKind.AUTO_REPLY).text == "I am away until Monday."


def test_a_failure_notice_in_plain_words_is_tied_by_its_address(desk):
    desk.write(), desk.write("Lee", "Globex")
    text = "Sorry, we were unable to deliver your message.\n\n<lee@globex.example>:\nNo such user."
    desk.box.add("Junk", letter("MAILER-DAEMON@x.example", ME, "Failure", text, desk.ago(9.8)))
    assert desk.states() == ["sent", "bounced"]


def test_a_message_that_reached_one_of_two_has_not_bounced(desk):
    desk.draft()
    message = desk.send(to=f"{DANA}, pat@acme.example")
    desk.box.add("INBOX", bounce(message, desk.ago(9.8)))
    assert desk.states() == ["sent"]


def test_a_reply_may_name_the_id_that_outlook_replaced_and_fold_it(desk):
    desk.draft()
    message = desk.send(folder="Drafts")
    message["X-Microsoft-Original-Message-ID"] = "<first@client.example>"
    desk.box.add("Sent", message)
    head = b"From: pat@b.example\nIn-Reply-To: <first@\n client.example>\nMessage-ID: <[a=]@b>"
    desk.box.add("INBOX", head + b"\n\nYes.")
    assert desk.mail()[0].reply.text == "Yes."


@pytest.mark.parametrize("threaded", [True, False])
def test_a_follow_up_by_hand_is_a_message_of_the_thread(desk, threaded):
    again = follow_up(desk.write(days_ago=29), "Any thoughts?", desk.ago(2), threaded)
    desk.box.add("Sent", again)
    desk.sync()
    [entry] = desk.entries()
    assert (entry.messages, entry.due_at) == (2, desk.ago(2 - 7))
    desk.box.add("INBOX", without(reply(again, YES, desk.ago(1)), "References"))
    assert desk.states() == ["replied"]


def test_showing_it_to_a_friend_is_no_follow_up(desk):
    shown = changed(follow_up(desk.write(), "Too pushy?", desk.ago(5)), To="kim@friend.example")
    desk.box.add("Sent", shown)
    assert desk.mail()[0].follow_ups == []


def test_the_users_other_address_is_learned_from_sent(desk):
    desk.box.add(
        "Sent", changed(sent("x@y.example", "Hi", "Hi.", desk.ago(3)), From="a@alias.example")
    )
    again = changed(follow_up(desk.write(), "Any thoughts?", desk.ago(2)), From="a@alias.example")
    desk.box.add("Archive", again)
    [mail] = desk.mail()
    assert (mail.state, len(mail.follow_ups)) == ("sent", 1)


def test_every_reply_is_kept_once_and_masked(desk):
    old = desk.write()
    first = reply(old, "Our key is ghp_" + "a1B2" * 9, desk.ago(8))
    for folder, message in (
        ("INBOX", first),
        ("Archive", first),
        ("Trash", reply(old, YES, desk.ago(7))),
    ):
        desk.box.add(folder, message)
    desk.sync()
    desk.box.add("INBOX", newsletter("News", "News.", desk.ago(1)))
    earlier, later = desk.mail()[0].all(EvidenceKind.REPLY)
    assert earlier.text.startswith("Our key is")
    assert "a1B2" not in earlier.text
    assert later.text == YES


def test_a_reply_filed_under_a_name_that_clients_also_use_is_found(desk):
    desk.box.add("Leads.Scheduled", reply(desk.write(), YES, desk.ago(8)))
    desk.draft("Lee", "Globex")
    desk.send("Lee", "Globex", folder="Outbox")
    assert desk.states() == ["replied", None]


def test_passing_on_their_invitation_does_not_make_their_address_the_users(desk):
    old = desk.write()
    assert desk.states() == ["sent"]
    desk.box.add("Sent", letter(DANA, "kim@example.com", "FW: Pilot call", "", desk.ago(8)))
    desk.box.add("INBOX", reply(old, YES, desk.ago(7)))
    assert desk.states() == ["replied"]
