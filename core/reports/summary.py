"""What a round, or a week with nothing to ask, ends with. Nothing is said twice unchanged."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.decisions import cases
from core.decisions.rules import Case
from core.entries import queries
from core.entries.history import SIGNAL_VALUES
from core.entries.visibility import visible
from core.reports import todos
from core.reports.todos import ToDo
from core.review import statistics
from core.review.rounds import Round
from core.review.statistics import Returns
from core.scoring.model import Counts
from core.skills import catalog
from core.store.engines import upsert
from core.store.tables import entries, entry_skills, notices

MOST_TODOS = 3
RETURNS_OVER = timedelta(weeks=13)


class Occasion(NamedTuple):
    """A message that says things once. Drawn again, it says the same things."""

    chat_id: int
    name: str
    is_seen: bool = True  # A message far up the chat may not take on anything new.


@dataclass(frozen=True)
class Summary:
    returns: Returns | None  # None until there is a reply or a win, and while it has not changed.
    todos: Sequence[ToDo]
    still_due: int
    old: int


@dataclass(frozen=True)
class Gain:
    """The answers that one round gave a skill's version in use."""

    case: Case
    current: Counts


def summarise(app: App, occasion: Occasion) -> Summary:
    now, own = app.now(), visible(app.viewer)
    with app.ledger.read() as db:
        told = _Told(db, occasion)
        found = statistics.returns(db, app.viewer, now - RETURNS_OVER)
        due, old = (queries.count(db, own & at(now)) for at in (queries.is_due, queries.is_old))
    chosen = todos.most_valuable(app, told.is_news, MOST_TODOS)
    figures = f"returns:{found.replied}:{found.people}:{':'.join(w.stored for w in found.won)}"
    returns = found if (found.replied or found.won) and told.is_news(figures) else None
    told.record(app, [*(key for one in chosen for key in one.keys), *[figures] * bool(returns)])
    return Summary(returns, chosen, due, old)


def gains(app: App, finished: Round) -> list[Gain]:
    """The skill with the most answers first. One whose version in use got none is left out."""
    answered = (
        sa.select(*entry_skills.c["artifact_id", "fingerprint"], entries.c.outcome)
        .join_from(entry_skills, entries)
        .where(entry_skills.c.counts, entries.c.outcome.in_(SIGNAL_VALUES))
        .where(entries.c.id.in_(finished.entry_ids) | entries.c.thread_id.in_(finished.entry_ids))
    )
    labels = defaultdict(list)
    with app.ledger.read() as db:
        for link in db.execute(answered):
            labels[link.artifact_id].append((link.fingerprint, SIGNAL_VALUES[link.outcome]))
        skills = catalog.with_ids(db, labels, app.viewer)
        found = cases.load(db, skills, app.settings.thresholds, app.now())
    gained = (_gain(case, labels[case.artifact.id]) for case in found)
    return sorted((one for one in gained if one.current.total), key=lambda one: -one.current.total)


def _gain(case: Case, labels: Sequence[tuple[str | None, int]]) -> Gain:
    current = [
        Counts.of(value)
        for text, value in labels
        if case.artifact.is_current(text) or text in case.score.kin
    ]
    return Gain(case, sum(current, Counts()))


class _Told:
    """What this chat has heard, each by a key that changes when the news does."""

    def __init__(self, db: sa.Connection, occasion: Occasion) -> None:
        said = sa.select(notices.c.key, notices.c.occasion).filter_by(chat_id=occasion.chat_id)
        self._occasion = occasion
        self._said_in: dict[str, str] = {row.key: row.occasion for row in db.execute(said)}

    def is_news(self, key: str) -> bool:
        if key in self._said_in:
            return self._said_in[key] == self._occasion.name
        return self._occasion.is_seen

    def record(self, app: App, keys: Sequence[str]) -> None:
        if new := [key for key in keys if key not in self._said_in]:
            chat_id, name, _ = self._occasion
            with app.ledger.write() as db:
                for key in new:
                    upsert(db, notices, {"chat_id": chat_id, "key": key, "occasion": name})
