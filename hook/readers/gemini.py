"""Gemini CLI's chat file: one row for each message, written again whenever the message grows."""

import errno
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path

from hook.jsonl import Row, open_regular, parse_object, rows_backwards, unix_time
from hook.readers.steps import (
    Edit,
    Event,
    Prompt,
    Said,
    Step,
    object_in,
    objects_in,
    text_in,
    texts_in,
)
from hook.readers.stop import Stop
from hook.turn import LoadedSkill, WrittenFile

MAX_DOCUMENT_BYTES = 4 << 20
_SKILL_TOOL = "activate_skill"
_NOT_A_REQUEST = ("<session_context>", "<hook_context>", "<state_snapshot>", "System: ")
_NUDGE = "Please continue."  # What Gemini CLI says to a model that stopped halfway.


def events_backwards(transcript: Path, stop: Stop) -> Iterator[list[Event]]:
    # Another hook's objection is logged as if the user had typed it; the payload has the real one.
    awaited = stop.prompt.strip() if stop.continued else ""
    for message, older in pairwise(chain(_messages_backwards(transcript), [{}])):
        at = unix_time(message.get("timestamp"))
        events: list[Event] = []
        if message["type"] == "gemini":
            events += _agent_events(message, at)
        elif prompt := _prompt(message, stop):
            is_late = at is not None and at > stop.fired_at
            if is_late or _full_text(message).startswith(awaited):
                awaited = awaited if is_late else ""
                # `/name` activates its skill first, and only then sends the prompt.
                steps: list[Step] = [prompt, *_skills_in(objects_in(older, "content"))]
                events += [Event(at, step) for step in steps]
        else:
            events += [Event(at, skill) for skill in _skills_in(objects_in(message, "content"))]
        yield events


def subagent_transcripts(transcript: Path, stop: Stop) -> Iterable[Path]:
    return (transcript.parent / re.sub(r"[^\w-]", "_", stop.session_id)).glob("*.jsonl")


def _messages_backwards(transcript: Path) -> Iterator[Row]:
    """The latest form of each message of the user or the model."""
    if transcript.suffix == ".json":
        rows: Iterable[Row] = reversed(_document_messages(transcript))
    else:
        rows = rows_backwards(transcript, abridge=True)
    seen: set[str] = set()
    for row in rows:
        key = text_in(row, "id")
        if row.get("type") in ("user", "gemini") and not (key and key in seen):
            seen.add(key)
            yield row


def _document_messages(transcript: Path) -> list[Row]:
    """Older versions keep the session as one JSON document, which cannot be read from its end."""
    with open_regular(transcript) as file:
        data = file.read(MAX_DOCUMENT_BYTES + 1)
    if len(data) > MAX_DOCUMENT_BYTES:
        raise OSError(errno.EFBIG, f"One JSON document of over {MAX_DOCUMENT_BYTES >> 20} MiB")
    return objects_in(parse_object(data) or {}, "messages")


def _prompt(message: Row, stop: Stop) -> Prompt | None:
    if any("functionResponse" in part for part in objects_in(message, "content")):
        return None
    # `displayContent` is what the user typed, before files and commands were expanded into it.
    texts = texts_in(message, "displayContent") or texts_in(message, "content")
    text = "\n\n".join(text for text in texts if not text.startswith(_NOT_A_REQUEST))
    if not text or _full_text(message) == _NUDGE != stop.prompt:
        return None
    return Prompt(text_in(message, "id") or text_in(message, "timestamp"), text)


def _full_text(message: Row) -> str:
    """The message as a hook's payload gives it."""
    parts = (text_in(part, "text") for part in objects_in(message, "content"))
    return (text_in(message, "content") or "".join(parts)).strip()


def _agent_events(message: Row, at: float | None) -> Iterator[Event]:
    yield Event(at, Said(_full_text(message), text_in(message, "model")))
    for call in objects_in(message, "toolCalls"):
        if call.get("status") == "success":
            called_at = unix_time(call.get("timestamp")) or at
            yield from (Event(called_at, step) for step in _call_steps(call))


def _call_steps(call: Row) -> Iterator[Step]:
    tool, arguments = text_in(call, "name"), object_in(call, "args")
    path = text_in(arguments, "file_path")
    if tool == "write_file":
        yield WrittenFile(path, text_in(arguments, "content"))
    elif tool == "replace":
        old, new = text_in(arguments, "old_string"), text_in(arguments, "new_string")
        # The tool creates a file if there is nothing to replace, and never replaces only some.
        yield Edit(path, old, new, everywhere=True) if old else WrittenFile(path, new)
    elif tool == _SKILL_TOOL:
        yield from _skills_in(objects_in(call, "result"))
        shown = re.findall(r"loaded from `(/[^`\n]+)`", text_in(call, "resultDisplay"))
        yield from (LoadedSkill(text_in(arguments, "name"), folder) for folder in shown[:1])


def _skills_in(parts: list[Row]) -> Iterator[LoadedSkill]:
    """From the tool's answer to the model, which ends with a listing of the skill's folder."""
    for part in parts:
        answer = object_in(part, "functionResponse")
        output = text_in(object_in(answer, "response"), "output")
        name = re.match(r'<activated_skill name="([^"]+)"', output)
        folder = re.search(r"(?m)^ *(/.+)", output.rpartition("<available_resources>")[2])
        if answer.get("name") == _SKILL_TOOL and name and folder:
            yield LoadedSkill(name[1], os.path.normpath(folder[1]))
