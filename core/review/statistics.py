"""Figures about the review as a whole."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App, Viewer
from core.entries import loading, queries
from core.entries.history import SIGNAL_VALUES
from core.entries.model import Outcome
from core.entries.visibility import visible
from core.review import windows
from core.review.calibration import Calibration, measure
from core.review.critic import SHIP, SHIP_WITH_FIXES
from core.store.tables import entries, entry_skills

HEALTHY_RATE = 0.5  # Below this, the scores describe the entries that were easy to judge.
_CHARTED = timedelta(days=365)

Outcomes = dict[str, Counter[Outcome]]


class StateCounts(NamedTuple):
    """Every entry is in exactly one of these."""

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
class Statistics:
    came_due: int  # Or were answered early. Voided entries are left out.
    labelled: int
    waiting: int
    by_surface: Outcomes
    by_month: Outcomes  # The month in which the output was written, as YYYY-MM.
    critic: list[CriticRecord]
    proposals: list[windows.Proposal]
    early: int = 0  # Labelled, and not due yet.
    void: int = 0
    calibration: Calibration | None = None

    @property
    def rate(self) -> float | None:
        return self.labelled / self.came_due if self.came_due else None

    @property
    def outcomes(self) -> Counter[Outcome]:
        return sum(self.by_surface.values(), Counter())


def gather(app: App) -> Statistics:
    now, own = app.now(), visible(app.viewer)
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
        )


def count_by_state(db: sa.Connection, app: App) -> StateCounts:
    now = app.now()
    states = (
        queries.is_due(now),
        loading.IS_OPEN & (entries.c.due_at > now),
        entries.c.outcome.is_not(None),
        entries.c.void.is_not(None),
    )
    counts = sa.select(*(sa.func.count().filter(state) for state in states)).select_from(entries)
    return StateCounts._make(db.execute(counts.where(visible(app.viewer))).one())


def critic_record(
    db: sa.Connection, artifact_id: int | None = None, viewer: Viewer | None = None
) -> list[CriticRecord]:
    which = entries.c.verdict.in_((SHIP, SHIP_WITH_FIXES)) & entries.c.outcome.in_(SIGNAL_VALUES)
    which &= visible(viewer)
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
