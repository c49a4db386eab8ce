"""A round on the phone."""

from datetime import timedelta

import pytest

from cli.demo.fake_telegram import ChatButton, Fault
from core.entries import queries
from core.reports.ranking import rank
from core.scoring.score import Ordering
from tests.support.entries import add, add_many, outcomes
from tests.support.files import write_skill
from tests.support.marks import on_both
from tests.support.phone import keys


def counts(app):
    return [(score.labels.helped, score.labels.hurt) for score in rank(app, Ordering()).scores]


@on_both
def test_a_card_holds_what_is_needed_to_judge_it(app, phone, project):
    write_skill(project, "pricing")
    critic = {"verdict": "SHIP_WITH_FIXES", "reason": "They sign by Friday."}
    text = "**Total: $900** for <b>design</b>"
    add(app, text, request="Quote it", critic_verdict=critic, project=project, skills=["pricing"])

    card = phone.start_bot().last

    assert card.text.replace("\xa0", " ") == (
        "How did it go? 1 of 1 · #1\nacme · proposal · pricing · 20 days ago\n\n"
        "Asked: Quote it\nTotal: $900 for <b>design</b>\n\n"
        "Predicted: They sign by Friday.\n⚠️ The critic said SHIP_WITH_FIXES.\n\n"
        "👍 Won · 👎 Lost · 😐 No answer · 🤷 Can’t tell"
    )
    assert "<b>Total: $900</b>" in card.html


@on_both
def test_one_message_advances_and_ends_in_the_summary(app, phone, project):
    write_skill(project, "pricing")
    for days_ago, client in ((20, "Fabrikam"), (30, "Contoso")):
        add(app, f"Quote for {client}", days_ago=days_ago, project=project, skills=["pricing"])
    first = phone.start_bot().last
    assert "Contoso" in first.text

    second = phone.press(first, "positive")
    assert "Fabrikam" in second.text
    assert keys(second)[-7:-1] == keys(first), "the answers stay under the thumb"

    summary = phone.press(second, "positive")
    assert "v1 wins 2 of 2" in summary.text
    assert len(phone.telegram.sent) == 1


@on_both
def test_a_label_goes_to_the_text_that_wrote_the_draft(app, phone, project):
    write_skill(project, "pricing", "Old words.")
    add(app, project=project, skills=["pricing"])
    write_skill(project, "pricing", "New words.")
    summary = phone.press(phone.start_bot().last, "positive")
    assert "Round done" in summary.text
    assert counts(app) == [(0, 0)]


@on_both
def test_a_tap_on_an_outdated_card_changes_nothing(app, phone):
    add_many(app, 2)
    card = phone.start_bot().last
    phone.tap(card, "positive")
    assert phone.tap(card, "negative") == "Already answered. Nothing changed."
    assert outcomes(app) == ["positive", None]


@on_both
def test_a_second_tap_that_lands_on_the_next_card_is_ignored(app, phone):
    add_many(app, 2)
    card = phone.press(phone.start_bot(tap_guard_seconds=600).last, "positive")
    assert phone.tap(card, "positive") == "Double tap ignored."
    assert outcomes(app) == ["positive", None]


@on_both
def test_undo_walks_back_from_the_summary(app, phone, project):
    write_skill(project, "pricing")
    for client in ("Contoso", "Fabrikam"):
        add(app, client, project=project, skills=["pricing"])
    card = phone.press(phone.start_bot().last, "positive", "negative", "undo")
    assert "Fabrikam" in card.text
    assert counts(app) == [(1, 0)]
    card = phone.press(card, "more", "undo")
    assert "Contoso" in card.text
    assert outcomes(app) == [None, None]


@on_both
def test_an_entry_is_relabelled_a_year_later_after_a_restart(app, phone, project, clock):
    write_skill(project, "pricing")
    add(app, project=project, skills=["pricing"])
    summary = phone.press(phone.start_bot().last, "positive")
    clock.advance(days=365)
    phone.start_bot().press(summary, "#1 👍")

    card = phone.press(phone.last, "negative")

    assert "Marked 👎 Negative" in card.text
    assert counts(app) == [(0, 1)]
    phone.press(card, "undo")
    assert counts(app) == [(1, 0)]


@on_both
def test_a_week_later_is_in_time_for_the_next_digest(app, phone, clock):
    clock.advance(days=4, hours=-2)  # Sunday, an hour after the digest's time.
    add(app)
    phone.press(phone.start_bot().last, "later", "1 week")
    assert "Nothing is due" in phone.ask("/review").text
    clock.advance(days=7, hours=-1)
    phone.bot.tick()
    assert "Contoso" in phone.last.text


@pytest.mark.parametrize(
    ("button", "void", "is_due"),
    [
        ("skip", None, True),
        ("never sent", "never_sent", False),
        ("not high", "not_high_stakes", False),
    ],
)
@on_both
def test_skips_and_voids_write_no_outcome(app, phone, project, button, void, is_due):
    write_skill(project, "pricing")
    add(app, project=project, skills=["pricing"])
    assert "Round done" in phone.press(phone.start_bot().last, "more", button).text
    [entry] = queries.every(app)
    assert (entry.outcome, entry.void, counts(app)) == (None, void, [])
    assert bool(list(queries.every(app, due_only=True))) == is_due


