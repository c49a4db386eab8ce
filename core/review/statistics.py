"""Figures about the review as a whole. They count threads, and so people."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.entries import loading, queries
from core.entries.evidence import MailState
from core.entries.history import SIGNAL_VALUES
from core.entries.model import Outcome, Worth
from core.entries.visibility import visible
from core.review import windows
from core.review.critic import SHIP, SHIP_WITH_FIXES
from core.review.predictions import Calibration, measure
from core.store.tables import entries, entry_skills
from core.surfaces import TO_A_PERSON
from core.team import Viewer

HEALTHY_RATE = 0.5  # Below this, the scores describe the entries that were easy to judge.
_CHARTED = timedelta(days=365)

Outcomes = dict[str, Counter[Outcome]]


class StateCounts(NamedTuple):
    """Every thread is in exactly one of these."""

    due: int
    waiting: int
    labelled: int
    void: int


@dataclass(frozen=True)
class CriticRecord:
    """How often one verdict came true. Entries marked unknown are left out."""

    verdict: str
    positive: int
    judged: int


@dataclass(frozen=True)
class Returns:
    """What came of writing to people."""

    replied: int
    people: int  # With those who have not replied so far.
    won: list[Worth]  # A total for each currency, the one with the most wins first.


@dataclass(frozen=True)
class Statistics:
    came_due: int  # Or were answered early. Voided entries are left out.
    labelled: int
    waiting: int
    by_surface: Outcomes
    by_month: Outcomes  # The month in which the output was written, as YYYY-MM.
    critic: list[CriticRecord]
    proposals: list[windows.Proposal]
    early: int  # Labelled, and not due yet.
    void: int
    calibration: Calibration | None
    returns: Returns

    @property
    def rate(self) -> float | None:
        return self.labelled / self.came_due if self.came_due else None

    @property
    def outcomes(self) -> Counter[Outcome]:
        return sum(self.by_surface.values(), Counter())


def gather(app: App) -> Statistics:
    now, own = app.now(), visible(app.viewer) & loading.IS_FIRST
    is_early = entries.c.outcome.is_not(None) & (entries.c.due_at > now)
    with app.ledger.snapshot() as db:
        counts = count_by_state(db, app)
        return Statistics(
            came_due=counts.labelled + counts.due,
            labelled=counts.labelled,
            waiting=counts.waiting,
            by_surface=_outcomes(db, entries.c.surface, own),
            by_month=_by_month(db, now, own),
            critic=critic_record(db, viewer=app.viewer),
            proposals=windows.proposals(db, app.viewer),
            early=queries.count(db, own & is_early),
            void=counts.void,
            calibration=measure(db, app.viewer, now),
            returns=returns(db, app.viewer),
        )


def returns(db: sa.Connection, viewer: Viewer | None, since: datetime | None = None) -> Returns:
    """Of the threads that were answered since then, or begun and are still open.

    Replies come before silences are answered, so the answered alone would flatter. A no is a reply.
    """
    own, heard = loading.IS_FIRST & visible(viewer), entries.c.heard
    answered = entries.c.outcome.in_(SIGNAL_VALUES) & own
    awaited = loading.IS_OPEN & own & heard.is_distinct_from(MailState.BOUNCED)
    if since:
        answered &= entries.c.outcome_marked_at >= since
        awaited &= entries.c.started_at >= since
    has_reply = (entries.c.outcome != Outcome.NEUTRAL) | (heard == MailState.REPLIED)
    people = sa.select(sa.func.count().filter(has_reply), sa.func.count())
    to_a_person = entries.c.surface.in_(TO_A_PERSON)
    replied, of = db.execute(people.where(answered | awaited, to_a_person)).one()
    worths = sa.select(entries.c.worth).where(answered, entries.c.worth.is_not(None))
    wins = worths.filter_by(outcome=Outcome.POSITIVE)
    return Returns(replied, of, totals(map(Worth.from_stored, db.scalars(wins))))


def totals(worths: Iterable[Worth]) -> list[Worth]:
    amounts: dict[str, list[Decimal]] = defaultdict(list)
    for worth in worths:
        amounts[worth.currency].append(worth.amount)
    currencies = sorted(amounts, key=lambda currency: (-len(amounts[currency]), currency))
    return [Worth(sum(amounts[currency], Decimal()), currency) for currency in currencies]


def count_by_state(db: sa.Connection, app: App) -> StateCounts:
    now = app.now()
    states = (
        queries.is_due(now),
        loading.IS_OPEN & (entries.c.due_at > now),
        entries.c.outcome.is_not(None),
        entries.c.void.is_not(None),
    )
    counts = sa.select(*(sa.func.count().filter(state) for state in states)).select_from(entries)
    return StateCounts._make(db.execute(counts.where(visible(app.viewer), loading.IS_FIRST)).one())


def critic_record(
    db: sa.Connection, artifact_id: int | None = None, viewer: Viewer | None = None
) -> list[CriticRecord]:
    which = entries.c.verdict.in_((SHIP, SHIP_WITH_FIXES)) & entries.c.outcome.in_(SIGNAL_VALUES)
    which &= visible(viewer) & loading.IS_FIRST
    if artifact_id:
        credited = sa.select(entry_skills.c.entry_id).filter_by(artifact_id=artifact_id)
        which &= entries.c.id.in_(credited)
    return [
        CriticRecord(verdict, counts[Outcome.POSITIVE], counts.total())
        for verdict, counts in _outcomes(db, entries.c.verdict, which).items()
    ]


def _by_month(db: sa.Connection, now: datetime, which: sa.ColumnElement[bool]) -> Outcomes:
    recent = which & entries.c.timestamp.between(now - _CHARTED, now)
    months: Outcomes = defaultdict(Counter)
    for day, counts in _outcomes(db, entries.c.ref_day, recent).items():
        months[day[:7]] += counts
    return dict(months)


def _outcomes(db: sa.Connection, by: sa.Column[str], which: sa.ColumnElement[bool]) -> Outcomes:
    query = sa.select(by, entries.c.outcome, sa.func.count()).group_by(by, entries.c.outcome)
    found: Outcomes = defaultdict(Counter)
    for group, outcome, number in db.execute(query.where(which, entries.c.outcome.is_not(None))):
        found[group][Outcome(outcome)] = number
    return dict(sorted(found.items()))
