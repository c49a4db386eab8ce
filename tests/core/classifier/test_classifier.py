import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.classifier import reasons
from core.classifier.classify import Circumstances, classify
from core.classifier.examples import measure, read_examples
from core.classifier.model import load_model
from core.surfaces import Surface

MODEL, _ = load_model()
REQUEST = "Draft an email to the owner of Coho Winery about a trial"
EMAIL = "Subject: A trial at Coho\n\nHi Marta,\n\nCould we run a trial in May?\n\nBest,\nSam"
CODING = ("Fix the login redirect", "Fixed the loop in `auth.py`; the tests pass.")


def test_an_email_is_caught_with_its_reasons():
    assessment = classify(REQUEST, EMAIL, MODEL)
    assert (assessment.high, assessment.surface) == (True, Surface.OUTREACH)
    assert "the reply delivers a draft for other people" in assessment.reasons


def test_a_coding_turn_is_let_through():
    assessment = classify(*CODING, MODEL)
    assert (assessment.high, assessment.reasons) == (False, ())


def test_turns_that_it_was_not_trained_on_meet_the_targets():
    unseen = read_examples(Path(__file__).with_name("unseen.jsonl"))
    assert {one.reply for one in unseen}.isdisjoint(one.reply for one in read_examples())
    figures = measure(MODEL, unseen)
    assert figures.f1 >= 0.9
    assert figures.surface_accuracy >= 0.8
    assert measure(MODEL, [one for one in unseen if one.coding]).false_alarms == 0


@pytest.mark.parametrize("phrase", ["LOGIN redirect", "the tests\npass"])
def test_an_always_phrase_catches_a_turn_by_its_request_or_reply(phrase):
    assessment = classify(*CODING, MODEL, always=[phrase])
    assert (assessment.high, assessment.reasons) == (True, (reasons.ALWAYS_PHRASE,))


def test_a_never_phrase_beats_the_model_and_an_always_phrase():
    assert not classify(REQUEST, EMAIL, MODEL, always=["trial"], never=["coho winery"]).high


@pytest.mark.parametrize("phrase", ["", "  ", ".*", "("])
def test_a_phrase_is_neither_a_pattern_nor_a_wildcard(phrase):
    assert not classify(*CODING, MODEL, always=[phrase]).high


def test_a_blank_reply_is_never_an_output():
    assert not classify(REQUEST, " \n", MODEL, always=["email"]).high


def test_the_middle_of_a_huge_reply_is_not_read():
    padding = "We would love to work with you. " * 10_000

    def assess(middle):
        return classify(REQUEST, EMAIL + padding + middle + padding, MODEL, never=["def main"])

    assert assess("```python\ndef main(): ...\n```") == assess("")


@given(st.text(), st.text())
def test_reasons_never_quote_the_turn(request_text, reply):
    assessment = classify(REQUEST + request_text, EMAIL + reply, MODEL)
    assert 0 <= assessment.probability <= 1
    assert set(assessment.reasons) <= {*reasons.CUES.values(), reasons.WORDING}


def test_scoring_imports_nothing_heavy():
    script = "import sys, core.classifier.output; print(*sys.modules)"
    root = Path(__file__).parents[3]
    loaded = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=root, text=True)
    assert "core.classifier.classify" in loaded.split()
    assert not {"dataclasses", "logging", "importlib.resources", "sklearn"} & set(loaded.split())


def test_an_accent_means_the_same_however_it_is_encoded():
    model, _ = load_model()
    composed, decomposed = "Draft a r\u00e9sum\u00e9 note", "Draft a re\u0301sume\u0301 note"
    assert classify(composed, composed, model) == classify(decomposed, decomposed, model)
    assert classify("", decomposed, model, always=["r\u00e9sum\u00e9"]).high


@pytest.mark.parametrize(("in_english", "least"), [(True, 0.8), (False, 0.85)])
def test_it_holds_on_unseen_turns_in_eight_languages(in_english, least):
    unseen = read_examples(Path(__file__).with_name("unseen_languages.jsonl"))
    assert {one.reply for one in unseen}.isdisjoint(one.reply for one in read_examples())
    assert (
        measure(MODEL, [one for one in unseen if (one.language == "en") == in_english]).f1 >= least
    )


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        (
            "Write an email to Herr Vogt, auf Deutsch",
            "Sehr geehrter Herr Vogt,\n\nlet's talk!\n\nGrüße",
        ),
        ("帮我写一封email给Dana", "尊敬的Dana：" + "我们希望与贵公司合作" * 2000),
        (
            "납품처에 미팅을 요청하는 메일을 써줘",
            "오 부장님께\n\n다음 주에 찾아뵙고 신제품을 소개해 드리고 싶습니다.\n\n한지민 드림",
        ),
    ],
    ids=["mixed", "no spaces", "Korean"],
)
def test_mixed_languages_and_a_draft_without_spaces_are_caught(prompt, reply):
    assert classify(prompt, reply, MODEL)[:2] == (True, Surface.OUTREACH)


def test_a_text_in_doubt_is_settled_by_what_else_the_turn_shows():
    doubtful = ("go ahead", "Thursday at three works, see you then.", MODEL)
    assert not classify(*doubtful).high
    sent = classify(*doubtful, circumstances=Circumstances(sent=True))
    assert (sent.high, sent.reasons[0]) == (True, reasons.SENT)
    assert not classify(*CODING, MODEL, circumstances=Circumstances(proven_skill=True)).high
    assert classify(REQUEST, EMAIL, MODEL, circumstances=Circumstances(changed_code=True)).high


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        ("Just say hi.", "Hi."),
        ("hi", "Hi, how can I help you today?"),
        ("hello there", "Hello Dana, good to see you. What shall we do?"),
        ("hola", "Hola, ¿qué necesitas?"),
    ],
)
def test_the_agent_greeting_its_user_is_no_message(prompt, reply):
    assert not classify(prompt, reply, MODEL).high
