"""From a hook's payload to the turn that it ends. One module translates each harness's rows."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from core.errors import OutcomeError
from hook.readers.steps import Event
from hook.readers.stop import Stop, parse_stop
from hook.readers.walk import Walk
from hook.readers.written import written_files
from hook.turn import Turn

_HARNESS_NAMES = {"claude": "claude-code", "codex": "codex", "gemini": "gemini-cli"}


class Reader(Protocol):
    """What each harness's module offers."""

    def events_backwards(self, transcript: Path, stop: Stop) -> Iterator[list[Event]]:
        """For each row, newest first, its events in the order in which they happened."""

    def subagent_transcripts(self, transcript: Path, stop: Stop) -> Iterable[Path]: ...


def read_turn(harness: str, payload: bytes, fired_at: float) -> Turn | None:
    """The turn that had just ended at `fired_at`, or None if the agent had none of its own."""
    if harness not in _HARNESS_NAMES:
        raise OutcomeError(f"Unknown harness. Use one of: {', '.join(_HARNESS_NAMES)}.")
    stop = parse_stop(payload, fired_at)
    if stop.by_subagent:
        return None
    walk = Walk(fired_at)
    problem = _read_transcripts(cast(Reader, import_module(f"{__name__}.{harness}")), stop, walk)
    if walk.saw_only_subagents:
        return None
    reply = stop.reply or walk.reply
    if not reply and not walk.changes:
        if problem:
            raise OutcomeError(f"{problem} The hook's input holds no reply either.")
        return None
    cwd = stop.cwd or (walk.prompt.cwd if walk.prompt else "")
    if not cwd:
        raise OutcomeError("The hook's input names no working directory.")
    if not problem and not walk.prompt:
        problem = "The transcript holds no prompt for this turn."
    return Turn(
        harness=_HARNESS_NAMES[harness],
        session_id=stop.session_id,
        turn_id=f"{stop.session_id}:{_turn_key(stop, walk, reply)}",
        cwd=cwd,
        request=walk.request or stop.prompt,
        reply=reply,
        model=stop.model or walk.model or None,
        started_at=walk.started_at,
        next_prompt_at=walk.next_prompt_at,
        skills=walk.skills,
        written=written_files(walk.changes, cwd),
        said_before=tuple(text for text in walk.long_messages if text not in reply),
        problems=(problem,) if problem else (),
    )


def _read_transcripts(reader: Reader, stop: Stop, walk: Walk) -> str | None:
    """Fill `walk` as far as the files allow, and say what went wrong, if anything."""
    if stop.transcript is None:
        return "The hook's input names no transcript."
    try:
        walk.read_agent(reader.events_backwards(stop.transcript, stop))
    except OSError as error:
        return f"The transcript could not be read: {error.strerror}."
    if walk.started_at is None:
        return None
    problem = None
    for path in reader.subagent_transcripts(stop.transcript, stop):
        try:
            if path.stat().st_mtime >= walk.started_at:
                walk.read_subagent(reader.events_backwards(path, stop), since=walk.started_at)
        except OSError as error:
            problem = f"A subagent's transcript could not be read: {error.strerror}."
    return problem


def _turn_key(stop: Stop, walk: Walk, reply: str) -> str:
    if key := stop.turn_id or (walk.prompt and walk.prompt.id):
        return key
    from hashlib import sha256  # Slow to load, and needed only when the transcript fails us.

    return sha256(ascii((walk.request or stop.prompt, reply)).encode()).hexdigest()[:32]
