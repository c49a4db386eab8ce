import os
import time
from datetime import UTC, datetime

from tests.support.marks import on_both


@on_both
def test_status_counts_the_entries_and_names_the_next_sunday(database, outcome):
    for text in ("Due", "Labelled", "Void"):
        outcome("add", text, "--at", "2020-01-01")
    outcome("add", "Waiting")
    outcome("label", 2, "positive")
    outcome("label", 3, "never-sent")

    digest = datetime.fromisoformat(outcome("status", "--json").json["next_digest"])

    assert (digest.strftime("%a %H:%M"), digest.tzinfo) == ("Sun 09:00", UTC)
    assert "4: 1 due, 1 not due yet, 1 labelled, 1 void" in outcome("status").out


def test_status_shows_the_time_in_the_chosen_zone(outcome, monkeypatch):
    monkeypatch.setenv("OUTCOME_TIMEZONE", "Asia/Tokyo")

    assert "09:00 JST" in outcome("status").out


def test_status_shows_an_invalid_model_and_a_waiting_turn(outcome, home):
    home.model.write_text("{")
    (home.spool / "1-1.claude.entry").touch()

    shown = outcome("status").out

    assert "using the shipped model" in shown
    assert "1 turn waiting" in shown


def test_health_follows_the_heartbeat_and_needs_no_ledger(outcome, home):
    assert outcome("health").code == 1

    home.heartbeat.touch()
    assert outcome("health").code == 0

    os.utime(home.heartbeat, (time.time() - 121,) * 2)
    assert "outcome serve" in outcome("health").err
    assert not home.ledger.exists()
