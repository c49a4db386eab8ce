"""`rank` and `explain`."""

import json
import subprocess

import pytest
import sqlalchemy as sa

from core.store.tables import entries
from tests.support.command import OUTCOME

pytestmark = pytest.mark.usefixtures("database")


def test_rank_says_how_it_ordered_and_shows_labels_and_checks_apart(outcome, check, label):
    assert "No signals yet in acme" in outcome("rank").out
    check("true", "true")
    label("negative")
    assert "1 deploy v1: 0 of 1 (0%) 0.21 +0 −1 +2 −0 +2 −1 thin" in " ".join(
        outcome("rank").out.split()
    )
    heading = outcome("rank", "--by-capability", "--recency-half-life", 30).out.splitlines()[0]
    assert "under no particular agent, with weights that halve every 30 days" in heading


def test_a_terminal_that_lacks_a_character_still_gets_the_ranking(check, monkeypatch):
    check("true")
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    assert b"deploy" in subprocess.check_output([OUTCOME, "rank"])


def test_explain_shows_the_runs_the_threshold_the_way_back_and_what_is_stale(outcome, check, skill):
    check("true", "true")
    [decision] = outcome("reconcile", "--apply", "--json").json["decisions"]
    skill.write_text("Edited.")
    check("false")
    text = outcome("explain", "deploy").out
    stale = f"stale ({decision['content_fingerprint'][:7]})"
    for part in ("exit 1: false", "helped ≥ 2", "outcome undo deploy", stale, "rollback"):
        assert part in text
    trail = outcome("explain", "deploy", "--last", 2, "--json").json["trail"]
    assert [signal["cohort"] for signal in trail] == ["stale", "current"]


def test_explain_warns_of_passing_checks_and_scores_the_critic(outcome, check, label, app):
    check("true", "true")
    label("negative", "negative", "positive", "unknown")
    with app.ledger.write() as db:
        db.execute(sa.update(entries).values(verdict="SHIP"))
    text = outcome("explain", "deploy").out
    assert "checks pass, but its outcomes fail" in text
    assert "SHIP came true for 1 of 3" in text


def test_explain_prints_what_was_imported_as_plain_text(outcome, project):
    odd = {"artifact_id": "deploy", "evidence_ref": "\x1b[2J", "ts": "0001-01-01T00:00+09:00"}
    (project / "memory/outcome").mkdir(parents=True)
    (project / "memory/outcome/records.jsonl").write_text(json.dumps(odd))
    outcome("import", ".")
    result = outcome("explain", "deploy")
    assert "[2J" in result.out
    assert "\x1b" not in result.out
