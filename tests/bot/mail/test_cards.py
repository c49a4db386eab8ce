"""The reply's card, the mailbox's card, and the evidence on every other card."""

import pytest

from core.entries.evidence import MailState
from core.entries.history import Act
from core.mail import recording
from core.review import answers
from core.surfaces import Surface
from core.threads import joining
from tests.support.mail_desk import Desk, Maildir
from tests.support.mail_messages import away, bounce, reply
from tests.support.marks import on_both
from tests.support.phone import keys


@pytest.fixture
def desk(app, tmp_path):
    return Desk(app, Maildir(tmp_path / "Maildir"))


def answered(desk):
    return [entry.answer for entry in desk.entries()]


def label(desk, entry_id, outcome):
    answers.answer(desk.app, answers.Answer(entry_id, Act.LABEL, outcome), "someone")


def with_reply(phone):
    return [
        message
        for message in phone.telegram.sent
        if " replied" in message.text and "💬" in message.text
    ]


def quiet_month(desk):
    people = (("Dana", "Acme"), ("Lee", "Globex"), ("Mei", "Initech"))
    sent = [desk.write(*person, days_ago=40) for person in people]
    desk.box.add("INBOX", bounce(sent[-1], desk.ago(39.8)))
    desk.sync()
    return sent


def test_a_reply_brings_its_card_once_silently_and_as_text(desk, phone):
    text = '<a href="https://x.example">Yes</a> & /forget 1'
    desk.box.add(
        "INBOX", reply(desk.write(days_ago=3), text, desk.ago(1), '"<b>D</b>" <d@a.example>')
    )
    desk.sync()
    phone.start_bot().start_bot()
    [card] = with_reply(phone)
    assert card.silent
    assert text in card.text
    assert "wrote:" not in card.text
    phone.tap(card, "Positive")
    assert answered(desk) == ["positive"]


@pytest.mark.parametrize(("outcome", "cards"), [("neutral", 1), ("positive", 0)])
def test_a_late_reply_asks_again_unless_it_was_won(desk, phone, clock, outcome, cards):
    old = desk.write(days_ago=40)
    label(desk, 1, outcome)
    clock.advance(days=2)
    desk.box.add("INBOX", reply(old, "Sorry for the wait. Yes.", desk.ago(1)))
    desk.sync()
    assert len(with_reply(phone.start_bot())) == cards
    assert answered(desk) == [outcome]


def test_an_old_reply_is_asked_about_once(desk, phone):
    desk.box.add("INBOX", reply(desk.write(days_ago=40), "Yes.", desk.ago(35)))
    desk.box.add("INBOX", reply(desk.write("Lee", "Globex", 39), "No.", desk.ago(35)))
    label(desk, 2, "negative")
    desk.sync()
    assert len(with_reply(phone.start_bot())) == 1


@on_both
def test_silence_is_one_tap_and_undo_takes_it_all_back(desk, phone):
    quiet_month(desk)
    desk.draft("Omar", "Tailspin", 39)
    [card] = phone.start_bot().telegram.sent
    assert "From your mailbox: 2 got no reply, 1 bounced" in card.text
    assert "Dana, Lee" in card.text
    phone.tap(card, "Confirm")
    assert answered(desk) == ["neutral", "neutral", "bounced", None]
    assert "Not found in Sent" in phone.last.text
    phone.tap(card, "Confirm")
    assert len(phone.telegram.sent) == 2
    assert keys(phone.press(card, "Undo")) == ["Confirm", "Review"]
    assert answered(desk) == [None] * 4


def test_a_round_that_confirm_finishes_ends_with_its_summary(desk, phone):
    quiet_month(desk)
    phone.tap(phone.start_bot().last, "Confirm")
    assert phone.last.text == "Round done · 2 😐 1 📭"


def test_confirm_answers_only_what_it_showed_and_is_still_silent(desk, phone):
    dana, *_ = quiet_month(desk)
    desk.draft("Omar", "Tailspin", 39)
    card = phone.start_bot().last
    desk.box.add("INBOX", reply(dana, "Yes.", desk.ago(0)))
    desk.send("Omar", "Tailspin", 38)
    desk.sync()
    label(desk, 2, "positive")
    assert "1 answer saved" in phone.press(card, "Confirm").text
    assert answered(desk) == [None, "positive", "bounced", None]


