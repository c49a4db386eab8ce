"""`classify` and `train`."""

import json

import pytest

from core.entries.history import Act
from core.entries.model import Outcome, Void
from core.review import answers
from core.upgrade import repairs
from hook import delivery, spool
from tests.support.agent import CODING_REPLY, CODING_REQUEST, EMAIL, EMAIL_REQUEST, Agent

DRAFT = json.dumps({"prompt": EMAIL_REQUEST, "reply": EMAIL})
CODING = json.dumps({"prompt": CODING_REQUEST, "reply": CODING_REPLY})


@pytest.fixture
def classify(outcome, project):
    def classify(content, *options):
        (project / "turns.jsonl").write_bytes(content.encode("utf-8", "surrogateescape"))
        return outcome("classify", "turns.jsonl", *options)

    return classify


@pytest.fixture
def review_turn(app, project, clock):
    agent = Agent(app.home, project)

    def review_turn(texts, act, said):
        clock.advance(hours=1)
        agent.finish(clock.now, *texts)
        delivery.sync(app)
        reviewed.append(texts)
        answers.answer(app, answers.Answer(len(reviewed), act, said), "owner")

    reviewed = []
    return review_turn


def offer(number):
    return EMAIL_REQUEST, f"{EMAIL}\nBooking {number}"


def parking_note(number):
    note = (
        f"Subject: Car park, week {number}\n\nHi all,\n\nThe lower bays are being swept, so please"
        " move your bicycles to the shed.\n\nThanks,\nFacilities"
    )
    return f"Write the car park email for week {number}", note


@pytest.mark.parametrize(
    "content", [f"{DRAFT}\n{CODING}\n", f"\ufeff{DRAFT}\r\n\r\n{CODING}", f"[{DRAFT}, {CODING}]"]
)
def test_each_turn_gets_an_assessment_in_order(classify, content):
    draft, coding = classify(content, "--json").json

    assert (draft["high"], draft["surface"], coding["high"]) == (True, "outreach", False)
    assert draft["reasons"]
    assert draft["probability"] > coding["probability"]


def test_the_projects_phrases_are_used(classify, outcome):
    outcome("project", "--always", "leap years")

    shown = classify(f"{DRAFT}\n{CODING}").out

    assert "always phrases" in shown
    assert shown.endswith("2 of 2 turns would be caught.\n")


@pytest.mark.parametrize("row", ['{"prompt": "a"}', '{"prompt": 1, "reply": "b"}', '{"pro', "text"])
def test_a_bad_row_is_named_by_its_line(classify, row):
    refused = classify(f"{DRAFT}\n{row}\n{CODING}", "--json")

    assert (refused.code, refused.out) == (1, "")
    assert refused.err.startswith("outcome: turns.jsonl, line 2: ")


def test_a_file_that_is_not_utf8_is_refused(classify):
    assert "Save it as UTF-8" in classify('{"prompt": "caf\udce9", "reply": ""}').err


def test_training_says_how_much_more_it_needs(outcome, review_turn):
    review_turn(offer(1), Act.LABEL, Outcome.NEGATIVE)
    review_turn(offer(2), Act.LABEL, Outcome.UNKNOWN)
    review_turn(parking_note(1), Act.VOID, Void.NOT_HIGH_STAKES)
    outcome("add", "Our quote for the autumn fair")

    result = outcome("train", "--json").json

    assert (result["more_high_needed"], result["more_not_high_needed"]) == (8, 5)
    assert "8 more entries labelled or tracked and 5 more" in outcome("train").out


def test_the_hook_uses_a_trained_model_through_an_upgrade_until_it_is_reverted(
    app, outcome, review_turn, home, project, clock
):
    def is_caught(texts):
        before = spool.waiting(home, spool.ENTRY)
        Agent(home, project).finish(clock.now, *texts)
        return spool.waiting(home, spool.ENTRY) != before

    for number in range(10):
        review_turn(offer(number), Act.LABEL, Outcome.POSITIVE)
    for number in range(6):
        review_turn(parking_note(number), Act.VOID, Void.NOT_HIGH_STAKES)

    assert "The new model is in use" in outcome("train").out
    assert (is_caught(offer(99)), is_caught(parking_note(99))) == (True, False)
    assert not outcome("train", "--json").json["replaced"]

    home.model.write_text(json.dumps(json.loads(home.model.read_text()) | {"feature_version": 1}))
    repairs.repair_again(app)
    assert not is_caught(parking_note(99))

    assert outcome("train", "--revert", "--json").json == {"reverted_to": "shipped"}
    assert is_caught(parking_note(99))
    assert "nothing to revert" in outcome("train", "--revert").err


def test_a_revert_goes_back_one_model(outcome, home):
    home.model.write_text("second")
    home.model.with_suffix(".previous.json").write_text("first")

    assert "earlier trained" in outcome("train", "--revert").out
    assert home.model.read_text() == "first"
