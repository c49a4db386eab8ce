"""Chat messages that had to say "waiting", and are corrected as each machine does its part."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.decisions import reconcile
from core.decisions.model import Execution
from core.decisions.reconcile import Receipt
from core.store import state

_PATIENCE = timedelta(days=14)  # With a second clone, which may have been abandoned.


class ShownPlan(NamedTuple):
    """A message, and the seal of the plan or decision that it showed."""

    chat_id: int
    message_id: int
    seal: str


class Awaited(NamedTuple):
    preview: ShownPlan
    batch: str
    owed: int = 1  # How many clones had yet to do their part when the message was last written.


def watch(app: App, message: ShownPlan, shown: Sequence[Receipt]) -> None:
    """Call this with the receipts that the message now shows."""
    batch = next((receipt.record.batch for receipt in shown if _owed(app, [receipt])), "")
    owed = _owed(app, [receipt for receipt in shown if receipt.record.batch == batch])
    with app.ledger.write() as db:
        _store(db, _watched(db), Awaited(message, batch, owed))


def finished(app: App) -> list[tuple[Awaited, list[Receipt]]]:
    """The messages that are out of date, because some clone has done its part."""
    with app.ledger.read() as db:
        watched = _watched(db)
    batches = ((awaited, reconcile.receipts(app, awaited.batch)) for awaited in watched)
    return [
        (awaited._replace(owed=owed), found)
        for awaited, found in batches
        if (owed := _owed(app, found)) != awaited.owed
    ]


def any_awaited(app: App) -> bool:
    with app.ledger.read() as db:
        return bool(_watched(db))


def forget(app: App, awaited: Awaited) -> None:
    """Call this once the message is corrected. It stays watched while any clone still owes."""
    with app.ledger.write() as db:
        watched = _watched(db)
        if any(other[:2] == awaited[:2] for other in watched):
            _store(db, watched, awaited)


def _owed(app: App, found: Sequence[Receipt]) -> int:
    waiting = sum(receipt.record.execution is Execution.PENDING for receipt in found)
    recent = (receipt for receipt in found if app.now() - receipt.record.at < _PATIENCE)
    return waiting + sum(c.execution is Execution.PENDING for r in recent for c in r.clones)


def _watched(db: sa.Connection) -> list[Awaited]:
    stored = state.get(db, state.Name.AWAITED_BATCHES, [])
    return [Awaited(ShownPlan(*preview), *rest) for preview, *rest in stored]


def _store(db: sa.Connection, watched: list[Awaited], awaited: Awaited) -> None:
    others = [other for other in watched if other.preview != awaited.preview]
    state.put(
        db, state.Name.AWAITED_BATCHES, [*others, awaited] if awaited.owed else others or None
    )
