"""What a finished round has changed."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.artifacts import catalog
from core.artifacts.fingerprint import UNKNOWN_TEXT
from core.entries import queries
from core.entries.history import SIGNAL_VALUES
from core.entries.model import Entry
from core.entries.rounds import Round
from core.entries.visibility import visible
from core.ratchet.cases import Verdict, judge
from core.ratchet.versions import Lineage
from core.scoring.comparison import VersionVerdict
from core.scoring.model import Counts
from core.store.tables import entry_skills


@dataclass(frozen=True)
class Movement:
    verdict: Verdict
    gained: Counts  # This round's labels for the current version.
    for_earlier_texts: int
    lineage_before: Lineage = field(default_factory=Lineage)  # Without this round's results.

    @property
    def has_new_verdict(self) -> bool:
        """Getting a baseline, and so the verdict "unclear", is no news."""
        before, now = self.lineage_before.verdict, self.verdict.lineage.verdict
        return (before or VersionVerdict.UNCLEAR) != (now or VersionVerdict.UNCLEAR)

    @property
    def has_new_decline(self) -> bool:
        return bool(self.verdict.lineage.decline and not self.lineage_before.decline)

    @property
    def before(self) -> float:
        now = self.verdict.score.current
        return Counts(now.helped - self.gained.helped, now.hurt - self.gained.hurt).score


@dataclass(frozen=True)
class Payoff:
    entries: list[Entry]
    movements: list[Movement]
    still_due: int
    old: int


class _Label(NamedTuple):
    fingerprint: str | None
    value: int
    due_at: datetime


def payoff(app: App, finished: Round) -> Payoff:
    now = app.now()
    with app.ledger.read() as db:
        entries = queries.load(db, finished.entry_ids)
        labels = _labels_by_artifact(db, entries)
        verdicts = judge(db, catalog.with_ids(db, labels), app.settings.thresholds, now)
        return Payoff(
            entries=entries,
            movements=[_movement(v, labels[v.artifact.id], now) for v in verdicts],
            still_due=queries.count(db, queries.is_due(now) & visible(app.viewer)),
            old=queries.count(db, queries.is_old(now) & visible(app.viewer)),
        )


def _labels_by_artifact(db: sa.Connection, entries: list[Entry]) -> dict[int, list[_Label]]:
    by_id = {entry.id: entry for entry in entries if entry.outcome in SIGNAL_VALUES}
    links = entry_skills.select().where(entry_skills.c.entry_id.in_(by_id))
    labels = defaultdict(list)
    for link in db.execute(links):
        entry = by_id[link.entry_id]
        if entry.outcome and link.fingerprint != UNKNOWN_TEXT:
            label = _Label(link.fingerprint, SIGNAL_VALUES[entry.outcome], entry.due_at)
            labels[link.artifact_id].append(label)
    return labels


def _movement(verdict: Verdict, labels: list[_Label], now: datetime) -> Movement:
    current = [
        Counts.of(label.value)
        for label in labels
        if verdict.artifact.is_current(label.fingerprint) or label.fingerprint in verdict.score.kin
    ]
    results = [(label.fingerprint, label.value > 0) for label in labels if label.due_at <= now]
    earlier = verdict.lineage.without(results)
    return Movement(verdict, sum(current, Counts()), len(labels) - len(current), earlier)
