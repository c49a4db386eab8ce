"""Codex's rollout file has rows of `{timestamp, type, payload}`.

What happened is logged as the model saw it, in a `response_item`, or as the screen showed it, in an
`event_msg`, and often as both. Older versions have a kind of event for each thing, and newer ones
an `item_completed`.
"""

import json
import math
import os
import re
import time
from collections.abc import Iterator
from itertools import islice, tee
from pathlib import Path

from core.transcripts.jsonl import Row, first_rows, parse_object, rows_backwards, unix_time
from core.transcripts.patches import changes_in_patch, changes_reported
from core.transcripts.shell import deeds_of, skills_read_by
from core.transcripts.steps import (
    Ended,
    Event,
    Interrupted,
    Invoked,
    Launched,
    LoadedSkill,
    ModelCall,
    Opened,
    Prompt,
    Reported,
    Rewound,
    Said,
    Step,
    ToolCall,
    object_in,
    tagged,
    text_in,
    texts_in,
)
from core.transcripts.turn import Stop

_PATCH_APPLIED = "Success. Updated the following files"
_CALLS = ("custom_tool_call", "function_call")
_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "container.exec")
# Codex speaks to the model in the user's role too, mostly inside a tag such as <hook_prompt>.
_TO_THE_MODEL = (
    r"<(?:\w+_\w+|skill|permissions|/?image)[ >]|# AGENTS\.md instructions|Warning: |"
    r"Another language model started"
)
_NOT_A_REQUEST = r"<(?:environment_context|user_instructions|hook_prompt)\b"  # Even in an event.
# The editor extension puts the open tabs and the selection above this heading.
_REQUEST_HEADING = r"(?m)^## My request(?: for Codex)?:"
_BRIEF = "Message Type: NEW_TASK"
_IN_PLUGIN = r"/plugins/cache/[^/]+/([^/]+)/"
_PREAMBLE_ROWS = 20
_DAY_SECONDS = 86_400
_LEFT_BEHIND = "left_behind"  # Our own kind of row, for a turn that a later rollout does without.


def events_backwards(transcript: Path, stop: Stop) -> Iterator[list[Event]]:
    """A rollback says how many turns the user went back over."""
    rewound = 0
    for row, steps in _steps_backwards(transcript):
        payload = object_in(row, "payload")
        is_rollback = payload.get("type") == "thread_rolled_back"
        at = unix_time(row.get("timestamp")) if steps or is_rollback else None
        if rewound:
            steps = [Rewound(step.id) for step in steps if isinstance(step, Prompt)]
            rewound -= len(steps)
        if is_rollback and not stop.is_late(at):
            rewound += max(turns, 0) if isinstance(turns := payload.get("num_turns"), int) else 0
        yield [Event(at, step) for step in steps]


def _steps_backwards(transcript: Path) -> Iterator[tuple[Row, list[Step]]]:
    outputs: dict[str, str] = {}  # Read backwards, a tool's result comes before its call.
    asked_in, asked_during = None, None  # The kind of row and the turn of the prompt just read.
    turn, folder, is_briefed = "", "", False
    rows = _rows(transcript)
    while (row := next(rows, None)) is not None:
        kind, payload = row.get("type"), object_in(row, "payload")
        steps, text = list(_row_steps(row, outputs)), _request(payload)
        turn = text_in(payload, "turn_id") or turn
        folder = text_in(payload, "cwd") if kind == "turn_context" else folder
        if text and is_briefed:
            return  # A subagent's rollout may begin with a copy of its parent's.
        if text and asked_in in (None, kind):
            rows, earlier = tee(rows)
            context = _context_in(earlier)
            del earlier  # Or it would hold every row that is read from here on.
            key, cwd = turn or text_in(row, "timestamp"), text_in(context, "cwd") or folder
            steps = [Prompt(key, text, cwd), Said("", text_in(context, "model"))]
            asked_in, turn = kind, ""
        elif text or (steps and kind != "turn_context"):
            asked_in = None  # If there is a text, it is that prompt again, logged the other way.
        elif "content" in payload and "".join(texts_in(payload, "content")).startswith(_BRIEF):
            steps, is_briefed = [Prompt(text_in(row, "timestamp"), "")], True
        if steps and kind == "event_msg" and asked_during == payload.get("turn_id", ""):
            steps.append(Interrupted())  # That prompt was typed into a running turn.
        asked_during = payload.get("turn_id", asked_during) if text else asked_during
        yield row, steps


