"""Watching session logs for the verdicts on recent entries, which may land minutes late."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from core.app import App
from core.files import write_atomically
from core.home import Home
from core.review import critic
from core.transcripts.jsonl import Row
from hook.critic.session_log import STAKE, Awaiting, LogEvent, events_since
from hook.errorlog import log_error

_OPEN, _CLOSED = ".open", ".closed"


def watch(home: Home, log: Path, turn: Awaiting) -> None:
    file = home.awaiting_verdict / (turn.entry_key.replace(":", "-") + _OPEN)
    if not file.exists():
        write_atomically(file, json.dumps([str(log), *turn]).encode())


def attach_verdicts(app: App) -> None:
    by_log: dict[Path, dict[Path, Awaiting]] = defaultdict(dict)
    for file in app.home.awaiting_verdict.glob("[!.]*"):
        try:
            log, *turn = json.loads(file.read_bytes())
            watched = Awaiting(*turn)
            by_log[Path(log)][file] = watched
        except (ValueError, TypeError):  # Left in place, it would hold up every later verdict.
            log_error(app.home, "verdict", f"{file} was damaged, and is deleted.")
            file.unlink()
    for log, watches in by_log.items():
        _attach_from(app, log, watches)


def _attach_from(app: App, log: Path, watches: dict[Path, Awaiting]) -> None:
    """A closed watch lingers while an open one overlaps it, so that it keeps its own verdict."""
    now = app.now().timestamp()
    open_turns = {file: turn for file, turn in watches.items() if file.suffix == _OPEN}
    open_keys = {turn.entry_key for turn in open_turns.values()}
    events = events_since(log, min(turn.started_at for turn in watches.values()))
    verdicts = _match(list(watches.values()), events)
    if news := {key: row for key, row in verdicts.items() if key in open_keys}:
        critic.attach(app, news)
    still_open = [turn for turn in open_turns.values() if turn.until > now]
    for file, turn in watches.items():
        if not any(other.started_at <= turn.until for other in still_open):
            file.unlink()
        elif turn not in still_open:
            file.rename(file.with_suffix(_CLOSED))


def _match(turns: Sequence[Awaiting], events: Sequence[LogEvent]) -> dict[str, Row | None]:
    """Each verdict goes to one turn. A turn's last counts, until another turn is classified.

    A turn maps to None if every verdict that could have been its own went to another.
    """
    in_order = sorted(turns, key=lambda turn: (turn.ended_at, turn.fired_at))
    verdicts: dict[str, Row | None] = {}
    settled: set[Awaiting] = set()
    for event in events:
        possible = [turn for turn in in_order if turn.could_own(event) and turn not in settled]
        if event.row["event"] == STAKE:
            settled.update(
                t for t in possible if verdicts.get(t.entry_key) and t.fired_at < event.at
            )
        elif possible:
            for turn in possible:
                verdicts.setdefault(turn.entry_key, None)
            verdicts[_likeliest(possible, event, verdicts).entry_key] = event.row
    return verdicts


def _likeliest(turns: list[Awaiting], event: LogEvent, verdicts: dict[str, Row | None]) -> Awaiting:
    """One that is stopping; else the last to end, unless it has its verdict and another runs."""
    ended = [turn for turn in turns if turn.ended_at <= event.at]
    running = turns[len(ended) :]
    if stopping := [turn for turn in ended if event.at <= turn.fired_at]:
        return stopping[0]
    if running and (not ended or verdicts[ended[-1].entry_key]):
        return running[0]
    return ended[-1]
