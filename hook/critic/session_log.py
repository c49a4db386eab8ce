"""A project's `logs/session.jsonl`, through which an outside classifier and critic speak."""

import json
import os
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from core.transcripts.jsonl import Row, rows_backwards, unix_time

STAKE, VERDICT, ENTRY_CREATED = "stake_classified", "critic_verdict", "reality_entry_created"
_OUT_OF_ORDER_SECONDS = 600  # Several writers share the log, so its times are only nearly sorted.
LATEST_SECONDS = 600  # For a verdict, after the hook.
_HOOK_CHAIN_SECONDS = 5  # A critic that runs just ahead of our hook has seen the finished turn.
_MAX_ROWS = 100_000


class LogEvent(NamedTuple):
    at: float
    row: Row

    def may_be_of(self, session_id: str) -> bool:
        return self.row.get("session_id") in (None, "", session_id)


class Awaiting(NamedTuple):
    entry_key: str
    session_id: str
    started_at: float
    ended_at: float  # From when a critic can have seen the output.
    fired_at: float
    until: float

    def could_own(self, event: LogEvent) -> bool:
        return self.started_at <= event.at <= self.until and event.may_be_of(self.session_id)


def find_log(root: Path) -> Path:
    return root / "logs" / "session.jsonl"


def events_since(log: Path, since: float) -> list[LogEvent]:
    """Stake and verdict rows, oldest first. A log that is absent or unreadable has none."""
    found = []
    with suppress(OSError):
        for row in islice(rows_backwards(log), _MAX_ROWS):
            at = unix_time(row.get("ts"))
            if at is None or row.get("event") == ENTRY_CREATED:  # Ours can be written days late.
                continue
            if at < since - _OUT_OF_ORDER_SECONDS:
                break
            if at >= since and row.get("event") in (STAKE, VERDICT):
                found.append(LogEvent(at, row))
    found.reverse()  # Rows of one moment keep the order in which they were written.
    return sorted(found, key=lambda event: event.at)


def deciding_stake(events: list[LogEvent], session_id: str, fired_at: float) -> LogEvent | None:
    """The last before the hook. A row that names the session beats one that anyone may own."""
    stakes = [e for e in events if e.row["event"] == STAKE and e.may_be_of(session_id)]
    stakes = [event for event in stakes if event.row.get("session_id")] or stakes
    in_time = [event for event in stakes if event.at <= fired_at]
    return in_time[-1] if in_time else next(iter(stakes), None)


def await_verdict(
    entry_key: str, session_id: str, started_at: float, fired_at: float, seen: list[LogEvent]
) -> Awaiting:
    stake = deciding_stake(seen, session_id, fired_at)
    ended_at = min(stake.at, fired_at) if stake else fired_at - _HOOK_CHAIN_SECONDS
    until = max([fired_at + LATEST_SECONDS, *(event.at for event in seen)])
    return Awaiting(entry_key, session_id, started_at, ended_at, fired_at, until)


def says_high(stake: Row) -> bool:
    return str(stake.get("stake") or stake.get("class")).strip().lower() == "high"


def matched_rules(stake: Row) -> tuple[str, ...]:
    rules = stake.get("matched_rules") or []
    return tuple(map(str, rules if isinstance(rules, list) else [rules]))


def announce_entry(log: Path, at: datetime, session_id: str | None, ref: str) -> None:
    """Only into a log that exists, and never through a link that a repository brought along."""
    if not log.is_file() or log.is_symlink():
        return
    row = {"ts": at.isoformat(), "event": ENTRY_CREATED, "session_id": session_id, "id": ref}
    with log.open("a+b") as file:
        size = file.seek(0, os.SEEK_END)
        cut_off = size and os.pread(file.fileno(), 1, size - 1) != b"\n"
        file.write(b"\n" * bool(cut_off) + json.dumps(row).encode() + b"\n")
