"""A running start: what the hook would have kept, had it been there for the agents' last weeks."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from core.app import App
from core.drafts.memory import Memory, recall, remember
from core.drafts.model import DraftId
from core.errors import LedgerUnavailableError, OutcomeError
from core.files import locked
from core.harnesses import all_harnesses
from core.harnesses.model import Harness
from core.home import Home
from core.skills.publish import visit_project
from core.transcripts.turn import Turn
from hook import spool
from hook.capture import spooled_turn
from hook.capture.pipeline import SessionCapture
from hook.capture.spooled_turn import SpooledTurn
from hook.errorlog import describe, log_error
from hook.reading.past import TooMuchTextError, past_turns

_Timed = list[tuple[Turn, float]]


class Transcript(NamedTuple):
    changed_at: float
    size: int
    path: Path
    harness: Harness


class Skip(StrEnum):
    UNREADABLE = "unreadable"  # Also one that is cut off, or of an unknown shape.
    TOO_LARGE = "too-large"
    PROJECT_GONE = "project-gone"


@dataclass
class Findings:
    """The turns that the ledger lacks, oldest first. Their text is masked."""

    transcripts: int = 0
    turns: list[SpooledTurn] = field(default_factory=list)
    skipped: Counter[Skip] = field(default_factory=Counter)
    drafted_in: list[Transcript] = field(default_factory=list)


class _SkippedError(Exception):
    def __init__(self, reason: Skip) -> None:
        self.reason = reason


def transcripts_since(user: Path, since: float) -> list[Transcript]:
    """Those that were written to after that time, the longest left alone first."""
    found = [one for harness in all_harnesses() for one in _transcripts_of(harness, user)]
    return sorted((one for one in found if one.changed_at >= since), key=lambda one: one[:3])


def search(
    app: App,
    transcripts: list[Transcript],
    since: float,
    *,
    preview: bool,
    progress: Callable[[int], object] = int,
) -> Findings:
    """A preview writes nothing, and its turns credit no skill. `progress` is told of bytes read."""
    findings, firsts = Findings(len(transcripts)), dict[tuple[str, str], str]()
    lacking: dict[DraftId, SpooledTurn] = {}
    for transcript in transcripts:
        try:
            turns = _as_first_met(_read(transcript, since), firsts)
            if kept := _replay(app, turns, preview):
                findings.drafted_in.append(transcript)
                lacking |= {turn.entries[0].draft: turn for turn in kept}
        except _SkippedError as skipped:
            findings.skipped[skipped.reason] += 1
        except Exception as error:  # One odd transcript must not stop the others.
            if isinstance(error, LedgerUnavailableError) or spool.is_out_of_space(error):
                raise
            log_error(app.home, "backfill", f"{transcript.path}: {describe(error)}")
            findings.skipped[Skip.UNREADABLE] += 1
        progress(transcript.size)
    findings.turns = sorted(lacking.values(), key=lambda turn: turn.entries[0].timestamp)
    return findings


def store(app: App, turns: list[SpooledTurn], progress: Callable[[int], object] = int) -> None:
    """In the order of their times, so that a follow-up finds its thread. Each is stored whole."""
    places = {project: visit_project(app, project) for project in {t.project for t in turns}}
    for turn in turns:
        with locked(app.home.lock_file("delivery")):
            spooled_turn.store(app, turn, places[turn.project])
        progress(1)


def _replay(app: App, turns: _Timed, preview: bool) -> list[SpooledTurn]:
    """What the hook would have kept of one session, and the ledger lacks."""
    session = SessionCapture(app.home, Memory(), is_past=True, preview=preview)
    kept = [spooled for turn, at in turns if (spooled := session.capture(turn, at))]
    lacking = spooled_turn.unstored(app, kept) if kept else []
    if lacking and not preview:
        _remember(app.home, turns[-1][0], session.memory, lacking)
    return lacking


def _remember(home: Home, last: Turn, memory: Memory, added: list[SpooledTurn]) -> None:
    """The session may still be open. Its other messages may have been forgotten since."""
    ids = {entry.draft for turn in added for entry in turn.entries}
    memory = memory._replace(messages=tuple(one for one in memory.messages if one.id in ids))
    with locked(home.lock_file("triage")):
        if not recall(home, last.harness, last.session_id).turns:
            remember(home, last.harness, last.session_id, memory)


def _transcripts_of(harness: Harness, user: Path) -> Iterator[Transcript]:
    for path in harness.all_transcripts(user):
        if path.is_file():
            found = path.stat()
            yield Transcript(found.st_mtime, found.st_size, path, harness)


def _read(transcript: Transcript, since: float) -> _Timed:
    _, _, path, harness = transcript
    try:
        session = harness.session_of(path)
        turns = past_turns(harness, path, session, since) if session else []
    except TooMuchTextError:
        raise _SkippedError(Skip.TOO_LARGE) from None
    except (OSError, OutcomeError):
        raise _SkippedError(Skip.UNREADABLE) from None
    if session == "" or (not turns and _is_cut_off(transcript)):
        raise _SkippedError(Skip.UNREADABLE)
    present = {folder for folder in {turn.cwd for turn, _ in turns} if Path(folder).is_dir()}
    if turns and not present:  # Its wishes are gone with it.
        raise _SkippedError(Skip.PROJECT_GONE)
    return [(turn, at) for turn, at in turns if turn.cwd in present]


def _is_cut_off(transcript: Transcript) -> bool:
    with transcript.path.open("rb") as file:
        file.seek(max(transcript.size - 1, 0))
        return file.read(1) not in (b"\n", b"}")


def _as_first_met(turns: _Timed, firsts: dict[tuple[str, str], str]) -> _Timed:
    """A fork holds a copy of its parent's turns, which must not count twice."""
    renamed = []
    for turn, at in turns:
        key = turn.turn_id.removeprefix(f"{turn.session_id}:")
        session = firsts.setdefault((f"{key} {turn.started_at}", turn.harness), turn.session_id)
        renamed.append((turn._replace(session_id=session, turn_id=f"{session}:{key}"), at))
    return renamed
