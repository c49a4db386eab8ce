"""Which clones owe a decision, and which have done it.

The clone whose files were judged owes exactly the changes that were previewed. Any other owes the
like of them for as long as it holds the judged text, also if it only pulls that text later.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import sqlalchemy as sa

from core.decisions import journal
from core.decisions.changes import installing, restoring, withdrawing
from core.decisions.model import Action, Change, Execution, History, Record
from core.skills import catalog, clones
from core.skills.clones import Holding
from core.skills.model import Artifact, Checkout, Kind, Placement
from core.store.tables import decisions


class PendingChange(NamedTuple):
    """What one clone has yet to do."""

    record: Record
    artifact: Artifact
    history: History
    checkout: Checkout
    placement: Placement  # Of the artifact in that clone.
    changes: tuple[Change, ...]

    @property
    def name(self) -> str:
        return f"{self.record.seal}-{self.checkout.id}"


class CloneProgress(NamedTuple):
    checkout: Checkout
    execution: Execution  # Pending until that clone's next sync.
    detail: str = ""  # Why it was refused, or what was spared.


def progress(db: sa.Connection, record: Record) -> list[CloneProgress]:
    """How far each clone that has a part in the decision has got."""
    checkouts = catalog.all_checkouts(db)
    settled = [
        CloneProgress(checkouts[duty.checkout_id], duty.execution, duty.detail)
        for duty in record.duties
        if duty.execution is not Execution.PENDING
    ]
    owed = [one for one in owed_for(db, [record.artifact_id]) if one.record.key == record.key]
    return [*settled, *(CloneProgress(one.checkout, Execution.PENDING) for one in owed)]


def owed_by(db: sa.Connection, machine_id: str) -> list[PendingChange]:
    decided = db.scalars(sa.select(decisions.c.artifact_id).distinct()).all()
    return [one for one in owed_for(db, decided) if one.checkout.machine_id == machine_id]


def owed_for(db: sa.Connection, artifact_ids: Collection[int]) -> list[PendingChange]:
    """For each artifact oldest first, and the previewed clone before the others."""
    histories, held = journal.histories(db, artifact_ids), clones.load(db, artifact_ids)
    checkouts, found = catalog.all_checkouts(db), []
    for artifact in catalog.with_ids(db, artifact_ids):
        history, holdings = histories[artifact.id], held[artifact.id]
        for record in _open_records(history):
            for clone, changes in _owed(record, artifact, history, holdings):
                placement = holdings[clone].placement if clone in holdings else Placement()
                found.append(
                    PendingChange(record, artifact, history, checkouts[clone], placement, changes)
                )
    return found


def _open_records(history: History) -> list[Record]:
    """A later decision on a text takes the place of an earlier one."""
    latest = {record.fingerprint: record for record in history.in_force}
    return [
        record
        for record in history.records
        if record.execution is Execution.PENDING
        or (record.duties and record is latest.get(record.fingerprint))
        or (record.action is Action.UNDO and record.execution is Execution.APPLIED)
    ]


def _owed(
    record: Record, artifact: Artifact, history: History, holdings: Mapping[int, Holding]
) -> Iterator[tuple[int, tuple[Change, ...]]]:
    done = {d.checkout_id for d in record.duties if d.execution is not Execution.PENDING}
    begun = {duty.checkout_id: duty.changes for duty in record.duties}
    is_open = record.execution is Execution.PENDING or record.checkout_id in begun
    if record.checkout_id and is_open and record.checkout_id not in done:
        is_undo = record.action is Action.UNDO
        changes = _undoing(record, history, record.checkout_id) if is_undo else record.changes
        yield record.checkout_id, changes
    if not record.duties or artifact.kind is not Kind.SKILL:
        return
    for clone, holding in holdings.items():
        if clone != record.checkout_id and clone not in done:
            share = _share(record, artifact, history, holding)
            if begun.get(clone) or share is not None:
                yield clone, share or ()


def _share(
    record: Record, artifact: Artifact, history: History, holding: Holding
) -> tuple[Change, ...] | None:
    """None if the decision does not concern that clone."""
    placement, judged = holding.placement, record.fingerprint
    is_waiting = record.execution is Execution.PENDING
    if record.action is Action.UNDO:
        return _undoing(record, history, holding.checkout_id) or None
    if record.action is Action.INSTALL:
        stands = is_waiting or judged == history.promoted
        if not stands or placement.text != judged:
            return None
        # Nobody previewed this clone, so an edit of its own stays.
        changes = installing(judged, placement)
        return tuple(c for c in changes if c.before in {None, *history.once_promoted})
    if judged not in placement.copies.values():
        return None
    if not record.restored:
        return withdrawing(judged, placement, history.copies_made(holding.checkout_id))
    if not is_waiting and artifact.fingerprint == judged:  # Someone has brought it back since.
        return None
    outdated = {judged, *(change.before for change in record.changes)}
    return restoring(record.restored, placement, outdated)


def _undoing(undo: Record, history: History, checkout_id: int) -> tuple[Change, ...]:
    undone = (record for record in history.records if record.key == undo.undoes)
    return tuple(change.reversed() for record in undone for change in record.made_in(checkout_id))
