"""Forgetting a thread from its card."""

from core import backups
from core.entries import queries
from core.threads import joining
from tests.support.entries import add, outcomes


def test_it_asks_first_then_erases_and_the_round_goes_on(app, phone):
    add(app, "Quote for <Zoltan>", recipient="Zoltan")
    add(app, "Quote for Lee")
    saved = backups.save(app).file
    card = phone.start_bot().ask("/review")

    assert "Forget 1 message to Zoltan?" in phone.press(card, "more", "forget").text
    assert "Quote for <Zoltan>" in phone.press(card, "keep").text
    receipt = phone.press(card, "more", "forget", "erase")

    assert saved.name in receipt.text
    assert "Zoltan" not in f"{receipt.text} {queries.look_up(app, 1)}"
    phone.press(card, "continue", "positive")
    assert outcomes(app) == [None, "positive"]


def test_a_message_that_joined_after_the_question_is_asked_about_too(app, phone):
    add(app, "A quote")
    card = phone.start_bot().ask("/find 1")
    phone.press(card, "more", "forget")
    joining.join(app, add(app, "A nudge", days_ago=1).id, 1, "someone")

    assert "Forget 2 messages?" in phone.press(card, "erase").text
    assert [entry.output for entry in queries.every(app)] == ["A quote", "A nudge"]
