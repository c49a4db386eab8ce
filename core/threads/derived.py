"""What follows from a thread's messages and reviews, and is copied to each of its entries."""

import sqlalchemy as sa

from core.entries import loading
from core.entries.evidence import MailState
from core.entries.history import Thread, first_due, state_after
from core.store.tables import entries


def refresh(db: sa.Connection, entry_id: int) -> int:
    """Call it when a message, a time or a reply has changed. Returns the entry's thread.

    The revision stays, so that the card's buttons keep working.
    """
    thread = loading.thread(db, entry_id)
    first, mail = thread.first, thread.mail
    times = [entry.mail.sent_at or entry.timestamp for entry in thread.entries]
    times += [follow_up.at for follow_up in mail.follow_ups]
    state = MailState.REPLIED if any(note.is_reply for note in thread.notes) else mail.state
    values = {
        "messages": len(times) - _rewritten(thread),
        "started_at": times[0],
        "last_message_at": max(times),
        "heard": None if state is MailState.SENT else state,
        "expected_outcome_window_days": first.window_days,
        **vars(state_after(thread.history, first_due(times[0], max(times), first.window_days))),
    }
    db.execute(entries.update().where(loading.in_thread(first.id)).values(values))
    return first.id


def _rewritten(thread: Thread) -> int:
    """How many follow-ups by hand stand for drafts that were changed past knowing."""
    unfound = [entry.timestamp for entry in thread.entries[1:] if not entry.mail.sent_at]
    paired = 0
    for follow_up in thread.mail.follow_ups:
        paired += paired < len(unfound) and unfound[paired] <= follow_up.at
    return paired
