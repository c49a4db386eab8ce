"""The hook as a harness runs it: the installed command, with its detached worker."""

import json
import os
import signal
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest

from core.entries import queries
from core.files import locked
from core.store import schema
from hook import errorlog, foreground, spool, worker
from tests.support.agent import (
    CODING_REPLY,
    CODING_REQUEST,
    EMAIL,
    EMAIL_REQUEST,
    Agent,
    logged_errors,
    wait_for_workers,
    wait_until,
    workers,
)
from tests.support.files import write_skill
from tests.support.marks import on_both, on_postgres

KEY = "sk-ant-" + "k3Y" * 12


def stored(app):
    return list(queries.every(app))


def spooled(home):
    return [file.suffix for file in home.spool.iterdir()]


@on_both
def test_a_draft_reaches_the_ledger_with_no_further_command(agent, app, project):
    write_skill(project, "haggle")

    agent.fire(agent.turn(skill="haggle"))

    [entry] = stored(app)
    assert (entry.request, entry.output, entry.skills) == (EMAIL_REQUEST, EMAIL, ("haggle",))
    assert (entry.project, entry.surface, entry.window_days) == ("acme", "outreach", 30)
    assert (entry.session_id, entry.outcome) == (agent.session_id, None)
    assert (entry.context["harness"], entry.context["model"]) == ("claude-code", "claude-sonnet")
    assert (spooled(app.home), logged_errors(app.home)) == ([], [])


@pytest.mark.parametrize(
    ("harness", "row", "fields", "context"),
    [
        (
            "codex",
            {"type": "event_msg", "payload": {"type": "user_message", "message": EMAIL_REQUEST}},
            {"turn_id": "t1", "model": "gpt-5", "last_assistant_message": EMAIL},
            ("codex", "gpt-5"),
        ),
        (
            "gemini",
            {"id": "u1", "type": "user", "content": [{"text": EMAIL_REQUEST}]},
            {"prompt": EMAIL_REQUEST, "prompt_response": EMAIL},
            ("gemini-cli", "unknown"),
        ),
    ],
)
def test_other_harnesses_are_captured_too(agent, app, harness, row, fields, context):
    agent.transcript.write_text(json.dumps(row) + "\n")

    agent.fire(agent.payload(**fields), harness)

    [entry] = stored(app)
    assert (entry.request, entry.output) == (EMAIL_REQUEST, EMAIL)
    assert (entry.context["harness"], entry.context["model"]) == context
    assert logged_errors(app.home) == []


def test_a_coding_turn_opens_the_ledger_only_when_a_sync_is_due(agent, home):
    agent.fire(agent.turn(CODING_REQUEST, CODING_REPLY))
    home.ledger.unlink()

    agent.fire(agent.turn(CODING_REQUEST, CODING_REPLY))
    assert not home.ledger.exists()

    home.last_sync.write_text(str(float(home.last_sync.read_text()) - worker.SYNC_EVERY_SECONDS))
    agent.fire(agent.turn(CODING_REQUEST, CODING_REPLY))
    assert home.ledger.exists()
    assert (spooled(home), logged_errors(home)) == ([], [])


def test_garbage_is_logged_without_its_content_and_blocks_nothing(agent, app):
    garbage = [b"", b"\xff\x00", b'["list"]', b'{"cwd": 3}', f'{{"cut": "{KEY}'.encode()]
    for payload in [*garbage, agent.turn()]:
        agent.fire(payload, wait=False)
    wait_for_workers(app.home)

    assert len(stored(app)) == 1
    assert (spooled(app.home), len(logged_errors(app.home))) == ([], len(garbage))
    assert KEY not in app.home.errors.read_text()


def test_the_worker_keeps_no_session_and_no_pipe_of_the_harness(agent, home):
    ours, theirs = os.pipe()
    os.set_blocking(ours, False)
    with locked(home.lock_file("triage")), open(ours, "rb", buffering=0) as pipe:
        subprocess.run(agent.command(), shell=True, input=b"{}", pass_fds=[theirs], check=True)
        os.close(theirs)
        [pid] = workers(home)

        assert os.getsid(pid) == os.getpgid(pid) == pid
        assert pipe.read() == b""
        os.kill(pid, signal.SIGKILL)


