"""The messages of one turn, on one card."""

from bot.review.rounds import PAGE
from core.entries import queries
from core.entries.history import Act
from core.review import answers
from tests.support.entries import add, add_many, add_merge, outcomes, reword
from tests.support.marks import on_both
from tests.support.phone import keys


@on_both
def test_one_is_answered_alone_the_rest_at_once_and_undo_takes_one_step(app, phone):
    add_merge(app)
    card = phone.start_bot().last
    assert card.text.startswith("How did it go? 1 of 1 · 3 messages")
    assert "answer for all 3" in card.text

    assert "Globex is growing" in phone.press(card, "Lee").text
    card = phone.press(card, "positive")
    assert keys(card)[2:5] == ["Dana", "👍 Lee", "Priya"]
    assert "answer for the 2 still open" in card.text
    assert phone.tap(card, "neutral") == "2 messages: 😐 Neutral"
    assert outcomes(app) == ["neutral", "positive", "neutral"]

    phone.press(card, "Undo 2 × 😐")
    assert outcomes(app) == [None, "positive", None]
    phone.press(card, "Undo #2")
    assert outcomes(app) == [None] * 3


def test_a_message_can_be_read_and_left_unanswered(app, phone):
    add_merge(app)
    card = phone.start_bot().last
    assert phone.press(card, "Priya", "All 3").text == card.text


@on_both
def test_a_round_counts_cards_and_takes_only_what_is_due(app, phone):
    add_merge(app, days_ago=50)
    add(app, "Not due", batch="merge", days_ago=1)
    add_many(app, 12, days_ago=30)
    card = phone.start_bot().last
    assert "1 of 10 · 15 due · 3 messages" in card.text
    assert "2 of 10" in phone.press(card, "unknown").text
    assert outcomes(app).count("unknown") == 3


@on_both
def test_an_answered_message_leads_to_the_rest_of_its_batch(app, phone):
    add_merge(app, {f"Lead {n}": "Acme" for n in range(10)})
    add(app, days_ago=1)
    phone.press(phone.start_bot().last, "neutral", "#1")
    phone.press(phone.last, "more", "its batch")
    assert keys(phone.press(phone.last, "next")) == ["#9", "#10", "‹ Previous"]


def test_messages_that_differ_are_each_summarised(app, phone):
    add(app, "Your invoice is overdue", recipient="Dana", batch="turn")
    add(app, "We have shipped Orbit 2", batch="turn")
    listing = "• Dana · Your invoice is overdue\n• #2 · We have shipped Orbit 2"
    assert listing in phone.start_bot().last.text


def test_later_skip_and_never_sent_go_to_all(app, phone):
    add_merge(app)
    card = phone.press(phone.start_bot().last, "later", "2 weeks")
    assert list(queries.every(app, due_only=True)) == []
    assert "Round done" in phone.press(card, "undo", "more", "skip").text
    phone.press(card, "undo", "more", "never sent")
    assert [entry.void for entry in queries.every(app)] == ["never_sent"] * 3


@on_both
def test_an_answer_passes_over_what_has_changed_since_the_card(app, phone, clock):
    *_, priya = add_merge(app)
    card = phone.start_bot().last
    answers.answer(app, answers.Answer(1, Act.LABEL, "positive"), "someone")
    reword(app, priya, "Hi Priya, other words")
    clock.advance(days=40)

    assert phone.tap(card, "neutral") == "1 message: 😐 Neutral"
    assert "out of date" in phone.tap(card, "negative")
    assert outcomes(app) == ["positive", "neutral", None]


def test_a_mail_merge_is_paged_and_returns_to_the_page(app, phone):
    add_merge(app, {f"{n} <&>" + "🚀" * 200: "Acme" for n in range(150)})
    card = phone.press(phone.start_bot().last, "Next", f"{PAGE + 1}", "positive")
    assert {f"‹ Previous 1–{PAGE}", f"👍 {PAGE + 1}"} < set(keys(card))
    assert "Round done" in phone.press(card, "neutral").text
    assert outcomes(app).count("neutral") == 149
