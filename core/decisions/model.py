"""Decisions, and what a series of them has left in force."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from core.snapshots.fingerprint import sha256

IMPORTED = "import"  # The batch of the decisions that came from a file.


class Action(StrEnum):
    HOLD = "hold"
    INSTALL = "install"
    ROLLBACK = "rollback"
    UNDO = "undo"
    REVERT = "revert"  # Going back to a version by choice. It passes no judgement on the one left.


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


@dataclass(frozen=True)
class Duty:
    """One clone's part in a decision."""

    checkout_id: int
    execution: Execution
    detail: str = ""
    changes: tuple[Change, ...] = ()  # As they were made, by the fingerprints of the very files.
    stays: tuple[str, ...] = ()

    @property
    def has_begun(self) -> bool:
        return bool(self.changes) or self.execution is not Execution.PENDING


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
    restored_version: int | None = None  # The number of the version that `restored` is in.
    is_thin: bool = False  # It rests on a count of labels, for want of a baseline.
    undone: Action | None = None  # What it would be, had the user not taken that back.
    stays: tuple[str, ...] = ()  # Files that the new text lacks, and that are left where they are.

    @property
    def is_worth_offering(self) -> bool:
        """Unasked. A promotion that changes no file would only rename the skill's status."""
        return bool(self.changes) or self.action not in {Action.HOLD, Action.INSTALL}

    @property
    def leaves_failing_text(self) -> bool:
        """A rollback with nothing to restore, or of a card, is little more than a status."""
        return self.action is Action.ROLLBACK and not any(c.after for c in self.changes)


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
    duties: tuple[Duty, ...] = ()

    def duty_of(self, checkout_id: int | None) -> Duty | None:
        return next((duty for duty in self.duties if duty.checkout_id == checkout_id), None)

    def made_in(self, checkout_id: int | None) -> tuple[Change, ...]:
        """What it has changed in one clone."""
        if duty := self.duty_of(checkout_id):
            return duty.changes
        return self.changes if checkout_id == self.checkout_id else ()

    @property
    def stays(self) -> tuple[str, ...]:
        duty = self.duty_of(self.checkout_id)
        return duty.stays if duty else ()

    @property
    def seal(self) -> str:
        """Names it in a button."""
        return sha256(f"{self.artifact_id}:{self.key}")[:12]

    @property
    def restored_version(self) -> int | None:
        """As it was numbered then."""
        number = self.audit.get("restored_version")
        return number if isinstance(number, int) else None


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
    last_install: datetime | None = None
    # When the user took an action on a text back, unless it was taken again since.
    taken_back: dict[tuple[Action, str | None], int] = field(default_factory=dict)
    promoted_at: dict[str, int] = field(default_factory=dict)  # When each text last was.

    @property
    def latest(self) -> Record | None:
        """What an undo would take back."""
        return self.pending or next(reversed(self.in_force), None)

    @property
    def just_undone(self) -> Record | None:
        """The decision that was taken back, if nothing was decided since."""
        last = self.records[-1] if self.records else None
        if last and last.execution is Execution.CANCELLED:
            return last
        return next((r for r in self.records if last and r.key == last.undoes), None)

    def fate_of(self, record: Record) -> Record:
        """The latest attempt to undo it that was not cancelled, or else itself as it is now."""
        undos = (r for r in self.records if r.undoes == record.key)
        attempts = [undo for undo in undos if undo.execution is not Execution.CANCELLED]
        return attempts[-1] if attempts else next(r for r in self.records if r.key == record.key)

    def is_undone(self, record: Record) -> bool:
        return any(r.undoes == record.key for r in self.records if r.execution is Execution.APPLIED)

    def copies_made(self, checkout_id: int | None) -> set[str]:
        """The folders that reconcile added to one clone. Another clone's may be the user's own."""
        made: set[str] = set()
        for record in self.in_force:
            changes = record.made_in(checkout_id)
            made |= {change.folder for change in changes if change.before is None}
            made -= {change.folder for change in changes if change.after is None}
        return made

    def last_written(self, checkout_id: int) -> dict[str, str | None]:
        """The text that reconcile last put into each folder of one clone."""
        return {
            change.folder: change.after
            for record in self.in_force
            if record.batch != IMPORTED
            for change in record.made_in(checkout_id)
        }


def replay(records: Iterable[Record]) -> History:
    history = History(records=sorted(records, key=lambda record: record.written))
    applied = [record for record in history.records if record.execution is Execution.APPLIED]
    undone_at = {record.undoes: record.written for record in applied}
    for record in history.records:
        if record.action is Action.UNDO:
            continue
        act = (record.action, record.fingerprint)
        if record.execution is Execution.CANCELLED:  # Undone while it still waited.
            history.taken_back[act] = record.written
        elif record.key in undone_at:
            history.taken_back[act] = max(undone_at[record.key], history.taken_back.get(act, 0))
        elif record.execution is Execution.APPLIED:
            history.taken_back.pop(act, None)
            _take_effect(history, record)
    history.pending = next((r for r in history.records if r.execution is Execution.PENDING), None)
    return history


def _take_effect(history: History, record: Record) -> None:
    history.in_force.append(record)
    if record.action is Action.REVERT:
        # Reconcile does not overrule the choice until it knows more than the person did.
        history.taken_back[Action.ROLLBACK, record.restored] = record.written
        if record.restored not in history.once_promoted - history.rolled_back:
            return
        history.promoted = record.restored
    elif record.action is Action.INSTALL:
        history.last_install = record.at
        if record.fingerprint == history.promoted:  # Another ledger's: it forgives no failure.
            return
        history.promoted = record.fingerprint
    elif record.fingerprint:
        history.rolled_back.add(record.fingerprint)
        history.fresh_start[record.fingerprint] = record.written
        history.promoted = record.restored
    if history.promoted:
        history.promoted_since = history.promoted_at[history.promoted] = record.written
        history.once_promoted.add(history.promoted)
        history.rolled_back.discard(history.promoted)