def test_forty_agents_stop_at_once_on_a_new_ledger(home, project, database, open_app):
    home.ledger.unlink()
    agents = [Agent(home, project) for _ in range(40)]
    payloads = [agent.turn() for agent in agents]
    command = agents[0].command()
    hooks = [subprocess.Popen(command, shell=True, stdin=subprocess.PIPE) for _ in agents]
    for hook, payload in zip(hooks, payloads, strict=True):
        with hook.stdin:
            hook.stdin.write(payload)
    assert [hook.wait() for hook in hooks] == [0] * 40
    wait_for_workers(home)

    entries = stored(open_app())
    assert sorted(entry.session_id for entry in entries) == sorted(a.session_id for a in agents)
    assert (spooled(home), logged_errors(home)) == ([], [])


@on_postgres
def test_a_turn_waits_masked_until_the_database_is_back(agent, app, postgres):
    postgres.stop()
    try:
        agent.fire(agent.turn(reply=f"{EMAIL}\n\nPS Our key is {KEY}"))
    finally:
        postgres.start()
    [waiting] = app.home.spool.iterdir()
    [error] = logged_errors(app.home)
    assert "unavailable" in error
    assert KEY not in waiting.read_text()

    agent.fire(agent.turn(CODING_REQUEST, CODING_REPLY))

    assert [entry.output for entry in stored(app)] == [f"{EMAIL}\n\nPS Our key is [secret]"]


def test_the_hook_keeps_spooling_for_a_newer_ledger(agent, app, synced):
    with app.ledger.write() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    agent.fire(agent.turn())

    assert spooled(app.home) == [spool.ENTRY]
    assert "newer" in logged_errors(app.home)[0]
    with closing(sqlite3.connect(app.home.ledger)) as ledger, ledger:
        ledger.execute("UPDATE alembic_version SET version_num = ?", [schema.HEAD])
    assert len(synced()) == 1


@on_both
def test_a_worker_killed_in_mid_delivery_loses_and_repeats_nothing(agent, app, clock, synced):
    for _ in range(25):  # Each in a session of its own: in one, they would be the same message.
        Agent(agent.home, agent.project).finish(clock.now)
    with locked(app.home.lock_file("triage")):
        agent.fire(agent.turn(), wait=False)
        [pid] = workers(app.home)
    wait_until(lambda: stored(app), pause=0.002)
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)

    assert len({entry.key for entry in synced()}) == 26
    assert spooled(app.home) == []


def test_a_turn_that_fits_on_the_disk_waits_until_its_entry_does(agent, app, synced):
    payload = agent.turn(EMAIL_REQUEST + " Be polite." * 300)

    agent.fire(payload, before="ulimit -f 2; ")

    assert spooled(app.home) == [spool.TURN]
    assert "File too large" in logged_errors(app.home)[0]
    assert len(synced()) == 1


def test_a_turn_that_does_not_fit_on_the_disk_leaves_no_part_behind(agent, home):
    agent.fire(agent.turn(), before="ulimit -f 0; ")

    assert spooled(home) == []


def test_a_payload_over_the_limit_is_dropped_with_a_line_in_the_log(agent, app):
    agent.fire(agent.turn(reply="x" * foreground.MAX_PAYLOAD_BYTES))

    assert logged_errors(app.home) == ["The hook's input is over 8 MB. It was dropped."]
    assert (spooled(app.home), stored(app)) == ([], [])


def test_a_full_spool_takes_no_more(agent, app):
    for number in range(foreground.MAX_SPOOLED):
        (app.home.spool / f"{number}{spool.REJECTED}").touch()

    agent.fire(agent.turn())

    assert "spool is full" in logged_errors(app.home)[0]
    assert stored(app) == []


def test_a_long_error_log_is_rotated(agent, app):
    app.home.errors.write_text("\n" * (errorlog.MAX_BYTES + 1))

    agent.fire(b"not JSON")

    assert len(logged_errors(app.home)) == 1
    assert app.home.errors.with_suffix(".jsonl.1").stat().st_size > errorlog.MAX_BYTES


def test_no_code_or_setting_is_taken_from_the_project(agent, app, project, monkeypatch):
    for module in ("hook", "core", "json", "sitecustomize"):
        (project / f"{module}.py").write_text("raise SystemExit\n")
    (project / ".env").write_text(f"OUTCOME_DATABASE_URL=sqlite:///{project}/elsewhere.sqlite\n")
    monkeypatch.setenv("PYTHONPATH", str(project))

    agent.fire(agent.turn())

    assert len(stored(app)) == 1
