"""Reading spooled turns and keeping those that matter.

Most turns are ordinary coding, and end here without the database or any library being imported.
"""

import json
import os
from pathlib import Path
from typing import NamedTuple

from core.artifacts import registry
from core.artifacts.project import Project, find_project
from core.errors import OutcomeError
from core.files import locked, write_atomically
from core.home import Home
from core.stakes.classifier import Assessment
from core.stakes.model import load_model
from core.stakes.output import assess_turn, with_shown_draft
from core.stakes.surfaces import Surface, infer_surface
from hook import session_log, spool
from hook.errorlog import log_error
from hook.jsonl import Row, parse_object
from hook.readers import read_turn
from hook.session_log import Event
from hook.turn import Turn

_ASSUMED_TURN_SECONDS = 60  # How far back the log is read when the prompt's time is not known.


class Catch(NamedTuple):
    """A high-stakes turn."""

    turn: Turn
    project: Project
    started_at: float
    fired_at: float
    output: str
    surface: Surface
    stake: Row  # The classifier's event: an outside one's, or ours in the same shape.
    events: list[Event]  # What the session log held for the turn when it was read.


def triage_spool(home: Home) -> None:
    with locked(home.lock_file("triage")):
        spool.sweep(home)
        for file in spool.waiting(home, spool.TURN):
            try:
                _triage(home, file)
            except Exception as error:  # One bad turn must not block the others.
                if spool.is_out_of_space(error):
                    raise
                log_error(home, "read", error)
                _set_aside(file)


def _triage(home: Home, file: Path) -> None:
    try:
        turn = read_turn(spool.harness_of(file), file.read_bytes(), spool.fired_at(file))
    except OutcomeError as not_a_turn:
        log_error(home, "read", not_a_turn)
        turn = None
    if turn and (catch := _assess(home, turn, spool.fired_at(file))):
        from hook.parcel import pack

        write_atomically(file.with_suffix(spool.ENTRY), pack(home, catch))
    file.unlink()


def _assess(home: Home, turn: Turn, fired_at: float) -> Catch | None:
    project = find_project(Path(turn.cwd), home.user)
    wishes = registry.preferences(home, project)
    if not wishes.capture:
        return None
    for problem in turn.problems:
        log_error(home, "read", problem)
    started_at = turn.started_at or fired_at - _ASSUMED_TURN_SECONDS
    events = session_log.events_since(session_log.find_log(project.root), started_at)
    events = [e for e in events if turn.next_prompt_at is None or e.at < turn.next_prompt_at]
    model, _ = load_model(home.model)
    reply = with_shown_draft(turn.request, turn.reply, turn.said_before)
    written = _written_in(project, turn)
    ours, output = assess_turn(turn.request, reply, written, model, wishes.always, wishes.never)
    outside = session_log.deciding_stake(events, turn.session_id, fired_at)
    if outside and not ours.by_phrase:
        stake = outside.row
        surface = infer_surface(session_log.matched_rules(stake), output)
    else:
        stake, surface = _as_event(ours), ours.surface
    if not session_log.says_high(stake):
        return None
    return Catch(turn, project, started_at, fired_at, output, surface, stake, events)


def _written_in(project: Project, turn: Turn) -> list[tuple[str, str]]:
    """Oldest first, and named from the project: one kept under `~/docs` still holds drafts."""
    return [
        (os.path.realpath(path).removeprefix(f"{project.root}/"), content)
        for path, content in reversed(turn.written)
    ]


def _as_event(assessment: Assessment) -> Row:
    return {
        "event": session_log.STAKE,
        "classifier": "built-in",
        "stake": "high" if assessment.high else "low",
        "matched_rules": list(assessment.reasons),
        "probability": round(assessment.probability, 3),
    }


def _set_aside(file: Path) -> None:
    """Keep the turn for `outcome sync` to try again, but not its secrets."""
    from core.entries.composing import MAX_OUTPUT
    from core.redaction import redact

    payload = parse_object(file.read_bytes()) or {}
    masked = {
        name: redact(value, MAX_OUTPUT) if isinstance(value, str) else value
        for name, value in payload.items()
        if isinstance(value, str | bool)
    }
    write_atomically(spool.rejected_name(file), json.dumps(masked).encode())
    file.unlink()
