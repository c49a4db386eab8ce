"""Reading the payloads in the spool, and leaving in the place of each what is to be stored."""

import json
from pathlib import Path

from core.drafts.memory import recall, remember
from core.errors import OutcomeError
from core.files import locked, write_atomically
from core.home import Home
from core.transcripts.jsonl import parse_object
from core.transcripts.turn import Turn
from hook import spool
from hook.capture.pipeline import SessionCapture
from hook.errorlog import log_error
from hook.reading import read_turn


def triage_spool(home: Home) -> None:
    with locked(home.lock_file("triage")):
        spool.sweep(home)
        for file in spool.waiting(home, spool.TURN):
            try:
                if turn := _read(home, file):
                    _triage(home, file, turn)
                file.unlink()
            except Exception as error:  # One bad turn must not block the others.
                if spool.is_out_of_space(error):
                    raise
                log_error(home, "read", error)
                _set_aside(file)


def _read(home: Home, file: Path) -> Turn | None:
    try:
        return read_turn(spool.harness_of(file), file.read_bytes(), spool.fired_at(file))
    except OutcomeError as not_a_turn:
        log_error(home, "read", not_a_turn)
        return None


def _triage(home: Home, file: Path, turn: Turn) -> None:
    """The drafts are written before the memory, so a turn that is cut off can be read again."""
    memory = recall(home, turn.harness, turn.session_id)
    session = SessionCapture(home, memory)
    for problem in turn.problems if session.is_wanted(turn) else ():
        log_error(home, "read", problem)
    spooled = session.capture(turn, spool.fired_at(file))
    if spooled and not memory.turns and (parent := turn.forked_from()):  # Slow to find out.
        session = SessionCapture(home, recall(home, turn.harness, parent))
        spooled = session.capture(turn, spool.fired_at(file))
    if spooled:
        write_atomically(file.with_suffix(spool.ENTRY), spooled.pack())
    if session.memory != memory:
        remember(home, turn.harness, turn.session_id, session.memory)


def _set_aside(file: Path) -> None:
    """Keep the turn for `outcome sync` to try again, but not its secrets."""
    from core.intake.composing import MAX_OUTPUT
    from core.redaction import redact

    payload = parse_object(file.read_bytes()) or {}
    masked = {
        name: redact(value, MAX_OUTPUT) if isinstance(value, str) else value
        for name, value in payload.items()
        if isinstance(value, str | bool)
    }
    write_atomically(spool.rejected_name(file), json.dumps(masked).encode())
    file.unlink()
