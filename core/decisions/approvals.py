"""Applying and undoing from a chat message, which may be far from the files.

A message that has to say "waiting" is remembered, so that it can be corrected later.
"""

from datetime import timedelta
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.decisions import reconcile
from core.decisions.execution import carry_out
from core.decisions.model import Execution
from core.decisions.reconcile import Query, Receipt
from core.store import state

_PATIENCE = timedelta(days=14)  # With a second clone, which may have been abandoned.


class ShownPlan(NamedTuple):
    """A message, and the seal of the plan that it showed."""

    chat_id: int
    message_id: int
    seal: str

    @property
    def batch(self) -> str:
        return f"chat:{self.seal}"


class Followup(NamedTuple):
    preview: ShownPlan
    batch: str
    owed: int = 1  # How many clones had yet to do their part when the message was last written.


def apply(app: App, preview: ShownPlan, query: Query, by: str) -> list[Receipt]:
    """Empty if the preview is out of date, and a fresh one should take its place.

    A second tap, also on a twin of the preview, finds the first one's decisions while they stand.
    """
    if not reconcile.receipts(app, preview.batch):
        reconcile.approve_as_shown(app, query, preview.batch, by, preview.seal)
    elif not reconcile.still_stands(app, preview.batch):
        return []
    return _follow(app, Followup(preview, preview.batch))


def revert(app: App, preview: ShownPlan, by: str) -> list[Receipt]:
    """Empty if later decisions have built on all that the preview applied."""
    batch = f"{preview.batch}:undo"
    if not reconcile.still_stands(app, batch):  # It was undone before, and has moved on since.
        return []
    reconcile.undo_batch(app, preview.batch, batch, by)
    applied = reconcile.receipts(app, preview.batch)
    return [*_follow(app, Followup(preview, batch)), *_cancelled(applied)]


def take_back(app: App, preview: ShownPlan, artifact_id: int, by: str) -> list[Receipt]:
    """Undo the decision whose own seal the message holds. Empty if it is no longer the latest."""
    batch = f"{preview.batch}:undo"
    if not reconcile.still_stands(app, batch):
        return []
    shown = reconcile.undo_as_shown(app, artifact_id, preview.seal, batch, by)
    if not shown:
        return []
    own = [r for r in reconcile.receipts(app, shown.batch) if r.record.seal == shown.seal]
    return [*_follow(app, Followup(preview, batch)), *_cancelled(own)]


def finished(app: App) -> list[tuple[Followup, list[Receipt]]]:
    """The messages that are out of date, because some clone has done its part."""
    with app.ledger.read() as db:
        watched = _watched(db)
    batches = ((followup, reconcile.receipts(app, followup.batch)) for followup in watched)
    return [
        (followup._replace(owed=owed), found)
        for followup, found in batches
        if (owed := _owed(app, found)) != followup.owed
    ]


def any_awaited(app: App) -> bool:
    with app.ledger.read() as db:
        return bool(_watched(db))


def forget(app: App, followup: Followup) -> None:
    """Call this once the message is corrected. It stays watched while any clone still owes."""
    with app.ledger.write() as db:
        watched = _watched(db)
        if any(other[:2] == followup[:2] for other in watched):
            _watch(db, watched, followup)


def _follow(app: App, followup: Followup) -> list[Receipt]:
    """Change the files that are on this machine, and watch for other machines to do the rest."""
    carry_out(app)
    found = reconcile.receipts(app, followup.batch)
    with app.ledger.write() as db:
        _watch(db, _watched(db), followup._replace(owed=_owed(app, found)))
    return found


def _cancelled(found: list[Receipt]) -> list[Receipt]:
    return [receipt for receipt in found if receipt.record.execution is Execution.CANCELLED]


def _owed(app: App, found: list[Receipt]) -> int:
    waiting = sum(receipt.record.execution is Execution.PENDING for receipt in found)
    recent = (receipt for receipt in found if app.now() - receipt.record.at < _PATIENCE)
    return waiting + sum(c.execution is Execution.PENDING for r in recent for c in r.clones)


def _watched(db: sa.Connection) -> list[Followup]:
    stored = state.get(db, state.Name.AWAITED_BATCHES, [])
    return [Followup(ShownPlan(*preview), *rest) for preview, *rest in stored]


def _watch(db: sa.Connection, watched: list[Followup], followup: Followup) -> None:
    others = [other for other in watched if other.preview != followup.preview]
    state.put(
        db, state.Name.AWAITED_BATCHES, [*others, followup] if followup.owed else others or None
    )
