"""From a hook's payload to the turn that it ends, whichever harness's rows tell of it."""

import math
import os
import time
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import TypeVar

from core.errors import OutcomeError
from core.harnesses import harness_named
from core.harnesses.model import Harness
from core.transcripts.turn import Completeness, Stop, Turn, parse_stop
from hook.reading.study import followed
from hook.reading.walk import Walk, earlier_prompts
from hook.reading.written import written_files

WAIT_SECONDS = 3  # After the hook fired, for the harness to finish writing the turn.
NO_TRANSCRIPT = "The hook's input names no transcript."
EARLIER_PROMPTS = 10
_POLL_SECONDS = 0.05

_Found = TypeVar("_Found")


def read_turn(harness: str, payload: bytes, fired_at: float) -> Turn | None:
    """The turn that had just ended at `fired_at`, or None if the agent had none of its own."""
    agent, stop = harness_named(harness), parse_stop(payload, fired_at)
    if stop.by_subagent:
        return None
    walk = Walk(fired_at, stop.continued)
    try:
        transcript = _await_transcript(agent, stop)
        stop = stop._replace(transcript=transcript)
        walk.read_agent(agent.events_backwards(transcript, stop))
        problems = read_subagents(agent, agent.subagent_transcripts(transcript, stop), stop, walk)
    except OSError as error:
        problems = [f"The transcript could not be read: {error.strerror}."]
    except OutcomeError as error:
        problems = [str(error)]
    if walk.saw_only_subagents:
        return None
    if not (stop.reply or walk.reply or walk.changes or walk.calls or walk.delegated):
        if problems:
            raise OutcomeError(f"{problems[0]} The hook's input holds no reply either.")
        return None
    if not problems and not walk.prompt:
        problems = ["The transcript holds no prompt for this turn."]
    if walk.work.overflowed:
        problems.append("The turn is too large. Its oldest drafts were not read.")
    return turn_from(agent, stop, walk, problems)


def turn_from(
    agent: Harness, stop: Stop, walk: Walk, problems: list[str], *, is_past: bool = False
) -> Turn:
    cwd, since = _project_folder(agent, stop, walk), walk.worked_since or stop.fired_at
    reply, request = stop.reply or walk.reply, walk.request or stop.prompt
    walk.work.loaded += followed(walk.work, walk.words, cwd)
    return Turn(
        harness=agent.name,
        session_id=stop.session_id,
        turn_id=f"{stop.session_id}:{_turn_key(stop, walk, request, reply)}",
        cwd=cwd,
        request=request,
        reply=reply,
        model=stop.model or walk.model or None,
        started_at=walk.started_at,
        next_prompt_at=walk.next_prompt_at,
        skills=walk.skills,
        written=written_files(walk.changes, cwd, since, stop.fired_at if is_past else math.inf),
        said_before=tuple(text for text in walk.long_messages if text not in reply),
        problems=tuple(problems),
        calls=tuple(walk.calls),
        delegated=tuple(walk.delegated),
        prompt=walk.words or stop.prompt,
        moved_to=stop.cwd if stop.cwd not in ("", cwd) else None,
        rewound=tuple(f"{stop.session_id}:{key}" for key in walk.rewound),
        instructions=_on_demand(stop, lambda file: agent.instructions(file, stop), ()),
        earlier_prompts=_on_demand(stop, lambda file: _earlier_prompts(agent, file, stop), ()),
        forked_from=_on_demand(stop, agent.forked_from, None),
    )


def _on_demand(stop: Stop, read: Callable[[Path], _Found], nothing: _Found) -> Callable[[], _Found]:
    def found() -> _Found:
        try:
            return read(stop.transcript) if stop.transcript else nothing
        except OSError:  # The turn's `problems` tell of a transcript that cannot be read.
            return nothing

    return found


def _earlier_prompts(agent: Harness, transcript: Path, stop: Stop) -> tuple[str, ...]:
    prompts = earlier_prompts(agent.events_backwards(transcript, stop), stop.fired_at)
    return tuple(islice(prompts, EARLIER_PROMPTS))


def _await_transcript(agent: Harness, stop: Stop) -> Path:
    while True:
        transcript, progress = _locate(agent, stop)
        is_recent = 0 <= time.time() - stop.fired_at < WAIT_SECONDS
        if transcript is None:
            raise OutcomeError(NO_TRANSCRIPT)
        if progress is Completeness.WRITTEN or not is_recent:
            break
        time.sleep(_POLL_SECONDS)
    if progress is Completeness.MISSING:
        raise OutcomeError("The transcript ends before this turn.")
    return transcript


def _locate(agent: Harness, stop: Stop) -> tuple[Path | None, Completeness]:
    """The reported path may be of another folder or session, after a worktree or a resume."""
    reported = stop.transcript
    progress = _progress(agent, reported, stop)
    is_elsewhere = reported and stop.session_id[:8] not in reported.name
    if progress is Completeness.WRITTEN and not is_elsewhere:
        return reported, progress
    found = agent.find_transcript(stop.session_id, reported) or reported
    return found, progress if found == reported else _progress(agent, found, stop)


def _progress(agent: Harness, transcript: Path | None, stop: Stop) -> Completeness:
    if transcript is None or not os.path.isfile(transcript):
        return Completeness.UNSURE
    return agent.progress(transcript, stop)


def read_subagents(
    agent: Harness, transcripts: Iterable[Path], stop: Stop, walk: Walk
) -> list[str]:
    """What went wrong, if anything."""
    if (since := walk.worked_since) is None:
        return []
    problems = set()
    for path in transcripts:
        has_reported = any(subagent in path.name for subagent in walk.work.reported)
        try:
            if has_reported or path.stat().st_mtime >= since:
                walk.read_subagent(agent.events_backwards(path, stop), since, has_reported)
        except OSError as error:
            problems.add(f"A subagent's transcript could not be read: {error.strerror}.")
    return sorted(problems)


def _project_folder(agent: Harness, stop: Stop, walk: Walk) -> str:
    """The first that is still there. A session opened in the home folder may go to a project."""
    asked_in = walk.prompt.cwd if walk.prompt else ""
    opened_in = stop.transcript and agent.project_folder(stop.transcript, stop, asked_in)
    named = [folder for folder in (opened_in, stop.cwd, asked_in) if folder]
    if not named:
        raise OutcomeError("The hook's input names no working directory.")
    present = [folder for folder in named if os.path.isdir(folder)]
    projects = [folder for folder in present if folder not in ("/", os.path.expanduser("~"))]
    return (projects or present or named)[0]


def _turn_key(stop: Stop, walk: Walk, request: str, reply: str) -> str:
    if key := stop.turn_id or (walk.prompt and walk.prompt.id) or stop.prompt_id:
        return key
    from hashlib import sha256  # Slow to load, and needed only when the transcript fails us.

    return sha256(ascii((request, reply)).encode()).hexdigest()[:32]
