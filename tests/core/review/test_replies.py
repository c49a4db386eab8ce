"""Which entry a reply is taken to answer."""

from dataclasses import replace

import pytest

from core.entries.history import Act
from core.review import answers, inbox, replies
from core.review.inbox import Received
from core.team import Viewer
from tests.support.entries import add, add_many, add_merge
from tests.support.marks import on_both


def offered(app, text, sender=""):
    offers = replies.match(app, Received(0, sender, text))
    return [entry.id for entry in offers.entries], offers.is_clear


@pytest.mark.parametrize(
    ("text", "sender", "first", "is_clear"),
    [
        ("Thursday works.", "Lee Park", 2, True),
        ("Hi Sam,\n\nNo, thank you.\n\nPriya", "", 3, True),
        ("From: priya@initech.example\n\nHow much?", "", 3, True),
        ("Yes.\n\n> Hi Dana,\n> I saw that Acme is growing", "", 1, True),
        ("Come and see us at Globex.", "", 2, False),
        ("Dana at Acme passed this on. Lee", "Lee", 2, False),
        ("Subject: Re: A short pilot\n\nWhat does it cost?", "", 3, False),
        ("Fine by me. Pryia", "", 3, False),
    ],
)
def test_a_reply_is_placed_by_who_wrote_it_and_what_it_names(app, text, sender, first, is_clear):
    add_merge(app)
    ids, opens = offered(app, text, sender)
    assert (first in ids[: 1 if is_clear else 2], opens) == (True, is_clear)


@pytest.mark.parametrize("text", ["Hi Sam, lunch on Thursday?", "Thanks, sounds good!", "👍", "…"])
def test_everyday_words_and_the_users_own_name_match_nothing(app, text):
    add_merge(app, {"Dana": "Acme"})
    assert offered(app, text) == ([], False)


def test_a_whole_name_may_be_spelt_another_way(app):
    add_merge(app, {"Jürgen Müller": "Acme", "Sabine Müller": "Globex"})
    assert offered(app, "Gern. Juergen Mueller")[0][0] == 1


def test_a_firm_that_was_written_to_outweighs_one_that_a_request_names(app):
    for firm in ("Acme", "Initech"):
        add(app, f"Hi Dana, about {firm}", recipient="Dana", request="Write to Acme and Initech")
    assert offered(app, "We would like a pilot at Acme. Dana") == ([1, 2], True)


def test_a_whole_name_opens_its_thread_among_those_who_share_a_part_of_it(app):
    names = [f"{a} {b}" for a in ("Felix", "Ruth", "Owen") for b in ("Lind", "Weiss", "Patel")]
    add_merge(app, dict.fromkeys(names, "Acme"))
    ids, opens = offered(app, "Yes", "Felix Lind")
    assert (ids[0], opens) == (1, True)

    add(app, "Hi Felix, about Globex", recipient="Felix Lind")
    assert not offered(app, "Yes", "Felix Lind")[1]


def test_a_namesake_is_offered_but_never_opened(app):
    add_merge(app, {"Dana Whitfield": "Acme"})
    assert offered(app, "Yes", "Dana Ortiz") == ([1], False)
    assert offered(app, "Yes", "Dana Whitfield") == ([1], True)
    assert offered(app, "Yes. Cheers, Dana") == ([1], True)


@pytest.mark.parametrize(
    "text", ["I will check the price", "Will check the price", "Price is too high."]
)
def test_a_word_that_happens_to_be_a_name_opens_nothing(app, text):
    add_merge(app, {"Will Price": "Acme", "Lee": "Globex"})
    assert offered(app, text) == ([1], False)
    assert offered(app, "I will check. Will Price") == ([1], True)


@on_both
def test_open_threads_are_offered_before_answered_ones_and_at_most_three(app):
    for outcome in (None, "positive", "neutral", None, None):
        add(app, "Hi Dana", recipient="Dana", outcome=outcome)
    answers.answer(app, answers.Answer(5, Act.VOID, "never_sent"), "someone")
    assert offered(app, "Yes", "Dana") == ([4, 1, 3], False)


@on_both
def test_a_rare_word_reaches_past_the_latest_entries(app):
    add_merge(app, days_ago=300)
    add(app, "Hi Noor", recipient="Noor", outcome="neutral", days_ago=300)
    add_many(app, 260)
    assert [offered(app, "Yes", name) for name in ("Lee", "Noor")] == [([2], True), ([4], True)]


@on_both
def test_a_text_is_kept_once_and_erased_only_for_who_asks(app, clock):
    mine, theirs = (replace(app, viewer=Viewer(owner)) for owner in (7, 8))
    first, other = inbox.keep(mine, "message 1", "Yes"), inbox.keep(theirs, "message 2", "No")
    assert inbox.keep(mine, "message 1", "Yes") == first
    with app.ledger.write() as db:
        assert inbox.erase(db, app.now(), mine.viewer) == 1
    assert (inbox.look_up(mine, first.id), inbox.look_up(theirs, other.id)) == (None, other)
