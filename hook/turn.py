"""One finished turn of an agent, whichever harness ran it.

These are named tuples because every turn's worker imports them, and `dataclasses` is slow to load.
"""

from collections.abc import Mapping
from typing import NamedTuple


class LoadedSkill(NamedTuple):
    name: str  # As the turn invoked it: `cold-email`, or `sales:cold-email` from a plugin.
    folder: str
    text: str | None = None  # What the model was given, if the transcript shows it.


class WrittenFile(NamedTuple):
    path: str
    content: str


class ToolCall(NamedTuple):
    """A call that succeeded, of a tool that is not the harness's own, such as an MCP server's."""

    name: str
    arguments: Mapping[str, object]


class Turn(NamedTuple):
    harness: str  # claude-code, codex or gemini-cli
    session_id: str
    turn_id: str  # The same each time the hook fires for this turn, and for no other turn.
    cwd: str
    request: str
    reply: str
    model: str | None = None
    started_at: float | None = None  # Unix time of the prompt, if the transcript gave it.
    next_prompt_at: float | None = None  # Set when the session has moved on since.
    skills: tuple[LoadedSkill, ...] = ()
    written: tuple[WrittenFile, ...] = ()
    said_before: tuple[str, ...] = ()  # Its last long messages but the reply, newest first.
    problems: tuple[str, ...] = ()  # For the error log: what could not be read. Never user text.
    calls: tuple[ToolCall, ...] = ()  # Oldest first.
    delegated: tuple[str, ...] = ()  # Each subagent's final message, oldest first.
