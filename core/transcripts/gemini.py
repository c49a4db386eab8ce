"""Gemini CLI's chat file has a row for each message, written again when the message grows."""

import errno
import math
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, pairwise
from pathlib import Path

from core.transcripts.jsonl import (
    Row,
    first_rows,
    open_regular,
    parse_object,
    rows_backwards,
    unix_time,
)
from core.transcripts.shell import deeds_of
from core.transcripts.steps import (
    Event,
    Instructions,
    Interrupted,
    Launched,
    LoadedSkill,
    Prompt,
    Replaced,
    Rewound,
    Said,
    Step,
    ToolCall,
    WrittenFile,
    object_in,
    objects_in,
    text_in,
    texts_in,
    untagged,
)
from core.transcripts.turn import Stop

MAX_DOCUMENT_BYTES = 4 << 20
_SKILL_TOOL = "activate_skill"
_CONTEXT_TAGS = ("session_context", "hook_context", "state_snapshot")
_CONTEXT_FILE = r"(?s)--- Context from: ([^\n]+) ---\n(.*?)\n--- End of Context from: \1 ---"
_WORKSPACE = r"Workspace Directories:\*\*\n +- (/.*)"
_NUDGE = "Please continue."  # What Gemini CLI says to a model that stopped halfway.
# It puts this in the model's mouth where two messages of the user would otherwise meet.
_FILLER = "[The previous response was interrupted before it completed.]"
_CANCELLED = "Request cancelled."


def events_backwards(transcript: Path, stop: Stop) -> Iterator[list[Event]]:
    # Another hook's objection is logged as if the user had typed it; the payload has the real one.
    awaited = stop.prompt.strip() if stop.continued else ""
    back_to: str | None = None  # The model has forgotten this message, and all after it.
    for message, older in pairwise(chain(_messages_backwards(transcript, stop), [{}])):
        at = unix_time(message.get("timestamp"))
        steps: list[Step] = []
        if back_to is not None:
            prompt = _prompt(message, stop) if message.get("type") == "user" else None
            steps += [Rewound(prompt.id)] if prompt else []
            back_to = None if message.get("id") == back_to else back_to
        elif "$rewindTo" in message:
            back_to = text_in(message, "$rewindTo")
        elif message.get("type") == "gemini":
            yield list(_agent_events(message, at))
            continue
        elif _is_cancel(message):
            steps.append(Interrupted())
        elif not (prompt := _prompt(message, stop)):
            steps += _skills_in(objects_in(message, "content"))
        elif stop.is_late(at) or _full_text(message).startswith(awaited):
            awaited = awaited if stop.is_late(at) else ""
            # `/name` activates its skill first, and only then sends the prompt.
            steps += [prompt, *_skills_in(objects_in(older, "content"))]
        yield [Event(at, step) for step in steps]


def subagent_transcripts(transcript: Path, stop: Stop) -> Iterable[Path]:
    return (transcript.parent / re.sub(r"[^\w-]", "_", stop.session_id)).glob("*.jsonl")


def project_folder(transcript: Path, stop: Stop, asked_in: str) -> str:
    with suppress(OSError), open_regular(transcript.parent.parent / ".project_root") as marker:
        return os.fsdecode(marker.readline().strip())
    named = (re.search(_WORKSPACE, _full_text(row)) for row in first_rows(transcript))
    return next((folder[1] for folder in named if folder), "")


def session_of(transcript: Path) -> str | None:
    is_document = transcript.suffix == ".json"
    first = _document(transcript) if is_document else next(first_rows(transcript), {})
    return None if first.get("kind") == "subagent" else text_in(first, "sessionId")


def instructions(transcript: Path, stop: Stop) -> tuple[Instructions, ...]:
    """They are in the first message, which is patched when the session is resumed."""
    for row, is_late in _rows(transcript, stop):
        for message in objects_in(object_in(row, "$patch"), "updates") or [row]:
            if not is_late and (text := _full_text(message)).startswith("<session_context>"):
                return tuple(Instructions(*found) for found in re.findall(_CONTEXT_FILE, text))
    return ()


def _messages_backwards(transcript: Path, stop: Stop) -> Iterator[Row]:
    """The latest form of each message of the user or the model, each cancel and each rewind."""
    seen: set[str] = set()
    for row, is_late in _rows(transcript, stop):
        key = text_in(row, "id")
        if _is_cancel(row) or ("$rewindTo" in row and not is_late):
            yield row
        elif row.get("type") in ("user", "gemini") and not (key and key in seen):
            seen.add(key)
            if row["type"] == "user" or _full_text(row) != _FILLER:
                yield row


