"""A thread's card, its worth and /quiet, on the phone."""

from core.entries import queries
from tests.support.entries import add, add_merge, follow_up, outcomes, threads, write_to
from tests.support.phone import keys

QUOTE = "We propose a review for €40,000, or €12,000 for its first part."


def worths(app):
    return [entry.worth and str(entry.worth) for entry in queries.every(app)]


def test_a_thread_is_one_card_with_its_latest_message(app, phone):
    write_to(app, "Ravi", "Shall we run a pilot?", days_ago=50)
    follow_up(app, "Ravi", "Here is our checklist.", days_ago=43)
    follow_up(app, "Ravi", "I will stop here.", days_ago=36)
    card = phone.start_bot().last
    assert "1 of 1 · #1\noutreach · 36 days ago\nTo: Ravi · 3 messages" in card.text
    assert "First, 13 Jan: Shall we run a pilot?" in card.text
    assert ("stop here" in card.text, "checklist" in card.text) == (True, False)
    assert "😐 No reply" in card.text.replace("\xa0", " ")
    assert "checklist" in phone.press(card, "more", "full text").text

    phone.press(card, "positive")
    assert outcomes(app) == ["positive"] * 3
    phone.press(card, "undo")
    assert outcomes(app) == [None] * 3


def test_a_batch_lists_its_threads(app, phone):
    add_merge(app, days_ago=40)
    follow_up(app, "Lee", days_ago=30)
    card = phone.start_bot().last
    assert "3 threads" in card.text
    assert "Dana, Lee (2), Priya" in card.text
    phone.press(card, "Lee", "negative", "neutral")
    assert outcomes(app) == ["neutral", "negative", "neutral", "negative"]


def test_a_follow_up_since_the_card_says_so(app, phone):
    write_to(app, "Ravi", days_ago=40)
    card = phone.start_bot().last
    follow_up(app, "Ravi", days_ago=0)
    assert "has changed since that card. It is due again on 11 Mar" in phone.tap(card, "neutral")
    assert outcomes(app) == [None, None]


def test_a_thread_is_corrected_on_its_card(app, phone):
    write_to(app, "Ravi", days_ago=50)
    follow_up(app, "Ravi", days_ago=43)
    card = phone.press(phone.start_bot().last, "more", "thread", "take #2 out")
    assert threads(app) == [1, 2]
    phone.press(card, "join #2")
    assert threads(app) == [1, 1]

    add(app, "An old quote", days_ago=200)
    phone.press(card, "by number")
    assert "no entry" in phone.ask("99").text
    assert "3 messages" in phone.ask("#3").text
    assert threads(app) == [3, 3, 3]


def test_a_follow_up_that_was_not_sent_leaves_the_card_on_the_first_message(app, phone):
    write_to(app, "Ravi", "Shall we run a pilot?", days_ago=50)
    follow_up(app, "Ravi", days_ago=43)
    phone.press(phone.start_bot().last, "more", "only this follow-up", "neutral")
    assert [entry.answer for entry in queries.every(app)] == ["neutral", "never_sent"]


def test_a_won_proposal_offers_its_amounts_and_the_round_does_not_wait(app, phone):
    for _ in range(3):
        add(app, QUOTE, recipient="Meridian")
    card = phone.press(phone.start_bot().last, "positive")
    assert "2 of 3" in card.text
    assert keys(card)[:4] == ["€40,000", "€12,000", "Another", "None"]
    card = phone.press(card, "€12,000")
    assert "2 of 3" in card.text
    assert not card.button("€")

    phone.press(card, "positive", "positive", "€40,000")
    assert (outcomes(app), worths(app)) == (["positive"] * 3, ["€12,000", None, "€40,000"])
    assert "3 of 3 people replied, and you won €52,000." in phone.tell("/stats")[0].text


def test_an_amount_that_cannot_be_read_is_asked_for_again(app, phone):
    add(app, QUOTE)
    card = phone.press(phone.start_bot().last, "positive", "another")
    assert "could not read" in phone.ask("a lot").text
    assert "#1 is worth €38,500" in phone.ask("38.5k").text
    assert (outcomes(app), worths(app)) == (["positive"], ["€38,500"])
    phone.press(card, "undo")
    assert (outcomes(app), worths(app)) == ([None], [None])


def test_none_ends_the_offer_and_more_brings_it_back(app, phone):
    add(app, QUOTE, days_ago=1)
    card = phone.press(phone.start_bot().ask("/find review"), "positive", "none")
    assert not card.button("€")
    assert "worth €40,000" in phone.press(card, "more", "worth", "€40,000").text


def test_the_quiet_are_chased_or_let_go(app, phone):
    for days_ago, name in enumerate(["Noor", "Gareth", "Lee", "Mei", "Ravi", "Omar"], 8):
        write_to(app, name, days_ago=days_ago)
    listing = phone.start_bot().ask("/quiet")
    assert listing.button("Noor").copies.startswith('Write a short follow-up to "Noor".')
    assert "Omar" in phone.press(listing, "next").text

    assert "Omar is marked 😐" in phone.press(listing, "let go").text
    assert outcomes(app) == ["neutral"] + [None] * 5
    phone.press(listing, "undo")
    assert outcomes(app) == [None] * 6


def test_with_nobody_to_chase_it_says_whom_it_would_list(app, phone):
    assert "Nobody to chase" in phone.start_bot().ask("/quiet").text
