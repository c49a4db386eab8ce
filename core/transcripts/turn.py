"""One finished turn of an agent, whichever harness ran it.

It is a named tuple because every turn's worker imports it, and `dataclasses` is slow to load.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from core.transcripts.steps import Instructions, LoadedSkill, ToolCall, WrittenFile

STUDYING_SKILL = "improve-skill"  # A turn that loads it works on a skill, and not with one.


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
