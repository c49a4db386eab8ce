"""The drafts under an entry. Each is stored once, under its turn and its position there."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import timedelta

import sqlalchemy as sa

from core.drafts.model import DraftId
from core.entries import loading, queries
from core.entries.model import Origin
from core.intake.model import NewEntry
from core.review import answers, critic
from core.search import index
from core.store.tables import drafts, entries

_SAME_TIME = timedelta(minutes=2)  # Between the end of a turn and its hook.
_ENTRY_OF = sa.select(drafts.c.entry_id).filter_by(
    turn=sa.bindparam("turn"), position=sa.bindparam("position")
)
_OPEN_ENTRY_OF = _ENTRY_OF.join(entries).where(loading.IS_OPEN)


def stored_in(db: sa.Connection, turns: Collection[str]) -> set[DraftId]:
    query = sa.select(drafts.c.turn, drafts.c.position).where(drafts.c.turn.in_(turns))
    return {DraftId(*row) for row in db.execute(query)}


def stored_by_a_fork(db: sa.Connection, offered: Sequence[NewEntry]) -> set[str]:
    """The turns that are stored under another session's key: the same text at the same time.

    What was forgotten has no text left, so its time alone must tell.
    """
    if not offered:
        return set()
    times = [entry.timestamp for entry in offered]
    query = sa.select(drafts.c.output, drafts.c.at).where(
        drafts.c.at.between(min(times) - _SAME_TIME, max(times) + _SAME_TIME),
        drafts.c.turn.not_in({entry.key for entry in offered}),
    )
    stored_at = defaultdict(list)
    for output, at in db.execute(query.join(entries).where(entries.c.origin == Origin.HOOK)):
        stored_at[output].append(at)
    return {
        entry.key
        for entry in offered
        for at in (*stored_at[entry.output], *stored_at[""])
        if abs(at - entry.timestamp) <= _SAME_TIME
    }


def entry_of(db: sa.Connection, draft: DraftId | None) -> int | None:
    return db.scalar(_ENTRY_OF, draft._asdict()) if draft else None


def open_entry_of(db: sa.Connection, draft: DraftId | None) -> int | None:
    """None once the entry has an answer, since an answered entry never changes."""
    return db.scalar(_OPEN_ENTRY_OF, draft._asdict()) if draft else None


def append(db: sa.Connection, new: Sequence[tuple[int, NewEntry]]) -> None:
    """Each with the id of its entry."""
    rows = [
        {
            "entry_id": entry_id,
            **entry.draft._asdict(),
            "at": entry.timestamp,
            "request": entry.request,
            "output": entry.output,
            "prediction": entry.prediction,
            "probability": entry.probability,
        }
        for entry_id, entry in new
    ]
    db.execute(drafts.insert(), rows)


def reword(db: sa.Connection, entry_id: int, new: NewEntry) -> None:
    """The entry shows this draft, and its window starts again. It keeps its first request."""
    append(db, [(entry_id, replace(new, request=new.correction))])
    old = loading.get(db, entry_id)
    if new.timestamp < old.timestamp:  # Its turn was set aside, and a later one came first.
        return
    values = {
        "timestamp": new.timestamp,
        "summary": new.summary,
        "output": new.output,
        "recipient": new.recipient or old.recipient,
        "context": new.context,
        "extra": {**old.extra, **new.extra},
    }
    db.execute(entries.update().filter_by(id=entry_id).values(values))
    critic.settle_prediction(db, entry_id)
    answers.reworded(db, entry_id, new.timestamp)


def amend(db: sa.Connection, entry_id: int, new: NewEntry) -> None:
    """The person mended what they had typed, which is neither a new draft nor a new window."""
    this = entries.update().filter_by(id=entry_id, forgotten_at=None)
    changed = this.where(entries.c.output != new.output)
    if db.execute(changed.values(summary=new.summary, output=new.output)).rowcount:
        db.execute(drafts.update().filter_by(**new.draft._asdict()).values(output=new.output))
        index.refresh(db, [entry_id])


def mark_batch(db: sa.Connection, turn: str) -> None:
    """The entries that one turn started are a batch, if there are several."""
    drafted = sa.select(drafts.c.entry_id).filter_by(turn=turn)
    started = entries.c.id.in_(drafted) & entries.c.key.startswith(turn, autoescape=True)
    if queries.count(db, started) > 1:
        db.execute(entries.update().where(started).values(batch=turn))
