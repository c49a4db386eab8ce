"""Watching session logs for the verdicts on recent entries."""

import json
from collections import defaultdict
from pathlib import Path

from core.app import App
from core.files import write_atomically
from core.home import Home
from core.review import critic
from hook.critic.session_log import events_since
from hook.critic.verdict_matching import Awaiting, match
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
    verdicts = match(list(watches.values()), events)
    if news := {key: row for key, row in verdicts.items() if key in open_keys}:
        critic.attach(app, news)
    still_open = [turn for turn in open_turns.values() if turn.until > now]
    for file, turn in watches.items():
        if not any(other.started_at <= turn.until for other in still_open):
            file.unlink()
        elif turn not in still_open:
            file.rename(file.with_suffix(_CLOSED))
