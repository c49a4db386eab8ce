"""Decisions, and what a series of them has left in force."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple


class Action(StrEnum):
    HOLD = "hold"
    INSTALL = "install"
    ROLLBACK = "rollback"
    UNDO = "undo"


class Execution(StrEnum):
    PENDING = "pending"  # Approved. Waits for the machine that holds the files.
    APPLIED = "applied"
    REFUSED = "refused"  # That machine did not find the files that were judged.
    CANCELLED = "cancelled"


class Change(NamedTuple):
    """One copy of a skill, by fingerprint. None means that there is no such copy."""

    folder: str
    before: str | None
    after: str | None

    def reversed(self) -> "Change":
        return Change(self.folder, self.after, self.before)


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What the rules say now. A preview shows it and an apply stores it, so they cannot differ."""

    action: Action
    reason: str
    threshold: str = ""
    fingerprint: str | None = None  # The text that was judged.
    restored: str | None = None  # The text that a rollback brings back.
    changes: tuple[Change, ...] = ()
    still_needed: int = 0  # Good results until a promotion.


@dataclass(frozen=True, kw_only=True)
class Record:
    """A decision that was approved."""

    artifact_id: int
    key: str
    batch: str
    action: Action
    reason: str
    threshold: str = ""
    fingerprint: str | None
    restored: str | None = None
    undoes: str | None = None
    changes: tuple[Change, ...] = ()
    audit: Mapping[str, Any] = field(default_factory=dict)
    at: datetime
    written: int  # The artifact's clock: later signals are "since" this decision.
    decided_by: str
    checkout_id: int | None
    execution: Execution
    detail: str = ""


@dataclass
class History:
    records: list[Record] = field(default_factory=list)
    in_force: list[Record] = field(default_factory=list)  # Applied, and not undone.
    pending: Record | None = None
    promoted: str | None = None
    promoted_since: int = 0
    once_promoted: set[str] = field(default_factory=set)
    rolled_back: set[str] = field(default_factory=set)  # And not promoted again.
    fresh_start: dict[str, int] = field(default_factory=dict)  # When a text was last rolled back.
    copies_made: set[str] = field(default_factory=set)
    last_install: datetime | None = None
    just_undone: tuple[Record, int] | None = None  # What the last act took back, and when.

    def status(self, fingerprint: str | None) -> str:
        return "promoted" if fingerprint and fingerprint == self.promoted else "candidate"


def replay(records: Iterable[Record]) -> History:
    history = History(records=sorted(records, key=lambda record: record.written))
    applied = [record for record in history.records if record.execution is Execution.APPLIED]
    undone = {record.undoes for record in applied}
    for record in applied:
        if record.action is not Action.UNDO and record.key not in undone:
            _take_effect(history, record)
    history.pending = next((r for r in history.records if r.execution is Execution.PENDING), None)
    history.just_undone = _just_undone(history.records)
    return history


def _just_undone(records: list[Record]) -> tuple[Record, int] | None:
    """Cancelling a decision that still waits is an undo too."""
    acts = [r for r in records if r.execution in {Execution.APPLIED, Execution.CANCELLED}]
    if acts and acts[-1].execution is Execution.CANCELLED:
        return acts[-1], acts[-1].written
    return next(((r, acts[-1].written) for r in acts if r.key == acts[-1].undoes), None)


def _take_effect(history: History, record: Record) -> None:
    history.in_force.append(record)
    if record.action is Action.INSTALL:
        history.last_install = record.at
        history.promoted = record.fingerprint
    elif record.fingerprint:
        history.rolled_back.add(record.fingerprint)
        history.fresh_start[record.fingerprint] = record.written
        history.promoted = record.restored
    if history.promoted:
        history.promoted_since = record.written
        history.once_promoted.add(history.promoted)
        history.rolled_back.discard(history.promoted)
    history.copies_made |= {change.folder for change in record.changes if change.before is None}
    history.copies_made -= {change.folder for change in record.changes if change.after is None}
