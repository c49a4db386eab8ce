"""What to bear in mind about a comparison: how long it will take, and what may have skewed it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import sqlalchemy as sa

from core.app import App
from core.entries.model import Outcome
from core.scoring.context import UNKNOWN
from core.store.tables import entries, entry_skills
from core.versions.lineage import Lineage, Version

_WEEK = timedelta(weeks=1)
_LATELY = 26 * _WEEK
# A pace or a model is read from a skill's latest entries.
_LATEST = (
    sa.select()
    .select_from(entry_skills.join(entries))
    .where(entry_skills.c.artifact_id == sa.bindparam("artifact"), entries.c.void.is_(None))
    .where(entry_skills.c.counts)
    .order_by(entry_skills.c.id.desc())
)
_TIMES = _LATEST.add_columns(entries.c.timestamp).limit(100)
_CONTEXTS = (
    _LATEST.add_columns(entries.c.context)
    .where(entry_skills.c.fingerprint.in_(sa.bindparam("names", expanding=True)))
    .limit(50)
)


@dataclass(frozen=True)
class Caveats:
    # By version number: due entries that are open, or were answered Unknown.
    unanswered: Mapping[int, int] = field(default_factory=dict)
    weeks: float | None = None  # To a verdict, if one may come and the skill has written lately.
    model_change: tuple[str, str] | None = None  # The baseline's usual model, and the current's.

    def is_patchy(self, version: Version) -> bool:
        """Over a third of its due entries have no answer, and those may differ from the rest."""
        missing = self.unanswered.get(version.number, 0)
        return 3 * missing > missing + version.rate.results


def of(app: App, lineages: Mapping[int, Lineage]) -> dict[int, Caveats]:
    with app.ledger.read() as db:
        return load(db, lineages, app.now())


def load(db: sa.Connection, lineages: Mapping[int, Lineage], now: datetime) -> dict[int, Caveats]:
    """By artifact id, as the lineages are."""
    missing, found = _unanswered(db, lineages.keys(), now), {}
    for artifact_id, lineage in lineages.items():
        unanswered = {
            version.number: sum(missing[artifact_id][name] for name in version.names)
            for version in lineage.versions
        }
        found[artifact_id] = Caveats(
            unanswered,
            _weeks(db, artifact_id, lineage, sum(unanswered.values()), now),
            _model_change(db, artifact_id, lineage.current),
        )
    return found


def _unanswered(
    db: sa.Connection, artifact_ids: Collection[int], now: datetime
) -> dict[int, Counter[str]]:
    link = entry_skills.c["artifact_id", "fingerprint"]
    due = (
        sa.select(*link, sa.func.count())
        .select_from(entries.join(entry_skills))
        .where(entries.c.void.is_(None), entries.c.due_at <= now, entry_skills.c.counts)
        .where((entry_skills.c.artifact_id + 0).in_(artifact_ids))  # + 0: start from the entries.
        .group_by(*link)
    )
    either = sa.union_all(*(due.where(entries.c.outcome == o) for o in (None, Outcome.UNKNOWN)))
    found: dict[int, Counter[str]] = defaultdict(Counter)
    for artifact_id, fingerprint, number in db.execute(either):
        found[artifact_id][fingerprint] += number
    return found


def _weeks(
    db: sa.Connection, artifact_id: int, lineage: Lineage, unanswered: int, now: datetime
) -> float | None:
    current = lineage.current
    if not (current and current.comparison and current.is_being_judged) or current.is_young:
        return None
    lately = [
        time for time in db.scalars(_TIMES, {"artifact": artifact_id}) if time > now - _LATELY
    ]
    if not lately:
        return None
    span = max(_WEEK, now - min(lately))
    results = sum(version.rate.results for version in lineage.versions)
    pace = len(lately) / (span / _WEEK) * results / (results + unanswered)
    return current.comparison.weeks_until_clear(pace)


def _model_change(
    db: sa.Connection, artifact_id: int, current: Version | None
) -> tuple[str, str] | None:
    if not (current and current.baseline):
        return None
    old, new = (_usual_model(db, artifact_id, version) for version in (current.baseline, current))
    return (old, new) if old and new and old != new else None


def _usual_model(db: sa.Connection, artifact_id: int, version: Version) -> str | None:
    contexts = db.scalars(_CONTEXTS, {"artifact": artifact_id, "names": list(version.names)})
    models = Counter(str(context.get("model") or UNKNOWN) for context in contexts if context)
    del models[UNKNOWN]
    return max(models, key=models.__getitem__, default=None)
