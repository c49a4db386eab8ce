"""A reply that is forwarded or pasted to the bot."""

import pytest

from core.entries import queries
from core.review import inbox
from tests.support.entries import add, add_merge, outcomes
from tests.support.marks import on_both
from tests.support.phone import keys, notes


@on_both
def test_a_clear_match_keeps_the_reply_at_once_and_masked(app, phone):
    add_merge(app, days_ago=3)
    card = phone.start_bot().ask("Yes! password = 'hunter2hunter2'", forwarded_from="Lee Park")
    assert "To: Lee" in card.text
    assert "hunter2" not in card.text
    [note] = notes(app)[1]
    assert note.startswith("Lee Park: Yes! password")
    assert "hunter2" not in note
    assert outcomes(app) == [None] * 3

    phone.start_bot().press(card, "more", "back", "negative", "undo", "positive")

    assert (notes(app), outcomes(app)) == ([(), (note,), ()], [None, "positive", None])


def test_a_late_reply_finds_its_answered_thread_and_not_an_open_namesake(app, phone):
    add(app, "Hi Dana, I saw that Acme is growing.", recipient="Dana", outcome="neutral")
    add(app, "Hi Dana, I saw that Initech is growing.", recipient="Dana", days_ago=1)

    card = phone.start_bot().ask("Sorry for the delay. We would like a pilot at Acme. Dana")

    assert "Neutral" in card.text
    phone.press(card, "positive")
    assert outcomes(app) == ["positive", None]
    assert keys(phone.ask("Any news? Dana"))[:2] == ["#2 Dana", "#1 Dana"]


def test_every_reply_is_kept_whatever_is_tapped(app, phone):
    add(app, recipient="Lee Park", days_ago=1)
    phone.start_bot()
    for text, taps in (("One", ["positive"]), ("Two", ["positive"]), ("Three", [])):
        phone.press(phone.ask(text, forwarded_from="Lee Park"), *taps)
    assert notes(app) == [("Lee Park: One", "Lee Park: Two", "Lee Park: Three")]


def test_a_doubtful_match_is_a_choice_that_can_be_changed(app, phone):
    add(app, "Hi Dana, about Acme", recipient="Dana <dana@acme.example>", days_ago=1)
    add(app, "Dana, your quote is ready", days_ago=1)
    add(app, "Hi Dana, about Globex", recipient="Dana Ortiz", days_ago=1)
    offer = phone.start_bot().ask("Sounds <good>. Dana")
    assert keys(offer)[:3] == ["#3 Dana Ortiz", "#1 Dana", "#2 Dana, your quote is ready"]
    assert "not kept yet" in phone.press(offer, "#3", "not this one").text
    assert notes(app) == [(), (), ()]
    phone.press(offer, "#1")
    assert notes(app) == [("Sounds <good>. Dana",), (), ()]


@pytest.mark.parametrize(
    "steps", [["tap find", "priya"], ["/find priya"], ["/find", "nobody", "pilot", "tap #3"]]
)
def test_a_reply_that_matches_nothing_is_placed_by_any_search_that_follows(app, phone, steps):
    add_merge(app, days_ago=3)
    assert "No entry matches" in phone.start_bot().ask("Count us in").text
    for step in steps:
        if step.startswith("tap "):
            phone.press(phone.last, step.removeprefix("tap "))
        else:
            phone.ask(step)
    assert notes(app) == [(), (), ("Count us in",)]


def test_a_search_after_the_talk_has_moved_on_places_nothing(app, phone):
    add_merge(app, days_ago=3)
    for text in ("Count us in", "/pending", "/find priya"):
        phone.start_bot().ask(text)
    assert notes(app) == [(), (), ()]


def test_a_reply_to_a_batchs_card_is_placed_among_its_members(app, phone):
    add_merge(app)
    add(app, "Hi Lee", recipient="Lee", days_ago=1)
    batch = phone.start_bot().last
    phone.ask("Yes, please. Lee", reply_to=batch)
    phone.press(phone.ask("She rang today", reply_to=batch), "Priya")
    assert notes(app) == [(), ("Yes, please. Lee",), ("She rang today",), ()]


def test_a_pasted_text_can_be_tracked_instead_and_only_once(app, phone):
    offer = phone.start_bot().ask("Asked the landlord for a lower rent")
    for _ in range(2):
        phone.tap(offer, "track it")
    assert [entry.output for entry in queries.every(app)] == ["Asked the landlord for a lower rent"]


def test_a_button_says_when_its_text_has_been_erased(app, phone):
    offer = phone.start_bot().ask("Asked the landlord for a lower rent")
    with app.ledger.write() as db:
        inbox.erase(db, app.now())
    phone.ask("Another text")
    assert "no longer kept" in phone.tap(offer, "track it")