def test_review_asks_about_each_with_its_evidence(desk, phone):
    desk.box.add("INBOX", away(desk.write(days_ago=40), desk.ago(39.8)))
    desk.sync()
    phone.tap(phone.start_bot().last, "Review")
    assert "Sent on 23 Jan. No reply found." in phone.last.text
    assert "Auto-reply: I am away until Monday." in phone.last.text


def test_silence_says_nothing_of_a_recommendation_or_of_a_thread_with_a_note(desk, phone):
    desk.write(days_ago=40, surface=Surface.RECOMMENDATION)
    desk.write("Lee", "Globex", 40)
    answers.note(desk.app, 2, "He rang.", "someone", "a key")
    desk.sync()
    assert "Confirm" not in keys(phone.start_bot().last)


@pytest.mark.parametrize(("days", "is_said"), [(2, False), (4, True)])
def test_an_unread_mailbox_offers_no_confirm_and_after_days_says_so(
    desk, phone, clock, days, is_said
):
    quiet_month(desk)
    clock.advance(days=days)
    digest = phone.start_bot().last
    assert "Confirm" not in keys(digest)
    assert ("has not been read for 4 days" in digest.text) is is_said


def test_without_a_mailbox_a_card_says_only_what_an_agent_said(desk, phone):
    desk.draft(days_ago=40)
    assert "Sent" not in phone.start_bot().last.text
    recording.suggest(desk.app, 1, MailState.BOUNCED)
    assert "Your agent says it bounced" in phone.ask("/review").text


def test_what_i_sent_is_kept_beside_the_draft(desk, phone):
    desk.draft(days_ago=40)
    phone.press(phone.start_bot().last, "More", "What I sent")
    assert "Kept beside the draft" in phone.ask("Hi Dana, a shorter one.").text
    assert desk.entries()[0].mail.sent_text == "Hi Dana, a shorter one."


def test_undo_spares_a_later_answer_to_threads_that_were_joined_since(desk, phone):
    quiet_month(desk)
    card = phone.press(phone.start_bot().last, "Confirm")
    joining.join(desk.app, 2, 1, "someone")
    label(desk, 1, "positive")
    phone.tap(card, "Undo")
    assert answered(desk) == ["positive", "positive", None]


def test_a_reply_that_confirm_did_not_know_of_asks_again_however_late_it_is_read(
    desk, phone, clock
):
    dana, *_ = quiet_month(desk)
    desk.box.add("INBOX", reply(dana, "Yes.", desk.ago(0)))
    clock.advance(hours=3)
    phone.tap(phone.start_bot().last, "Confirm")
    clock.advance(days=10)
    desk.sync()
    assert len(with_reply(phone.start_bot())) == 1


def test_a_reply_in_a_batch_gets_a_card_that_shows_it(desk, phone):
    dana, _ = (desk.write(name, days_ago=40, batch="a turn") for name in ("Dana", "Lee"))
    desk.box.add("INBOX", reply(dana, "Yes.", desk.ago(35)))
    desk.sync()
    assert len(with_reply(phone.start_bot())) == 1
    phone.tap(phone.ask("/review"), "Review")
    assert "Replied: Dana\n" in phone.last.text


def test_a_draft_that_is_not_in_sent_is_voided_with_one_tap(desk, phone):
    desk.draft(days_ago=40)
    desk.sync()
    phone.tap(phone.start_bot().last, "Never sent")
    assert answered(desk) == ["never_sent"]


def test_a_batch_offers_never_sent_once_only_unsent_ones_are_left(desk, phone):
    desk.draft("Lee", "Globex", 40, batch="a turn")
    desk.write(days_ago=40, batch="a turn")
    desk.sync()
    card = phone.start_bot().last
    phone.tap(card, "Review")
    assert not any("Never sent" in key for key in keys(phone.last))
    phone.tap(card, "Confirm")
    phone.tap(phone.last, "Never sent")
    assert answered(desk) == ["never_sent", "neutral"]
