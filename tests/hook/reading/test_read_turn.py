import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.errors import OutcomeError
from hook.reading import read_turn

HARNESSES = ["claude", "codex", "gemini"]


@pytest.mark.parametrize("harness", HARNESSES)
@pytest.mark.parametrize(
    "payload",
    [b"", b"{private", b"\xff\xfe", b'["private"]', b'{"transcript_path": 7}', b"[" * 5000],
    ids=range(6),
)
def test_a_garbage_payload_is_refused_without_being_quoted(harness, payload):
    with pytest.raises(OutcomeError, match=r"^The hook's input") as refusal:
        read_turn(harness, payload, 0)
    assert "private" not in str(refusal.value)


def test_an_unknown_harness_is_answered_with_the_known_ones():
    with pytest.raises(OutcomeError, match="claude, codex, gemini"):
        read_turn("walk", b"{}", 0)


@pytest.mark.parametrize("harness", HARNESSES)
@pytest.mark.parametrize("name", ["missing", "pipe", ".", "s1.jsonl", "nul\0\ud83d", None])
def test_without_a_usable_transcript_the_payload_still_gives_a_turn(session, harness, name):
    os.mkfifo(session.cwd / "pipe")
    path = name and str(session.cwd / name)

    first, again, other = (
        session.stop(harness, transcript_path=path, last_assistant_message=reply)
        for reply in ("Hi \ud83d", "Hi \ud83d", "Dear all")
    )

    assert (first.reply, first.request, len(first.problems)) == ("Hi \ud83d", "", 1)
    assert first.turn_id == again.turn_id != other.turn_id


def test_a_missing_transcript_is_an_error_if_it_held_the_only_reply(session):
    session.path.unlink()
    with pytest.raises(OutcomeError, match="No such file"):
        session.stop("claude")


@pytest.mark.parametrize("reported", [None, "gone.jsonl", "s1.jsonl"])
@pytest.mark.parametrize(
    ("harness", "path", "row"),
    [
        ("claude", "projects/-a/{}.jsonl", {"type": "user", "message": {"content": "Write"}}),
        (
            "codex",
            "sessions/2026/01/02/rollout-x-{}.jsonl",
            {"type": "event_msg", "payload": {"type": "user_message", "message": "Write"}},
        ),
        ("gemini", "tmp/a/chats/session-x-{:.8}.jsonl", {"type": "user", "content": "Write"}),
    ],
)
def test_a_wrong_path_is_mended_by_the_sessions_id(session, home, harness, path, row, reported):
    session.add(row, to=home.user / f".{harness}" / path.format("0123-4567-89ab"))
    fields = {"session_id": "0123-4567-89ab", "last_assistant_message": "Hi"}

    turn = session.stop(harness, transcript_path=reported and str(session.cwd / reported), **fields)

    assert (turn.request, turn.problems) == ("Write", ())


def test_a_subagents_stop_is_no_turn(session):
    fields = {"hook_event_name": "SubagentStop", "last_assistant_message": "Dear buyer"}
    assert session.stop("claude", **fields) is None


KEYS = (
    "type message content payload item changes toolCalls args input name text id status role"
    " command"
)
WORDS = (
    "user assistant gemini tool_use tool_result event_msg response_item item_completed FileChange"
    " completed message function_call Write Skill success replace add update"
    " Bash attachment queued_command CommandExecution McpToolCall complete_task run_shell_command"
)
FIELDS = st.sampled_from(KEYS.split())
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(WORDS.split()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=4),
    max_leaves=8,
)
ROW_TYPES = st.sampled_from(["user", "assistant", "gemini", "event_msg", "response_item"])
ROWS = st.builds(lambda kind, row: row | {"type": kind}, ROW_TYPES, st.dictionaries(FIELDS, VALUES))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.lists(ROWS, max_size=4))
def test_rows_of_any_shape_do_not_lose_the_reply(session, rows):
    session.path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    for harness in HARNESSES:
        assert session.stop(harness, last_assistant_message="Hi").reply == "Hi"


def test_the_readers_load_nothing_slow():
    code = "import sys, hook.reading, core.harnesses.claude; print(*sys.modules)"
    root = Path(__file__).parents[3]
    loaded = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=root, text=True)
    slow = {"dataclasses", "hashlib", "logging", "subprocess", "core.harnesses.codex"}
    assert slow.isdisjoint(loaded.split())
