"""`outcome verify` in a sandbox that shuts out the ledger."""

import errno
import json
import os
import shutil
from datetime import UTC, datetime

import pytest

from cli import shell
from core.errors import LedgerUnavailableError
from hook import foreground, relay
from tests.support.agent import EMAIL, EMAIL_REQUEST, logged_errors
from tests.support.files import write_skill
from tests.support.marks import on_both

CALL = "outcome verify --skill deploy -- make check"


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def sandboxed(outcome, database, home, project, temporary, monkeypatch):
    """Runs `verify` as Codex would after the model's `call`."""
    write_skill(project, "deploy")
    rollout = home.user / ".codex/sessions/2026/01/02/rollout-x-s1.jsonl"
    rollout.parent.mkdir(parents=True)
    rollout.write_text('{"payload": {"type": "task_started"}}\n')

    def shut_out():
        raise LedgerUnavailableError("The ledger is read-only.")

    def sandboxed(*arguments, call=CALL):
        made = {"type": "function_call", "arguments": json.dumps({"cmd": call})}
        row = {"timestamp": datetime.now(UTC).isoformat(), "payload": made}
        with rollout.open("a") as file:
            print(json.dumps(row), file=file)
        with monkeypatch.context() as sandbox:
            sandbox.setenv("CODEX_THREAD_ID", "s1")
            sandbox.setattr(shell, "open_app", shut_out)
            return outcome("verify", *arguments)

    return sandboxed


def score(outcome):
    outcome("sync")
    [row] = outcome("rank", "--json").json["ranking"] or [{"helped": 0, "hurt": 0}]
    return row["helped"], row["hurt"]


@on_both
def test_the_result_reaches_the_ledger_once_and_the_project_is_untouched(
    sandboxed, outcome, project
):
    before = set(project.rglob("*"))

    ran = sandboxed("--skill", "deploy", "--", "sh", "-c", "exit 3")

    assert (ran.code, "when the turn ends" in ran.err) == (3, True)
    assert set(project.rglob("*")) == before
    assert score(outcome) == score(outcome) == (0, 1)


@on_both
def test_an_edit_after_the_run_gets_no_credit(sandboxed, outcome, project):
    sandboxed("--skill", "deploy", "--", "true")
    write_skill(project, "deploy", "Another text.")
    assert score(outcome) == (0, 0)


@pytest.mark.parametrize("call", ["make check", "outcome verify --skill deploy-old -- true"])
@on_both
def test_a_receipt_that_the_model_did_not_ask_for_is_refused(
    sandboxed, outcome, home, temporary, monkeypatch, call
):
    monkeypatch.setattr(relay, "_PATIENCE_SECONDS", 0)
    sandboxed("--skill", "deploy", "--", "true", call=call)

    assert score(outcome) == (0, 0)
    assert "not recorded" in logged_errors(home)[0]
    assert list(temporary.rglob("*.run")) == []


@on_both
def test_one_call_bears_out_one_receipt(sandboxed, outcome, temporary):
    sandboxed("--skill", "deploy", "--", "true")
    [receipt] = temporary.rglob("*.run")
    receipt.with_name("copy.run").write_text(receipt.read_text().replace(receipt.stem, "copy"))
    assert score(outcome) == (1, 0)


@on_both
def test_a_check_that_failed_and_was_run_again_counts_both_times(sandboxed, outcome, project):
    sandboxed("--skill", "deploy", "--", "test", "-e", "mended")
    (project / "mended").touch()
    sandboxed("--skill", "deploy", "--", "test", "-e", "mended")
    assert score(outcome) == (1, 1)


@on_both
def test_a_folder_that_others_can_write_to_is_not_read(sandboxed, outcome, temporary):
    sandboxed("--skill", "deploy", "--", "true")
    [tray] = temporary.iterdir()
    tray.chmod(0o777)
    assert score(outcome) == (0, 0)


def test_a_temporary_folder_inside_the_project_is_not_used(home, project, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(project))
    tray = relay.open_tray(home, project)
    shutil.rmtree(tray)
    assert not tray.is_relative_to(project)


@on_both
def test_an_unknown_skill_is_refused_before_the_command_runs(sandboxed, project):
    refused = sandboxed("--skill", "deplyo", "--", "touch", "ran")
    assert (refused.code, (project / "ran").exists()) == (1, False)


@pytest.mark.parametrize(
    ("harness", "session", "entries"),
    [("gemini", "s1", 1), ("gemini", "s2", 0), ("claude", "s1", 0)],
)
def test_a_hook_inside_a_sandbox_is_heard_through_its_transcript(
    outcome, database, home, project, temporary, monkeypatch, harness, session, entries
):
    (chat := home.user / ".cache/.gemini/tmp/acme/chats/session-x-s1.jsonl").parent.mkdir(
        parents=True
    )
    rows = [{"type": "user", "content": EMAIL_REQUEST}, {"type": "gemini", "content": EMAIL}]
    chat.write_text("".join(json.dumps(row) + "\n" for row in rows))
    payload = {"session_id": session, "cwd": str(project), "prompt_response": "Dear nobody"}

    def only_temporary(folder, **_):
        if not folder.startswith(str(temporary)):
            raise PermissionError(errno.EPERM, "Operation not permitted")
        os.mkdir(folder, 0o700)

    with monkeypatch.context() as sandbox:
        sandbox.setattr(os, "makedirs", only_temporary)
        foreground.spool(str(home.path), harness, json.dumps(payload).encode(), 17 * 10**17)

    assert not any("nobody" in file.read_text() for file in temporary.glob("*/*"))
    outcome("sync")
    assert [entry["output"] for entry in outcome("list", "--json").json] == [EMAIL] * entries
    assert list(temporary.glob("*/*")) == []
