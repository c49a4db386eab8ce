"""`verify`, `capture` and `record`."""

import shutil

import pytest

pytestmark = pytest.mark.usefixtures("database")


def checks(outcome):
    [row] = outcome("rank", "--json").json["ranking"]
    return tuple(row["checks"].values())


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


def test_a_run_id_that_is_not_text_finds_no_run(outcome, check):
    check("true")
    result = outcome("capture", "deploy", "--run-id", "\udcff")
    assert (result.code, "no such run" in result.err) == (1, True)
