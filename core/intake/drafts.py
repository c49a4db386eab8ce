"""The drafts under an entry. Each is stored once, under its turn and its position there."""

from collections.abc import Sequence

import sqlalchemy as sa

from core.drafts.model import DraftId
from core.entries import loading, queries
from core.intake.model import NewDraft
from core.review import answers, critic
from core.store.tables import drafts, entries

_ENTRY_OF = sa.select(drafts.c.entry_id).filter_by(
    turn=sa.bindparam("turn"), position=sa.bindparam("position")
)
_OPEN_ENTRY_OF = _ENTRY_OF.join(entries).where(loading.IS_OPEN)


def unstored(db: sa.Connection, offered: Sequence[NewDraft]) -> list[NewDraft]:
    turns = {draft.id.turn for draft in offered}
    query = sa.select(drafts.c.turn, drafts.c.position).where(drafts.c.turn.in_(turns))
    stored = {DraftId(*row) for row in db.execute(query)}
    return [draft for draft in offered if draft.id not in stored]


def entry_of(db: sa.Connection, draft: DraftId | None) -> int | None:
    return db.scalar(_ENTRY_OF, draft._asdict()) if draft else None


def open_entry_of(db: sa.Connection, draft: DraftId | None) -> int | None:
    """None once the entry has an answer, since an answered entry never changes."""
    return db.scalar(_OPEN_ENTRY_OF, draft._asdict()) if draft else None


def append(db: sa.Connection, new: Sequence[tuple[int, NewDraft]]) -> None:
    """Each with the id of its entry."""
    rows = [
        {
            "entry_id": entry_id,
            **draft.id._asdict(),
            "at": draft.entry.timestamp,
            "request": draft.entry.request,
            "output": draft.entry.output,
            "prediction": draft.entry.prediction,
            "probability": draft.entry.probability,
        }
        for entry_id, draft in new
    ]
    db.execute(drafts.insert(), rows)


def reword(db: sa.Connection, entry_id: int, draft: NewDraft) -> None:
    """The entry shows this draft, and its window starts again. It keeps its first request."""
    append(db, [(entry_id, draft)])
    new, old = draft.entry, loading.get(db, entry_id)
    if new.timestamp < old.timestamp:  # Its turn was set aside, and a later one came first.
        return
    values = {
        "timestamp": new.timestamp,
        "summary": new.summary,
        "output": new.output,
        "recipient": new.recipient or old.recipient,
        "context": new.context,
    }
    db.execute(entries.update().filter_by(id=entry_id).values(values))
    critic.settle_prediction(db, entry_id)
    answers.reworded(db, entry_id, new.timestamp)


def mark_batch(db: sa.Connection, turn: str) -> None:
    """The entries that one turn started are a batch, if there are several."""
    drafted = sa.select(drafts.c.entry_id).filter_by(turn=turn)
    started = entries.c.id.in_(drafted) & entries.c.key.startswith(turn, autoescape=True)
    if queries.count(db, started) > 1:
        db.execute(entries.update().where(started).values(batch=turn))
