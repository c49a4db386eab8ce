"""Every finished turn of a transcript, as the hook would have read each when it ended."""

import math
from collections.abc import Iterator
from functools import cache, partial
from itertools import tee
from pathlib import Path

from core.errors import OutcomeError
from core.harnesses.model import Harness
from core.transcripts.jsonl import first_rows, unix_time
from core.transcripts.steps import Event, LoadedSkill, Prompt, Said, Woken
from core.transcripts.turn import Stop, Turn
from hook.reading import EARLIER_PROMPTS, read_subagents, turn_from
from hook.reading.walk import Walk, is_note

MAX_HELD_CHARS = 40_000_000  # Of a session's requests, replies and prose. Not of its code.
_STOPPING_SECONDS = 5
_HALF_DAY = 43_200  # Subagents are looked for this often, as a harness may file them by day.

_Rows = Iterator[list[Event]]


class TooMuchTextError(OutcomeError):
    """A session holds more than a backfill keeps in memory."""


def past_turns(
    agent: Harness, transcript: Path, session: str, since: float
) -> list[tuple[Turn, float]]:
    """Those that ended after `since`, oldest first, each with that time. It is read once."""
    whole = Stop(math.inf, session, transcript=transcript)
    subagents = cache(partial(_subagents, agent, transcript, whole))
    turns, held = [], 0
    for walk in _walks(filter(None, agent.events_backwards(transcript, whole)), since):
        stop = whole._replace(fired_at=walk.fired_at, cwd=walk.prompt.cwd if walk.prompt else "")
        if walk.work.launched or walk.work.reported:
            known = subagents(math.ceil(walk.fired_at / _HALF_DAY) * _HALF_DAY)
            at_work = (path for began, path in known if began <= walk.fired_at)
            read_subagents(agent, at_work, stop, walk)
        # What a session log says after the turn had ended, the hook would not have seen.
        walk.next_prompt_at = walk.fired_at + _STOPPING_SECONDS
        turn = turn_from(agent, stop, walk, [], is_past=True)
        turns.append((turn, walk.fired_at))
        if (held := held + _size(turn)) > MAX_HELD_CHARS:
            raise TooMuchTextError(f"{transcript} is too large.")
    prompts = [turn.prompt for turn, _ in turns]
    return [
        (turn._replace(earlier_prompts=partial(_after, prompts, number)), at)
        for number, (turn, at) in reversed(list(enumerate(turns)))
    ]


def _walks(rows: _Rows, since: float) -> Iterator[Walk]:
    """One from each place where the agent had the last word, as that is where a hook fires."""
    while True:
        rows, from_here = tee(rows)
        if not (events := _back_to_a_start(rows)):
            return
        # A skill can be loaded for the next prompt ahead of that prompt.
        last = next((e for e in events if not (is_note(e) or type(e.step) is LoadedSkill)), None)
        if last and last.at and last.at < since:
            return
        if last and last.at and isinstance(last.step, Said):
            # A row's time may be earlier than that of the one before it.
            walk = Walk(max(e.at for e in events[events.index(last) :] if e.at), continued=True)
            walk.read_agent(from_here)
            if walk.prompt:
                yield walk


def _back_to_a_start(rows: _Rows) -> list[Event]:
    """Newest first, to where the user or a background task's end set the agent to work."""
    events: list[Event] = []
    for row in rows:
        events += reversed(row)
        for _, step, by_subagent in row:
            if not by_subagent and (type(step) is Prompt or (type(step) is Woken and step.call)):
                return events
    return events


def _subagents(agent: Harness, transcript: Path, stop: Stop, at: float) -> list[tuple[float, Path]]:
    """Each with the time at which it began."""
    found = []
    for path in agent.subagent_transcripts(transcript, stop._replace(fired_at=at)):
        times = (unix_time(row.get("timestamp")) for row in first_rows(path))
        found.append((next(filter(None, times), math.inf), path))
    return found


def _after(prompts: list[str], number: int) -> list[str]:
    return prompts[number + 1 : number + 1 + EARLIER_PROMPTS]


def _size(turn: Turn) -> int:
    texts = (turn.request, turn.reply, *turn.said_before, *turn.delegated)
    deeds = (*(file.content for file in turn.written), *(str(call) for call in turn.calls))
    return sum(map(len, (*texts, *deeds)))
