"""What a finished round has changed."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App, Viewer
from core.decisions.cases import SkillStatus, judge
from core.entries import loading, queries
from core.entries.history import SIGNAL_VALUES
from core.entries.model import Entry, Outcome
from core.entries.visibility import visible
from core.review.rounds import Round
from core.scoring.comparison import Verdict
from core.scoring.model import Counts
from core.skills import catalog
from core.store.tables import entries, entry_skills, rounds
from core.versions.lineage import Lineage

_Result = tuple[str | None, bool]  # A fingerprint, and whether it won.


@dataclass(frozen=True)
class Movement:
    verdict: SkillStatus
    gained: Counts  # This round's labels for the current version.
    for_earlier_texts: int
    lineage_before: Lineage = field(default_factory=Lineage)  # Without the results that are news.

    @property
    def has_new_verdict(self) -> bool:
        """Getting a baseline, and so the verdict "unclear", is no news."""
        before, now = self.lineage_before.verdict, self.verdict.lineage.verdict
        return (before or Verdict.UNCLEAR) != (now or Verdict.UNCLEAR)

    @property
    def has_new_decline(self) -> bool:
        return bool(self.verdict.lineage.decline and not self.lineage_before.decline)

    @property
    def is_news(self) -> bool:
        is_labelled = self.gained.total or self.for_earlier_texts
        return bool(is_labelled or self.has_new_verdict or self.has_new_decline)

    @property
    def before(self) -> float:
        now = self.verdict.score.current
        return Counts(now.helped - self.gained.helped, now.hurt - self.gained.hurt).score


@dataclass(frozen=True)
class RoundSummary:
    entries: list[Entry]
    movements: list[Movement]
    still_due: int
    old: int


class _Label(NamedTuple):
    fingerprint: str | None
    value: int
    due_at: datetime


def payoff(app: App, finished: Round) -> RoundSummary:
    now = app.now()
    with app.ledger.read() as db:
        asked = loading.load(db, finished.entry_ids)
        labels, ripened = _labels_by_artifact(db, asked), _ripened(db, finished, app.viewer)
        artifacts = catalog.with_ids(db, labels.keys() | ripened.keys())
        moved = (
            _movement(verdict, labels[verdict.artifact.id], ripened[verdict.artifact.id], now)
            for verdict in judge(db, artifacts, app.settings.thresholds, now)
        )
        return RoundSummary(
            entries=asked,
            movements=[movement for movement in moved if movement.is_news],
            still_due=queries.count(db, queries.is_due(now) & visible(app.viewer)),
            old=queries.count(db, queries.is_old(now) & visible(app.viewer)),
        )


def _labels_by_artifact(db: sa.Connection, asked: list[Entry]) -> dict[int, list[_Label]]:
    by_id = {entry.id: entry for entry in asked if entry.outcome in SIGNAL_VALUES}
    links = entry_skills.select().where(entry_skills.c.entry_id.in_(by_id))
    labels = defaultdict(list)
    for link in db.execute(links):
        entry = by_id[link.entry_id]
        if entry.outcome:
            label = _Label(link.fingerprint, SIGNAL_VALUES[entry.outcome], entry.due_at)
            labels[link.artifact_id].append(label)
    return labels


def _ripened(db: sa.Connection, finished: Round, viewer: Viewer | None) -> dict[int, list[_Result]]:
    """Early answers that became results between the last round that had a summary and this one."""
    starts = sa.select(sa.func.max(rounds.c.started_at))
    is_own = rounds.c.owner.is_(None) | (rounds.c.owner == (viewer and viewer.owner))
    earlier = starts.where(rounds.c.id < finished.id, rounds.c.message_id.is_not(None), is_own)
    early = (
        sa.select(*entry_skills.c["artifact_id", "fingerprint"], entries.c.outcome)
        .select_from(entries.join(entry_skills))
        .where(entries.c.outcome.in_(SIGNAL_VALUES), entries.c.void.is_(None))
        .where(entries.c.outcome_marked_at < entries.c.due_at)
        .where(entries.c.due_at <= db.scalar(starts.where(rounds.c.id == finished.id)))
    )
    if since := db.scalar(earlier):
        early = early.where(entries.c.due_at > since)
    found = defaultdict(list)
    for link in db.execute(early):
        found[link.artifact_id].append((link.fingerprint, link.outcome == Outcome.POSITIVE))
    return found


def _movement(
    verdict: SkillStatus, labels: list[_Label], ripened: list[_Result], now: datetime
) -> Movement:
    current = [
        Counts.of(label.value)
        for label in labels
        if verdict.artifact.is_current(label.fingerprint) or label.fingerprint in verdict.score.kin
    ]
    results = [(label.fingerprint, label.value > 0) for label in labels if label.due_at <= now]
    earlier = verdict.lineage.without([*results, *ripened])
    return Movement(verdict, sum(current, Counts()), len(labels) - len(current), earlier)
