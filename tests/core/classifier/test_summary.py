import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.classifier.summary import SUMMARY_LIMIT, summarise

POST = "Acme 2 is out. It works offline."


@pytest.mark.parametrize(
    "output",
    [
        POST,
        f"Sure, here is a draft:\n\n{POST}",
        f"Sure! Here's the tweet: {POST}",
        f"Certainly.\nBelow is a shorter version.\n\n{POST}",
        f"Plainer this time:\n\n> {POST}",
        f"I used `CHANGELOG.md`.\n\n```text\n{POST}\n```",
        f"I've drafted the post.\n\n---\n{POST}\n---\nWant me to add hashtags?",
    ],
)
def test_the_agents_talk_is_left_out(output):
    assert summarise(output) == POST


def test_an_email_keeps_its_subject_and_recipient():
    email = (
        "I kept this light.\n\n**Subject:** A trial\n\nDear Dr. Example,\n\nI hope this finds you"
        " well. Could we start in May?\n\nKind regards,\nSam"
    )
    assert summarise(email) == "Subject: A trial — Dear Dr. Example, Could we start in May?"


def test_a_quote_keeps_its_total():
    quote = "# Quote for Coho\n- Setup: $500\n- Seats: $900\n- Support: $100\n**Total: $1,500**"
    assert summarise(quote) == "Quote for Coho — Setup: $500 — Total: $1,500"


def test_it_stops_at_three_sentences():
    assert summarise("One is here. Two is here. Three is here. Four.").endswith("Three is here.")


def test_a_wrapped_sentence_is_made_whole():
    first, second = "We are opening a second shop on the harbour front at the", "end of May."
    assert summarise(f"{first}\n{second}") == f"{first} {second}"


@pytest.mark.parametrize("text", ["Subject: Vec<T> & </b>", "Use snake_case, 2 * 3 and #tags."])
def test_text_that_looks_like_markup_stays(text):
    assert summarise(text) == text


@pytest.mark.parametrize("text", ["Sure, here is a draft:", "---", "Hi Sam,"])
def test_with_nothing_better_the_text_itself_is_used(text):
    assert summarise(text) == text


def test_one_endless_word_is_cut():
    assert summarise("🚀" * 1_000_000) == "🚀" * (SUMMARY_LIMIT - 1) + "…"


@given(st.text().filter(str.strip))
def test_any_text_gives_one_short_line(text):
    summary = summarise(text)
    assert 0 < len(summary) <= SUMMARY_LIMIT
    assert "\n" not in summary