def _context_in(earlier: Iterator[Row]) -> Row:
    """A turn names its folder and model just before its prompt, or in older versions after it."""
    for row in islice(earlier, _PREAMBLE_ROWS):
        payload = object_in(row, "payload")
        if row.get("type") == "turn_context":
            return payload
        if payload.get("type") == "task_started" or payload.get("role") == "assistant":
            break
    return {}


def _rows(transcript: Path, holding: bytes = b"") -> Iterator[Row]:
    """A fork or a revert starts a new rollout, which goes on from a row of an earlier one."""
    read: set[Path] = set()
    file: Path | None = transcript
    end = math.inf
    while file and file not in read:
        read.add(file)
        for row in rows_backwards(file, abridge=True, holding=holding):
            if not isinstance(ordinal := row.get("ordinal"), int) or ordinal < end:
                yield row
            elif object_in(row, "payload").get("type") == "task_started":
                yield {"type": _LEFT_BEHIND, "payload": row["payload"]}
        base = object_in(_session_meta(file), "history_base")
        if not isinstance(ordinal := base.get("end_ordinal_exclusive"), int):
            return
        file, end = _rollout(text_in(base, "thread_id"), beside=file), min(end, ordinal)


def _rollout(key: str, beside: Path) -> Path | None:
    sessions = beside.parent.parent.parent.parent
    found = sessions.glob(f"*/*/*/rollout-*{key}.jsonl") if re.fullmatch(r"[\w-]+", key) else ()
    return next(iter(found), None)


def agents_md(transcript: Path, stop: Stop) -> str:
    states = (
        object_in(object_in(object_in(row, "payload"), "state"), "agents_md")
        for row in _rows(transcript, holding=b'"agents_md"')
        if row.get("type") == "world_state" and not stop.is_late(unix_time(row.get("timestamp")))
    )
    return next((text_in(state, "text") for state in states if "text" in state), "")


def forked_from(transcript: Path) -> str | None:
    return text_in(_session_meta(transcript), "forked_from_id") or None


def subagent_transcripts(transcript: Path, stop: Stop) -> Iterator[Path]:
    """They are filed by the day on which they began, among the rollouts of every other session."""
    days = (time.localtime(stop.fired_at - seconds) for seconds in (0, _DAY_SECONDS))
    sessions = transcript.parent.parent.parent.parent
    folders = {transcript.parent, *(sessions / time.strftime("%Y/%m/%d", day) for day in days)}
    family = {stop.session_id}
    for file in sorted(file for folder in folders for file in folder.glob("rollout-*.jsonl")):
        if file.name[:27] >= transcript.name[:27]:  # The names begin with the time.
            meta = _session_meta(file)
            spawn = object_in(object_in(object_in(meta, "source"), "subagent"), "thread_spawn")
            if text_in(spawn, "parent_thread_id") in family:
                family.add(text_in(meta, "id") or stop.session_id)
                yield file


def project_folder(transcript: Path, stop: Stop, asked_in: str) -> str:
    """A session can be resumed in another folder."""
    return asked_in or text_in(_session_meta(transcript), "cwd")


def session_of(transcript: Path) -> str | None:
    meta = _session_meta(transcript)
    return None if "subagent" in object_in(meta, "source") else text_in(meta, "id")


def _session_meta(transcript: Path) -> Row:
    return object_in(next(first_rows(transcript), {}), "payload")


def calls_before(transcript: Path, moment: float) -> Iterator[ModelCall]:
    """From the model's own calls, as Codex logs no event for some commands that fail."""
    for row in rows_backwards(transcript, abridge=True):
        payload = object_in(row, "payload")
        if (unix_time(row.get("timestamp")) or 0) <= moment:
            if payload.get("type") in ("task_started", "task_complete"):
                return
            if payload.get("type") in _CALLS:
                key = text_in(payload, "call_id") or text_in(row, "timestamp")
                yield key, text_in(payload, "input") or text_in(payload, "arguments")


def _request(payload: Row) -> str:
    item = _item(payload)
    if item.get("type") not in ("user_message", "UserMessage") and item.get("role") != "user":
        return ""
    texts = texts_in(item, "message") or texts_in(item, "content")
    not_typed = _TO_THE_MODEL if "role" in item else _NOT_A_REQUEST
    text = "\n\n".join(text for text in texts if not re.match(not_typed, text))
    return re.split(_REQUEST_HEADING, text, maxsplit=1)[-1].strip()


def _item(payload: Row) -> Row:
    return object_in(payload, "item") if payload.get("type") == "item_completed" else payload