def _rows(transcript: Path, stop: Stop) -> Iterator[tuple[Row, bool]]:
    """Each row, and whether it came after the hook. One with no time goes by the next that has."""
    if transcript.suffix == ".json":
        rows: Iterable[Row] = reversed(objects_in(_document(transcript), "messages"))
    else:
        rows = rows_backwards(transcript, abridge=True)
    at = math.inf
    for row in rows:
        at = unix_time(row.get("timestamp") or object_in(row, "$set").get("lastUpdated")) or at
        yield row, stop.is_late(at)


def _document(transcript: Path) -> Row:
    """Older versions keep the session as one JSON document, which cannot be read from its end."""
    with open_regular(transcript) as file:
        data = file.read(MAX_DOCUMENT_BYTES + 1)
    if len(data) > MAX_DOCUMENT_BYTES:
        raise OSError(errno.EFBIG, f"One JSON document of over {MAX_DOCUMENT_BYTES >> 20} MiB")
    return parse_object(data) or {}


def _is_cancel(row: Row) -> bool:
    return row.get("type") == "info" and _full_text(row) == _CANCELLED


def _prompt(message: Row, stop: Stop) -> Prompt | None:
    if any("functionResponse" in part for part in objects_in(message, "content")):
        return None
    # `displayContent` is what the user typed, before files and commands were expanded into it.
    texts = texts_in(message, "displayContent") or texts_in(message, "content")
    typed = (untagged(text, *_CONTEXT_TAGS) for text in texts if not text.startswith("System: "))
    text = "\n\n".join(filter(None, typed))
    if not text or _full_text(message) == _NUDGE != stop.prompt:
        return None
    return Prompt(text_in(message, "id") or text_in(message, "timestamp"), text)


def _full_text(message: Row) -> str:
    """The message as a hook's payload gives it."""
    if isinstance(text := message.get("content"), str):
        return text.strip()
    return "".join([text_in(part, "text") for part in objects_in(message, "content")]).strip()


def _agent_events(message: Row, at: float | None) -> Iterator[Event]:
    yield Event(at, Said(_full_text(message), text_in(message, "model")))
    for call in objects_in(message, "toolCalls"):
        if call.get("status") == "success":
            called_at = unix_time(call.get("timestamp")) or at
            if call.get("name") != _SKILL_TOOL:
                yield Event(called_at, Launched(text_in(call, "id")))
            yield from (Event(called_at, step) for step in _call_steps(call))


def _call_steps(call: Row) -> Iterator[Step]:
    tool, arguments = text_in(call, "name"), object_in(call, "args")
    path = text_in(arguments, "file_path")
    if tool == "write_file":
        yield WrittenFile(path, text_in(arguments, "content"))
    elif tool == "replace":
        old, new = text_in(arguments, "old_string"), text_in(arguments, "new_string")
        # The tool creates a file if there is nothing to replace, and never replaces only some.
        yield Replaced(path, old, new, everywhere=True) if old else WrittenFile(path, new)
    elif tool == "run_shell_command":
        failed = re.search(
            r"\nExit Code: [1-9]", "\n".join(["", *_outputs(objects_in(call, "result"))])
        )
        script, folder = text_in(arguments, "command"), text_in(arguments, "dir_path")
        yield from deeds_of(script, folder, succeeded=not failed)
    elif tool == _SKILL_TOOL:
        shown = re.findall(r"loaded from `(/[^`\n]+)`", text_in(call, "resultDisplay"))
        yield from (LoadedSkill(text_in(arguments, "name"), folder) for folder in shown[:1])
        yield from _skills_in(objects_in(call, "result"))
    elif tool == "complete_task":  # How a subagent gives its final message.
        result = object_in(arguments, "result")
        yield Said(text_in(arguments, "result") or "\n\n".join(text_in(result, k) for k in result))
    elif tool.startswith("mcp_") or text_in(call, "displayName").endswith("MCP Server)"):
        yield ToolCall(tool, arguments)


def _skills_in(parts: list[Row]) -> Iterator[LoadedSkill]:
    """From the tool's answer to the model, which ends with a listing of the skill's folder."""
    for output in _outputs(parts, _SKILL_TOOL):
        head, _, listing = output.rpartition("<available_resources>")
        name = re.match(r'<activated_skill name="([^"]+)"', head)
        folder = re.search(r"(?m)^ *(/.+)", listing)
        text = head.partition("<instructions>")[2].rpartition("</instructions>")[0].strip()
        if name and folder:
            yield LoadedSkill(name[1], os.path.normpath(folder[1]), text or None)


def _outputs(parts: list[Row], tool: str | None = None) -> Iterator[str]:
    for answer in (object_in(part, "functionResponse") for part in parts):
        if answer and tool in (None, answer.get("name")):
            yield text_in(object_in(answer, "response"), "output")
