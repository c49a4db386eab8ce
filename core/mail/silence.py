"""The due threads that the mailbox can speak for. The person answers them all with one tap."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.entries import loading, queries
from core.entries.evidence import EvidenceKind, MailState, Witness
from core.entries.history import CONFIRM_STEP, Act, Thread
from core.entries.model import Entry, Outcome, Void
from core.entries.visibility import visible
from core.mail import watching
from core.review import answers
from core.review.answers import Answer
from core.store.tables import entries, evidence, mailboxes, reviews
from core.surfaces import TO_A_PERSON

FRESH_FOR = timedelta(days=1)
_MOST = 500  # Threads in one step.


class ShownAt(NamedTuple):
    """When a list was shown, so that a tap on it answers no thread that came up later."""

    at: datetime
    last_evidence: int

    @property
    def step(self) -> str:
        return f"{CONFIRM_STEP}{self.at.timestamp():.0f}:{self.last_evidence}"


@dataclass(frozen=True)
class Silence:
    """The first entry of each thread."""

    showing: ShownAt
    unanswered: list[Entry]
    bounced: list[Entry]

    def __len__(self) -> int:
        return len(self.unanswered) + len(self.bounced)


def offered(app: App) -> Silence:
    """Empty unless a sync has read every folder within the last day."""
    with app.ledger.read() as db:
        last = db.scalar(sa.select(sa.func.max(evidence.c.id))) or 0
        showing = ShownAt(app.now().replace(microsecond=0), last)
        return _still_open(db, app, showing, ~mailboxes.c.is_midway)


def confirm(app: App, showing: ShownAt, reviewer: str) -> tuple[Silence, bool]:
    """Returns what stands confirmed, and whether this call did any of it."""
    with app.ledger.write() as db:
        silence = _still_open(db, app, showing)
        given = [Answer(entry.id, Act.LABEL, Outcome.NEUTRAL) for entry in silence.unanswered]
        given += [Answer(entry.id, Act.VOID, Void.BOUNCED) for entry in silence.bounced]
        changed = answers.apply_all(db, given, showing.step, reviewer, app.now(), app.viewer)
        return _confirmed(db, app, showing), bool(changed)


def undo(app: App, showing: ShownAt, reviewer: str) -> Silence:
    """Returns what can be confirmed again. A thread that was answered anew keeps that answer."""
    with app.ledger.write() as db:
        answers.undo_step(db, showing.step, reviewer, app.now(), app.viewer)
        return _still_open(db, app, showing)


def _still_open(
    db: sa.Connection, app: App, showing: ShownAt, *of_mailbox: sa.ColumnElement[bool]
) -> Silence:
    fresh = sa.select(mailboxes.c.key).where(
        mailboxes.c.read_at >= showing.at - FRESH_FOR, *of_mailbox
    )
    vouched_for = sa.select(evidence.c.entry_id).where(
        evidence.c.kind == EvidenceKind.SENT, evidence.c.mailbox.in_(fresh)
    )
    later = entries.alias()
    changed = (
        sa.select(sa.func.coalesce(later.c.thread_id, later.c.id))
        .join(evidence, evidence.c.entry_id == later.c.id)
        .where(evidence.c.id > showing.last_evidence)
    )
    due = sa.select(entries.c.id).where(
        entries.c.id.in_(vouched_for),
        entries.c.id.not_in(changed),
        queries.is_due(showing.at),
        watching.is_recent(showing.at),
        visible(app.viewer),
    )
    ids = db.scalars(due.order_by(*queries.OLDEST_FIRST).limit(_MOST)).all()
    states = [(thread.first, _state(thread)) for thread in loading.threads(db, ids)]
    return Silence(
        showing,
        [one for one, state in states if state is MailState.SENT and one.surface in TO_A_PERSON],
        [one for one, state in states if state is MailState.BOUNCED],
    )


def _state(thread: Thread) -> MailState | None:
    """None if somebody knows better, as by a note or a reply on another channel."""
    state = thread.mail.according_to(Witness.MAILBOX).state
    is_doubted = thread.mail.state not in {state, MailState.SENT}
    return None if thread.notes or is_doubted else state


def _confirmed(db: sa.Connection, app: App, showing: ShownAt) -> Silence:
    as_marked = sa.select(reviews.c.entry_id, reviews.c.revision).filter_by(batch=showing.step)
    query = sa.select(entries.c.id).where(
        sa.tuple_(entries.c.id, entries.c.revision).in_(as_marked)
    )
    found = loading.load(db, db.scalars(query.order_by(*queries.OLDEST_FIRST)).all(), app.viewer)
    return Silence(showing, [e for e in found if e.outcome], [e for e in found if e.void])
