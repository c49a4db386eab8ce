"""A reply that is forwarded or pasted to the bot."""

import pytest

from core.entries import queries
from core.review import answers
from tests.support.entries import add, add_merge, outcomes
from tests.support.files import write_skill
from tests.support.marks import on_both
from tests.support.phone import keys


def notes(app):
    return [entry.notes for entry in queries.every(app)]


@on_both
def test_a_clear_match_opens_and_its_answer_keeps_the_reply_masked(app, phone):
    add_merge(app, days_ago=3)
    card = phone.start_bot().ask("Yes! password = 'hunter2hunter2'", forwarded_from="Lee Park")
    assert "To: Lee" in card.text
    assert "hunter2" not in card.text
    assert notes(app) == [(), (), ()]

    phone.start_bot().press(card, "more", "back", "negative", "positive")

    [note] = notes(app)[1]
    assert note.startswith("Lee Park: Yes! password")
    assert "hunter2" not in note
    assert outcomes(app) == [None, "positive", None]


@on_both
def test_undo_takes_back_the_answer_and_the_reply(app, phone):
    add_merge(app, days_ago=3)
    card = phone.press(phone.start_bot().ask("Yes. Lee"), "positive", "undo")
    assert (notes(app)[1], outcomes(app)[1]) == ((), None)
    phone.press(card, "neutral")
    assert notes(app)[1] == ("Yes. Lee",)


@pytest.mark.parametrize(
    "detour",
    [
        ["adjust", "60 days", "open the card"],
        ["adjust", "skill", "no skill", "open the card"],
        ["notes", "remove", "add a note"],
    ],
)
def test_a_reply_is_still_kept_after_a_correction_on_its_card(app, phone, project, detour):
    write_skill(project, "pricing", "Name one price.")
    entry = add(app, recipient="Lee Park", project=project, skills=["pricing"])
    answers.note(app, entry.id, "Chased once", "someone", "message 1")
    card = phone.start_bot().ask("Yes!", forwarded_from="Lee Park")

    phone.press(card, "more", *detour, "positive")

    assert "Lee Park: Yes!" in notes(app)[0]


def test_a_reply_is_not_kept_by_an_answer_given_elsewhere(app, phone):
    add_merge(app, days_ago=3)
    phone.start_bot().ask("Yes. Lee")
    phone.press(phone.ask("/find #2"), "positive")
    assert notes(app) == [(), (), ()]


def test_a_doubtful_match_is_a_choice(app, phone):
    add(app, "Hi Dana, about Acme", recipient="Dana <dana@acme.example>", days_ago=1)
    add(app, "Dana, your quote is ready", days_ago=1)
    add(app, "Hi Dana, about Globex", recipient="Dana Ortiz", days_ago=1)
    offer = phone.start_bot().ask("Sounds <good>. Dana")
    assert keys(offer)[:3] == ["#3 Dana Ortiz", "#1 Dana", "#2 Dana, your quote is ready"]
    phone.press(offer, "#3", "not this one", "#1", "positive")
    assert notes(app) == [("Sounds <good>. Dana",), (), ()]


def test_a_reply_that_matches_nothing_can_be_placed_by_a_search(app, phone):
    add_merge(app, days_ago=3)
    offer = phone.start_bot().ask("Count us in")
    assert "No open entry matches" in offer.text
    phone.press(offer, "find")
    phone.press(phone.ask("#3"), "positive")
    assert notes(app) == [(), (), ("Count us in",)]


def test_a_pasted_text_can_be_tracked_instead_and_only_once(app, phone):
    offer = phone.start_bot().ask("Asked the landlord for a lower rent")
    for _ in range(2):
        phone.tap(offer, "track it")
    assert [entry.output for entry in queries.every(app)] == ["Asked the landlord for a lower rent"]
