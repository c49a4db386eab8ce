"""`verify`, `capture`, `record`, `rank`, `explain`, `reconcile`, `fork` and `undo`."""

import errno
import json
import shutil
import subprocess

import pytest
import sqlalchemy as sa

from core.snapshots import rewriting
from core.store.tables import entries
from tests.support.command import OUTCOME
from tests.support.files import write_skill

pytestmark = pytest.mark.usefixtures("database")


@pytest.fixture(autouse=True)
def skill(project):
    (project / ".codex").mkdir()
    return write_skill(project, "deploy")


@pytest.fixture
def check(outcome):
    def check(*commands):
        for command in commands:
            outcome("verify", "--skill", "deploy", "--", command)

    return check


@pytest.fixture
def label(outcome):
    def label(*answers):
        for answer in answers:
            long_ago = ("--at", "2020-01-01")
            entry = outcome("add", "Quote", "--skill", "deploy", *long_ago, "--json").json
            outcome("label", entry["id"], answer)

    return label


def checks(outcome):
    [row] = outcome("rank", "--json").json["ranking"]
    return tuple(row["checks"].values())


def actions(result):
    return [(row["action"], row["execution"]) for row in result.json["decisions"]]


@pytest.mark.parametrize(
    ("command", "code", "counts"),
    [
        (["true"], 0, (1, 0, 0)),
        (["sh", "-c", "exit 3"], 3, (0, 1, 0)),
        (["sh", "-c", "kill -SEGV $$"], 139, (0, 1, 0)),
        (["./no-such-program"], 127, (0, 0, 1)),
        (["./.codex"], 126, (0, 0, 1)),
        (["sh", "-c", "kill -TERM $$"], 143, (0, 0, 1)),
    ],
)
def test_verify_exits_as_its_command_did_and_scores_that(outcome, command, code, counts):
    assert outcome("verify", "--skill", "deploy", "--", *command).code == code
    assert checks(outcome) == counts


def test_a_cancelled_run_is_neutral_whatever_the_command_makes_of_it(outcome):
    script = "trap 'exit 1' TERM; sleep 0.2; kill -TERM $PPID; while :; do sleep 0.05; done"
    assert outcome("verify", "--skill", "deploy", "--", "sh", "-c", script).code == 143
    assert checks(outcome) == (0, 0, 1)


def test_stdout_belongs_to_the_command_or_else_to_the_json(outcome):
    assert outcome("verify", "echo", "--json").out == "--json\n"
    result = outcome("verify", "--json", "--", "echo", "hello")
    assert (result.json["status"], result.err) == ("completed", "hello\n")


def test_verify_runs_nothing_for_a_skill_that_it_could_not_credit(outcome, project, skill):
    assert "Did you mean deploy?" in outcome("verify", "--skill", "depoly", "touch", "ran").err
    shutil.rmtree(skill.parent)
    assert "has no files" in outcome("verify", "--skill", "deploy", "touch", "ran").err
    assert not (project / "ran").exists()


def test_a_run_is_credited_once_and_to_the_text_that_it_ran_with(outcome, skill):
    run_id = outcome("verify", "--json", "--", "true").json["run_id"]
    skill.write_text("Edited after the run.")
    assert "helped" in outcome("capture", "deploy", "--run-id", "latest").out
    assert "already" in outcome("capture", "deploy", "--run-id", run_id[:-2]).out
    [row] = outcome("rank", "--json").json["ranking"]
    assert (row["helped"], row["lifetime_helped"], row["stale_records"]) == (0, 1, 1)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("record deploy", "verify, run, friction, learnings"),
        ("record deploy --source run --status okay", "ok, error, failed"),
        ("record nobody --source run --status ok", "named 'nobody'"),
        ("capture deploy", "no such run"),
        ("explain deplyo", "Did you mean deploy?"),
        ("undo deploy", "no decision to undo"),
        ("rank --recency-half-life -3", "half-life"),
        ("fork --install-margin 0", "--install-margin"),
    ],
)
def test_a_mistake_gets_one_line_that_helps(outcome, arguments, says):
    result = outcome(*arguments.split())
    assert (bool(result.code), result.out, result.err.count("\n")) == (True, "", 1)
    assert says in result.err


def test_a_failure_on_evidence_that_already_passed_is_refused_aloud(outcome):
    record = ("record", "deploy", "--source", "run", "--evidence", "ci/41", "--status")
    assert outcome(*record, "ok").code == 0
    assert "already has" in outcome(*record, "failed").err


def test_an_agents_record_is_asserted_and_its_verified_run_counts(outcome, check, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "asserted" in outcome("record", "deploy", "--source", "run", "--status", "ok").out
    check("true")
    assert checks(outcome) == (1, 0, 0)
    assert "1 asserted" in outcome("rank").out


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


def test_all_reaches_other_projects_as_their_files_are_now(
    outcome, check, skill, tmp_path, monkeypatch
):
    check("true", "true")
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path / "other")
    assert outcome("rank", "--json").json["ranking"] == []
    assert outcome("rank", "--all", "--json").json["ranking"][0]["project"] == "acme"
    assert actions(outcome("reconcile", "--all", "--json")) == [("install", "dry-run")]
    skill.write_text("Edited.")
    assert actions(outcome("reconcile", "--all", "--json")) == [("hold", "dry-run")]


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


def test_reconcile_previews_applies_and_is_undone(outcome, label, project):
    copy = project / ".codex/skills/deploy"
    label("positive", "positive")
    preview = outcome("reconcile").out
    assert "adds .codex/skills/deploy" in preview
    assert "may be luck" in preview
    assert not copy.exists()
    assert actions(outcome("reconcile", "--apply", "--json")) == [("install", "applied")]
    assert copy.exists()
    assert "removes .codex/skills/deploy" in outcome("undo", "deploy").out
    assert not copy.exists()
    assert actions(outcome("reconcile", "--redo", "--json")) == [("install", "dry-run")]


def test_copies_that_differ_are_reported_until_an_install_levels_them(outcome, check, project):
    write_skill(project, "deploy", "Another text.", ".codex")
    assert ".codex/skills/deploy differs" in outcome("reconcile").out
    check("true", "true")
    assert "differs" not in outcome("reconcile", "--apply").out


def test_an_install_that_cannot_be_written_fails_the_command(outcome, check, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    check("true", "true")
    monkeypatch.setattr(rewriting, "carry_out", full_disk)
    result = outcome("reconcile", "--apply")
    assert result.code == 1
    assert "could not be written" in result.err


def test_a_fork_decides_by_other_thresholds_and_can_be_applied_and_undone(outcome, check):
    check("true")
    fork = ("fork", "--install-min-helped", 1, "--install-margin", 1)
    assert "deploy hold install" in " ".join(outcome(*fork).out.split())
    assert actions(outcome("reconcile", "--json")) == [("hold", "dry-run")]
    assert actions(outcome(*fork, "--apply", "--json")) == [("install", "applied")]
    assert actions(outcome("undo", "deploy", "--json")) == [("undo", "applied")]


def test_a_run_id_that_is_not_text_finds_no_run(outcome, check):
    check("true")
    result = outcome("capture", "deploy", "--run-id", "\udcff")
    assert (result.code, "no such run" in result.err) == (1, True)