@on_both
def test_a_note_is_a_reply_and_leaves_the_card_working(app, phone):
    add(app)
    card = phone.press(phone.start_bot().last, "more", "note")
    prompt = phone.last
    assert prompt.force_reply

    phone.start_bot().tell("They asked for <less>", reply_to=prompt)

    phone.tell("Then they signed", reply_to=card)

    assert queries.look_up(app, 1).notes == ("They asked for <less>", "Then they signed")
    phone.press(card, "neutral")
    assert outcomes(app) == ["neutral"]


@on_both
def test_full_text_unfolds_the_card(app, phone):
    add(app, "Many words. " * 250 + "The end.")
    card = phone.start_bot().last
    assert "expandable" in card.html
    assert "The end." not in card.text
    assert "The end." in phone.press(card, "more", "full text").text


@on_both
def test_full_text_that_no_message_can_hold_comes_as_a_file(app, phone):
    add(app, "🚀" * 6000 + "The end.")
    assert phone.press(phone.start_bot().last, "more", "full text").button("positive")
    assert phone.file().file.decode("utf-8-sig") == "Wrote:\n" + "🚀" * 6000 + "The end.\n"


@on_both
def test_a_backlog_is_one_notification_in_rounds_of_ten(app, phone):
    add_many(app, 23)
    card = phone.start_bot().last
    assert "1 of 10 · 23 due" in card.text
    phone.press(card, *["neutral"] * 3)

    card = phone.ask("/review")
    assert "4 of 10" in card.text
    summary = phone.press(card, *["neutral"] * 6, "more", "skip")
    assert "14 still due" in summary.text
    phone.press(summary, "next 10")

    assert "Quote number 11." in phone.last.text
    assert [message.silent for message in phone.telegram.sent] == [False, True, True]


def test_what_came_due_this_week_does_not_wait_behind_a_backlog(app, phone):
    add_many(app, 11, days_ago=60)
    add(app, "This week’s", days_ago=15)
    card = phone.start_bot().last
    assert "This week’s" in card.text
    assert "Quote number 1." in phone.press(card, "neutral").text


@on_both
def test_marking_the_old_ones_unknown_can_be_undone(app, phone):
    add_many(app, 3, days_ago=100)
    add(app)
    offer = phone.start_bot().ask("/pending")
    assert "🧹 Mark 3 old ones unknown" in keys(offer)

    phone.tap(offer, "old ones")
    phone.tap(offer, "old ones")
    assert outcomes(app) == ["unknown"] * 3 + [None]

    assert "Reopened 3 entries" in phone.press(offer, "undo").text
    assert outcomes(app) == [None] * 4


@on_both
def test_nothing_is_labelled_however_long_it_waits(app, phone, clock):
    add(app)
    phone.start_bot()
    clock.now += timedelta(days=900)
    phone.bot.tick()
    assert "920 days ago" in phone.last.text
    assert outcomes(app) == [None]


@pytest.mark.parametrize(
    "data", ["x", "judge:1:0::great", "judge:99:0::positive", "show:1:99:card", "explain:7:"]
)
@on_both
def test_forged_button_data_gets_a_short_answer(app, phone, data):
    add(app)
    toast = phone.tap(phone.start_bot().last, ChatButton("", data))
    assert toast.endswith((".", "one."))
    assert "went wrong" not in toast
    assert outcomes(app) == [None]


@on_both
def test_a_card_that_was_deleted_goes_on_in_a_new_message(app, phone):
    add_many(app, 2)
    card = phone.start_bot().last
    phone.telegram.fail("editMessageText", Fault(400, "Bad Request: message to edit not found"))
    phone.tap(card, "positive")
    assert phone.last.id != card.id
    assert "Quote number 2." in phone.last.text


@on_both
def test_an_outdated_tap_on_an_open_entry_does_not_claim_an_answer(app, phone):
    add(app)
    card = phone.start_bot().last
    phone.press(phone.ask("/review"), "negative", "undo")
    assert "out of date" in phone.tap(card, "positive")
    phone.press(card, "positive")
    assert outcomes(app) == ["positive"]


@on_both
def test_later_never_brings_an_entry_forward_or_takes_a_label_away(app, phone):
    add(app, days_ago=0)
    card = phone.press(phone.start_bot().ask("/find contoso"), "later", "1 week")
    assert "Due for review on 25 Mar" in card.text
    assert not phone.press(card, "positive").button("later")


@on_both
def test_an_old_button_marks_only_what_it_counted(app, phone, clock):
    add(app, days_ago=100)
    add(app)
    offer = phone.start_bot().ask("/pending")
    clock.advance(days=60)
    phone.press(offer, "1 old one")
    assert outcomes(app) == ["unknown", None]
