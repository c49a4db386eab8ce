"""One finished turn of an agent, whichever harness ran it, and the payload that tells of its end.

They are named tuples because every turn's worker imports them, and `dataclasses` is slow to load.
"""

import os
from collections.abc import Callable, Iterable
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from core.errors import OutcomeError
from core.text import clean
from core.transcripts.jsonl import parse_object
from core.transcripts.steps import Instructions, LoadedSkill, ToolCall, WrittenFile, text_in

STUDYING_SKILL = "improve-skill"  # A turn that loads it works on a skill, and not with one.
_NO_REPLY = "[no response text]"  # Gemini CLI's stand-in for an empty reply.


class Turn(NamedTuple):
    harness: str  # claude-code, codex or gemini-cli
    session_id: str
    turn_id: str  # The same each time the hook fires for this turn, and for no other turn.
    cwd: str  # The folder that the session was opened in.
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
    prompt: str = ""  # The user's words in this turn alone. `request` may hold earlier ones too.
    moved_to: str | None = None  # Where the agent's shell had gone by the end, if it left `cwd`.
    rewound: tuple[str, ...] = ()  # The ids of the turns that the user went back over just before.

    # These read further into the transcript when they are called, so a coding turn pays nothing.
    instructions: Callable[[], tuple[Instructions, ...]] = tuple  # The most general first.
    earlier_prompts: Callable[[], Iterable[str]] = tuple  # Each turn's `prompt`, newest first.
    forked_from: Callable[[], str | None] = lambda: None  # The session that this one began as.


class Stop(NamedTuple):
    """A text is empty where the harness does not give it."""

    fired_at: float
    session_id: str
    cwd: str = ""
    transcript: Path | None = None
    reply: str = ""
    prompt: str = ""
    turn_id: str = ""
    model: str = ""
    continued: bool = False  # Another hook refused an earlier stop of this turn.
    by_subagent: bool = False
    prompt_id: str = ""  # Of whatever last set the agent to work, which need not be the user.

    def is_late(self, at: float | None) -> bool:
        """The session may have moved on by the time that a worker reads it."""
        return at is not None and at > self.fired_at


class Completeness(Enum):
    """How much of a turn is in a transcript that is written after the fact."""

    WRITTEN = auto()
    UNSURE = auto()
    MISSING = auto()  # It ends on an earlier turn.


def parse_stop(payload: bytes, fired_at: float) -> Stop:
    fields = parse_object(payload)
    if fields is None:
        raise OutcomeError("The hook's input is not a JSON object.")
    session_id = text_in(fields, "session_id")
    transcript = clean(text_in(fields, "transcript_path"))
    if not session_id and not transcript:
        raise OutcomeError("The hook's input names neither a session nor a transcript.")
    reply = text_in(fields, "last_assistant_message") or text_in(fields, "prompt_response")
    return Stop(
        fired_at=fired_at,
        session_id=session_id or Path(transcript).stem,
        cwd=clean(text_in(fields, "cwd")),
        transcript=Path(os.path.expanduser(transcript)) if transcript else None,
        reply="" if reply.strip() in ("", _NO_REPLY) else reply,
        prompt=text_in(fields, "prompt"),
        turn_id=text_in(fields, "turn_id"),
        model=text_in(fields, "model"),
        continued=fields.get("stop_hook_active") is True,
        by_subagent=fields.get("hook_event_name") == "SubagentStop",
        prompt_id=text_in(fields, "prompt_id"),
    )
