"""Codex's rollout file: rows of `{timestamp, type, payload}`.

Older versions log events such as `user_message`, and newer ones an `item_completed` for each.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from hook.jsonl import Row, parse_object, rows_backwards, unix_time
from hook.readers.patches import changes_in_diff, changes_in_patch
from hook.readers.steps import (
    Change,
    Event,
    Prompt,
    Removed,
    Said,
    Step,
    object_in,
    tagged,
    text_in,
    texts_in,
)
from hook.readers.stop import Stop
from hook.turn import LoadedSkill, WrittenFile

_PATCH_APPLIED = "Success. Updated the following files"
_NOT_A_REQUEST = ("<environment_context>", "<user_instructions>", "<hook_prompt")
# The editor extension puts the open tabs and the selection above this heading.
_REQUEST_HEADING = "## My request for Codex:"


def events_backwards(transcript: Path, stop: Stop) -> Iterator[list[Event]]:
    applied: set[str] = set()  # Read backwards, a tool's result comes before its call.
    for row in rows_backwards(transcript, abridge=True):
        payload = object_in(row, "payload")
        steps: Iterable[Step] = ()
        match row.get("type"):
            case "turn_context":
                steps = [Said("", text_in(payload, "model"))]
            case "event_msg":
                steps = _event_steps(payload, text_in(row, "timestamp"), applied)
            case "response_item":
                steps = _item_steps(payload, applied)
        at = unix_time(row.get("timestamp"))
        yield [Event(at, step) for step in steps]


def subagent_transcripts(transcript: Path, stop: Stop) -> Iterable[Path]:
    """None: a subagent's rollout is filed by date, among those of every other session."""
    return ()


def _event_steps(payload: Row, timestamp: str, applied: set[str]) -> Iterator[Step]:
    event = object_in(payload, "item") if payload.get("type") == "item_completed" else payload
    text = text_in(event, "message") or "\n\n".join(texts_in(event, "content"))
    match event.get("type"):
        case "user_message" | "UserMessage" if not text.startswith(_NOT_A_REQUEST):
            yield Prompt(timestamp, text.split(_REQUEST_HEADING, 1)[-1].strip())
        case "agent_message" | "AgentMessage":
            yield Said(text.strip())
        case "patch_apply_end" | "FileChange":
            changes = object_in(event, "changes")
            if changes and (event.get("success") is True or event.get("status") == "completed"):
                # The call says the same again, and an edit must not be replayed twice.
                applied.discard(text_in(event, "call_id") or text_in(event, "id"))
                yield from _reported_changes(changes)


def _item_steps(item: Row, applied: set[str]) -> Iterator[Step]:
    call_id = text_in(item, "call_id")
    match item.get("type"):
        case "message" if item.get("role") == "assistant":
            yield Said("\n\n".join(texts_in(item, "content")))
        case "message":
            yield from _skills(texts_in(item, "content"))
        case "custom_tool_call_output" | "function_call_output":
            if any(_PATCH_APPLIED in text for text in texts_in(item, "output")):
                applied.add(call_id)
        case "custom_tool_call" | "function_call" if call_id in applied:
            yield from changes_in_patch(_patch(item))


def _skills(texts: list[str]) -> Iterator[LoadedSkill]:
    """Codex answers `$name` in a prompt by adding the skill's text as a message."""
    for text in texts:
        if text.startswith("<skill>") and os.path.isabs(path := tagged(text, "path")):
            yield LoadedSkill(tagged(text, "name"), os.path.dirname(path))


def _patch(call: Row) -> str:
    """The tool's own input, or the shell command that carried the patch."""
    arguments = parse_object(text_in(call, "arguments").encode(errors="replace")) or call
    match arguments:
        case {"input": str(patch)} | {"cmd": str(patch)} | {"command": str(patch)}:
            return patch
        case {"command": [*_, str(patch)]}:
            return patch
    return ""


def _reported_changes(changes: Row) -> Iterator[Change]:
    for path in changes:
        change = object_in(changes, path)
        match change.get("type"):
            case "add":
                yield WrittenFile(path, text_in(change, "content"))
            case "delete":
                yield Removed(path)
            case "update":
                diff, moved_to = text_in(change, "unified_diff"), text_in(change, "move_path")
                yield from changes_in_diff(path, diff, moved_to)
