"""What a finished round has changed."""

from collections import defaultdict
from dataclasses import dataclass

import sqlalchemy as sa

from core.app import App
from core.artifacts import catalog
from core.entries import queries
from core.entries.history import SIGNAL_VALUES
from core.entries.model import Entry
from core.entries.rounds import Round
from core.ratchet.cases import Verdict, judge
from core.scoring.model import Counts
from core.store.tables import entry_skills


@dataclass(frozen=True)
class Movement:
    verdict: Verdict
    gained: Counts  # This round's labels for the current text.
    for_earlier_texts: int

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


def payoff(app: App, finished: Round) -> Payoff:
    now = app.now()
    with app.ledger.read() as db:
        entries = queries.load(db, finished.entry_ids)
        labels = _labels_by_artifact(db, entries)
        verdicts = judge(db, catalog.with_ids(db, labels), app.settings.thresholds, now)
        return Payoff(
            entries=entries,
            movements=[_movement(verdict, labels[verdict.artifact.id]) for verdict in verdicts],
            still_due=queries.count(db, queries.is_due(now)),
            old=queries.count(db, queries.is_old(now)),
        )


def _labels_by_artifact(
    db: sa.Connection, entries: list[Entry]
) -> dict[int, list[tuple[str | None, int]]]:
    values = {e.id: SIGNAL_VALUES[e.outcome] for e in entries if e.outcome in SIGNAL_VALUES}
    labels = defaultdict(list)
    for link in db.execute(entry_skills.select().where(entry_skills.c.entry_id.in_(values))):
        labels[link.artifact_id].append((link.fingerprint, values[link.entry_id]))
    return labels


def _movement(verdict: Verdict, labels: list[tuple[str | None, int]]) -> Movement:
    current = [value for text, value in labels if verdict.artifact.is_current(text)]
    return Movement(verdict, sum(map(Counts.of, current), Counts()), len(labels) - len(current))