def _row_steps(row: Row, outputs: dict[str, str]) -> Iterator[Step]:
    item = _item(object_in(row, "payload"))
    call_id = text_in(item, "call_id") or text_in(item, "id")
    match row.get("type"), item.get("type"):
        case "turn_context", _:
            yield Said("", text_in(item, "model"))
        case kind, _ if kind == _LEFT_BEHIND:
            yield Rewound(text_in(item, "turn_id"))
        case "event_msg", _:
            if steps := list(_event_steps(item)):
                outputs.pop(call_id, None)  # The call says the same, and must not be replayed too.
            yield from steps
        case _, "message" if item.get("role") == "assistant":
            yield Said("\n\n".join(texts_in(item, "content")))
        case _, "message":
            yield from _skills(texts_in(item, "content"))
        case _, "custom_tool_call_output" | "function_call_output":
            outputs[call_id] = "\n".join(texts_in(item, "output"))
        case _, kind if kind in _CALLS and call_id in outputs:
            yield from _call_steps(item, outputs.pop(call_id))


def _event_steps(event: Row) -> Iterator[Step]:
    succeeded = event.get("success") is True or event.get("status") == "completed"
    match event.get("type"):
        case "agent_message" | "AgentMessage":
            yield Said("\n\n".join(texts_in(event, "message") or texts_in(event, "content")))
        case "patch_apply_end" | "FileChange" if succeeded:
            yield from changes_reported(object_in(event, "changes"))
        case "exec_command_end" | "CommandExecution":
            output, code = text_in(event, "aggregated_output"), event.get("exit_code")
            yield from _command_steps(event, output, succeeded=code == 0)
        case "McpToolCall" if succeeded and not object_in(event, "result").get("isError"):
            name = f"mcp__{text_in(event, 'server')}__{text_in(event, 'tool')}"
            yield ToolCall(name, object_in(event, "arguments"))
        case "SubAgentActivity" if event.get("kind") == "completed":
            yield Reported(text_in(event, "agent_thread_id"))
        case "SubAgentActivity" | "collab_agent_spawn_end":
            yield Launched(text_in(event, "id"))
        case "turn_aborted":
            yield Interrupted()
        case "task_complete":
            yield Ended()


def _call_steps(call: Row, output: str) -> Iterator[Step]:
    arguments = parse_object(text_in(call, "arguments").encode(errors="replace")) or call
    tool = "__".join(filter(None, (text_in(call, "namespace").rstrip("_"), text_in(call, "name"))))
    if _PATCH_APPLIED in output:
        yield from changes_in_patch(_script(arguments))
    elif call.get("name") in _SHELL_TOOLS:
        report = parse_object(output.encode(errors="replace")) or {}
        heading, _, printed = output.partition("\nOutput:\n")
        failed = re.search(r'(?:[Ee]xit.code"?:|exited with code) ?-?[1-9]', heading)
        yield from _command_steps(arguments, text_in(report, "output") or printed, not failed)
    elif tool.startswith("mcp__") and not re.search(
        r'^err|call (error|failed)|rror": ?true', output
    ):
        yield ToolCall(tool, arguments)


def _command_steps(command: Row, output: str, succeeded: bool) -> Iterator[Step]:
    folder = text_in(command, "workdir") or text_in(command, "cwd")
    if folder.startswith("file://"):
        from urllib.parse import unquote

        folder = unquote(folder.removeprefix("file://"))
    yield from deeds_of(_script(command), folder, succeeded=succeeded)
    for step in skills_read_by(_script(command), folder, output) if succeeded else ():
        yield step
        if isinstance(step, Opened) and (plugin := re.search(_IN_PLUGIN, step.skill.folder)):
            yield Invoked(f"{plugin[1]}:{step.skill.name}")  # As `$name` would have it.


def _script(arguments: Row) -> str:
    """A tool's own input, or the command that it was to run."""
    match arguments:
        case {"input": str(script)} | {"cmd": str(script)} | {"command": str(script)}:
            return script
        case {"command": [_, "-c" | "-lc", str(script)] | ["apply_patch", str(script)]}:
            return script
        case {"command": list(words)}:
            return " ".join(json.dumps(word, ensure_ascii=False) for word in words)
    return ""


def _skills(texts: list[str]) -> Iterator[LoadedSkill]:
    """Codex answers `$name` in a prompt by adding the skill's text as a message."""
    for text in texts:
        if text.startswith("<skill>") and os.path.isabs(path := tagged(text, "path")):
            body = text.partition("</path>")[2].rpartition("</skill>")[0].strip()
            yield LoadedSkill(tagged(text, "name"), os.path.dirname(path), body or None)
