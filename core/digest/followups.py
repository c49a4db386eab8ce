"""Chat messages that say "waiting", to be corrected once another machine has changed its files."""

from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.ratchet.model import Execution
from core.ratchet.reconcile import Receipt, receipts
from core.store import state


class Followup(NamedTuple):
    chat_id: int
    message_id: int
    batch: str
    seal: str


def watch(app: App, followup: Followup) -> list[Receipt]:
    """The batch's receipts so far. A message follows one batch at a time."""
    found = receipts(app, followup.batch)
    with app.ledger.write() as db:
        others = [other for other in _watched(db) if other[:2] != followup[:2]]
        _store(db, [*others, followup] if _is_waiting(found) else others)
    return found


def finished(app: App) -> list[tuple[Followup, list[Receipt]]]:
    with app.ledger.read() as db:
        watched = _watched(db)
    batches = ((followup, receipts(app, followup.batch)) for followup in watched)
    return [(followup, found) for followup, found in batches if not _is_waiting(found)]


def forget(app: App, followup: Followup) -> None:
    with app.ledger.write() as db:
        _store(db, [other for other in _watched(db) if other != followup])


def _is_waiting(found: list[Receipt]) -> bool:
    return any(receipt.record.execution is Execution.PENDING for receipt in found)


def _watched(db: sa.Connection) -> list[Followup]:
    return [Followup(*row) for row in state.get(db, state.Name.AWAITED_BATCHES, [])]


def _store(db: sa.Connection, followups: list[Followup]) -> None:
    state.put(db, state.Name.AWAITED_BATCHES, followups or None)
