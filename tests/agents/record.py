"""Keeps some checks' transcripts as fixtures for `make test`.

tests/agents/run.sh --basetemp /tmp/agents && python -m tests.agents.record /tmp/agents

The agents' own prompts and tool descriptions are left out, and a check's folder becomes /machine.
"""

import json
import re
import sys
from pathlib import Path

from tests.agents.rig import rows

RECORDED = Path(__file__).parents[1] / "hook" / "reading" / "recorded"
CHECKS = (
    "a_working_day-*",
    "a_skill_is_credited_each_time-gemini",
    "an_interrupted_turn_keeps_its_skill-*",
    "a_subagent_in_the_background-claude",
)
TRANSCRIPTS = (
    ".claude/projects/**/*.jsonl",
    ".codex/sessions/**/*.jsonl",
    ".gemini/tmp/**/*.jsonl",
)
KEPT_ROWS = {
    *("user", "assistant", "system", "gemini", "info"),
    *("session_meta", "turn_context", "event_msg", "response_item"),
}
IDLE_PAYLOADS = {"token_count", "thread_settings_applied"}
KEPT_FIELDS = {
    *("type", "timestamp", "id", "uuid", "cwd", "role", "content", "text", "model", "name"),
    *("message", "subtype", "stop_reason", "promptId", "isMeta", "isSidechain", "turnOrigin"),
    *("tool_use_id", "is_error", "payload", "item", "turn_id", "call_id", "namespace", "output"),
    *("command", "aggregated_output", "exit_code", "status", "server", "tool", "kind", "source"),
    *("subagent", "thread_spawn", "parent_thread_id", "agent_thread_id", "toolCalls", "result"),
    *("displayContent", "functionResponse", "response"),
}
VERBATIM_FIELDS = {"input", "arguments", "args", "changes"}
MAX_TEXT = 900


def trimmed(value):
    match value:
        case dict():
            kept = {key: trimmed(value[key]) for key in value if key in KEPT_FIELDS}
            return kept | {key: value[key] for key in value if key in VERBATIM_FIELDS}
        case list():
            return [trimmed(item) for item in value]
        case str() if _is_boilerplate(value):
            return re.sub(r"(?s)\A(<\w+>)?.*?(</\w+>)?\Z", r"\1…\2", value)
        case str():
            return re.sub(r"(?s)<(output-file|note)>.*?</\1>", "", value)
    return value


def _is_boilerplate(text):
    is_long = len(text) > MAX_TEXT and not text.startswith("<task-notification>")
    return is_long or bool(re.search(r"\A<\w+_context>|agentId: ", text))


def is_kept(row):
    payload = row.get("payload", {})
    is_idle = payload.get("type") in IDLE_PAYLOADS or payload.get("role") == "developer"
    return row.get("type") in KEPT_ROWS and not is_idle


def record(folder):
    """One line for each firing of the hook, and one for each row of each transcript."""
    lines = [{"stop": stop} for stop in rows(folder / "spy.jsonl")]
    for file in sorted(file for pattern in TRANSCRIPTS for file in folder.glob(f"home/{pattern}")):
        lines += [{"file": str(file), "row": trimmed(row)} for row in rows(file) if is_kept(row)]
    text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    text = text.replace(str(folder), "/machine")
    text = text.replace(re.sub(r"[^A-Za-z0-9]", "-", str(folder)), "-machine")
    (RECORDED / f"{folder.name}.jsonl").write_text(text)


if __name__ == "__main__":
    RECORDED.mkdir(exist_ok=True)
    for check in CHECKS:
        for folder in Path(sys.argv[1]).resolve().glob(check):
            record(folder)
