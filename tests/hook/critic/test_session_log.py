"""An outside classifier and an outside critic, speaking through `logs/session.jsonl`."""

import json
from datetime import timedelta

import pytest

from tests.support.agent import CODING_REPLY, CODING_REQUEST, Agent
from tests.support.drafts import ASK, MARTA


@pytest.fixture
def at(clock):
    """A time by its seconds from the start. The clock follows, and never goes back."""
    start = clock.now

    def at(seconds):
        moment = start + timedelta(seconds=seconds)
        clock.now = max(clock.now, moment)
        return moment

    return at


@pytest.fixture
def other(home, project):
    return Agent(home, project)


@pytest.fixture
def log(project):
    return project / "logs" / "session.jsonl"


@pytest.fixture
def predictions(synced):
    return lambda: [entry.prediction for entry in synced()]


def ship(agent, when, reason, **fields):
    agent.log("critic_verdict", when, verdict="SHIP", reason=reason, **fields)


def test_a_high_event_forces_an_entry_on_its_own_surface(agent, at, synced):
    agent.log("stake_classified", at(-1), matched_rules=["deal:quote"], **{"class": "HIGH"})
    agent.finish(at(0), CODING_REQUEST, CODING_REPLY)

    [entry] = synced()

    assert (entry.surface, entry.window_days) == ("proposal", 14)
    assert (entry.stake_signals, entry.classifier_metadata["class"]) == (("deal:quote",), "HIGH")


def test_a_low_event_keeps_a_draft_out(agent, at, synced):
    agent.log("stake_classified", at(-1), stake="low")
    agent.finish(at(0))

    assert synced() == []


def test_events_of_an_earlier_turn_or_another_session_decide_nothing(agent, at, synced):
    agent.log("stake_classified", at(-60), stake="high")
    agent.log("stake_classified", at(-1), stake="high", session_id="another")
    agent.finish(at(0), CODING_REQUEST, CODING_REPLY)

    assert synced() == []


def test_the_users_phrases_overrule_an_outside_classifier(agent, at, synced, outcome):
    outcome("project", "--never", "our june booking")
    agent.log("stake_classified", at(-1), stake="high")
    agent.finish(at(0))

    assert synced() == []


def test_broken_rows_are_skipped_and_the_entry_is_announced_once(agent, at, log, synced):
    agent.log("stake_classified", at(-1), stake="high")
    with log.open("a") as file:
        file.write('[]\n{"ts": {}, "event": []}\n' + "x" * 600_000 + '\n{"ts": "cut off')
    payload = agent.finish(at(0), CODING_REQUEST, CODING_REPLY)
    agent.stop(payload, at(1))

    [entry] = synced()

    *_, cut_off, last = log.read_text().splitlines()
    assert cut_off == '{"ts": "cut off'
    assert json.loads(last) == {
        "ts": at(1).isoformat(),
        "event": "reality_entry_created",
        "session_id": agent.session_id,
        "id": entry.ref,
    }


def test_no_log_is_made_and_no_link_is_written_through(agent, at, log, tmp_path, synced):
    agent.finish(at(0))
    synced()
    assert not log.parent.exists()

    log.parent.mkdir()
    (target := tmp_path / "profile").touch()
    log.symlink_to(target)
    agent.finish(at(60), ASK, MARTA)
    assert len(synced()) == 2
    assert target.read_text() == ""


@pytest.mark.parametrize(
    ("verdict", "prediction"),
    [("SHIP", "They agree."), ("ship with fixes", "They agree."), ("REWRITE", None)],
)
def test_only_a_verdict_to_ship_is_a_prediction(agent, at, synced, verdict, prediction):
    agent.log("critic_verdict", at(-1), verdict=verdict, reason="They agree.", score=8.4)
    agent.finish(at(0))

    [entry] = synced()

    assert (entry.prediction, entry.critic_verdict["score"]) == (prediction, 8.4)


def test_a_late_verdict_is_attached_whenever_it_is_next_seen(agent, at, home, predictions):
    agent.finish(at(0))
    assert predictions() == [None]

    ship(agent, at(120), "late")
    ship(agent, at(3600), "about something else")
    at(86_400)

    assert predictions() == ["late"]
    assert list(home.awaiting_verdict.iterdir()) == []


def test_two_agents_on_one_log_each_get_their_own_verdict(agent, other, at, predictions):
    agent.finish(at(0))
    other.finish(at(10))
    ship(agent, at(60), "first", session_id=agent.session_id)
    assert predictions() == ["first", None]

    ship(other, at(70), "second", session_id=other.session_id)
    ship(other, at(80), "a third agent's", session_id="third")
    assert predictions() == ["first", "second"]


@pytest.mark.parametrize("classified", [True, False])
def test_unsigned_verdicts_follow_turns_in_quick_succession(
    agent, other, at, predictions, classified
):
    for second, one in enumerate((agent, other)):
        if classified:
            one.log("stake_classified", at(second), stake="high")
        ship(one, at(second + 0.1), f"verdict {second}")
        one.finish(at(second + 0.2))

    assert predictions() == ["verdict 0", "verdict 1"]


def test_a_verdict_that_lands_during_the_next_turn_stays_with_its_own(agent, at, predictions):
    agent.finish(at(0))
    ship(agent, at(50), "first")
    agent.finish(at(60), ASK, MARTA)
    ship(agent, at(110), "second")

    assert predictions() == ["first", "second"]


def test_a_verdict_lent_to_an_earlier_turn_goes_back_to_its_own(agent, at, predictions):
    agent.finish(at(0))
    ship(agent, at(59), "second")
    assert predictions() == ["second"]

    agent.finish(at(60), ASK, MARTA)
    assert predictions() == [None, "second"]


def test_the_verdict_on_an_uncaptured_turn_replaces_none(agent, at, predictions):
    ship(agent, at(-1), "on the email")
    agent.finish(at(0))
    agent.log("stake_classified", at(58), stake="low")
    ship(agent, at(59), "on the code")
    agent.finish(at(60), CODING_REQUEST, CODING_REPLY)

    assert predictions() == ["on the email"]
