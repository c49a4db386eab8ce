"""The state of the whole loop, at a glance."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from core import heartbeat
from core.app import App
from core.classifier.model import load_model
from core.decisions import journal
from core.digest import delivery, people
from core.entries import queries
from core.harnesses.hooks import hooked_harnesses
from core.intake import overflow
from core.mail.health import MailboxHealth, health
from core.review import statistics
from core.store.tables import artifacts, tallies


@dataclass(frozen=True, kw_only=True)
class Status:
    entries: int
    due: int
    waiting: int
    labelled: int
    void: int
    artifacts: int
    signals: int
    pending_decisions: int
    spooled: int
    last_capture: datetime | None
    next_digest: datetime
    paused_until: datetime | None
    digest_refusal: str | None
    bot_running: bool  # On this machine.
    database: str
    classifier: str
    classifier_problem: str | None
    hooked: Sequence[str] = ()  # The agents on this machine that have the hook, by title.
    unreached: Sequence[people.Person] = ()  # Those who get no digest, each with the obstacle.
    bot_fault: str | None = None  # Why a bot that runs here hears nothing.
    overflow: str | None = None  # That a recent turn here held more drafts than the limit.
    awaiting_join: int = 0  # This machine's entries that, in a team, are nobody's yet.
    mailbox: MailboxHealth | None = None  # This machine's, if it has one.


def status(app: App) -> Status:
    now = app.now()
    _, problem = load_model(app.home.model)
    signals = sa.func.sum(tallies.c.helped + tallies.c.hurt + tallies.c.neutral)
    mailbox, awaiting_join = health(app), people.count_awaiting_join(app)
    with app.ledger.read() as db:
        owner = delivery.whose(db, app)
        counts = statistics.count_by_state(db, app)
        return Status(
            entries=sum(counts),
            **counts._asdict(),
            artifacts=db.execute(sa.select(sa.func.count()).select_from(artifacts)).scalar_one(),
            signals=int(db.scalar(sa.select(signals)) or 0),
            pending_decisions=len(journal.pending(db)),
            spooled=len(list(app.home.spool.glob("[!.]*"))),
            last_capture=queries.last_capture(db, app.viewer),
            next_digest=delivery.next_digest(db, app),
            paused_until=delivery.paused_until(db, now, owner),
            digest_refusal=delivery.last_refusal(db, owner),
            hooked=[harness.title for harness in hooked_harnesses(app.home.user)],
            unreached=people.unreached(db, app),
            bot_running=heartbeat.is_beating(app.home),
            bot_fault=heartbeat.fault(app.home),
            database="SQLite" if app.ledger.file else "Postgres",
            classifier="trained" if app.home.model.exists() and not problem else "shipped",
            classifier_problem=problem,
            overflow=overflow.warning(app.home, now),
            awaiting_join=awaiting_join,
            mailbox=mailbox,
        )
