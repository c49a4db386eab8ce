"""Running sums of the signals, which make a ranking cost the same at any size of ledger."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import sqlalchemy as sa

from core.scoring import recency
from core.scoring.model import Counts, Signal, Tally
from core.store.recount import rebuild_tallies, recounted
from core.store.tables import tallies

_GROUP = ("artifact_id", "fingerprint", "capability", "kind")
_SUMS = ("helped", "hurt", "neutral", "hit_sum", "hit_count", "faded_helped", "faded_hurt")
_COLUMNS = (*_GROUP, *_SUMS, "latest")
# Both databases know this statement; SQLAlchemy would need it built once per dialect.
_ADD = sa.text(
    f"INSERT INTO tallies ({', '.join(_COLUMNS)})"
    f" VALUES ({', '.join(f':{name}' for name in _COLUMNS)})"
    f" ON CONFLICT ({', '.join(_GROUP)}) DO UPDATE SET "
    + ", ".join(f"{name} = tallies.{name} + excluded.{name}" for name in _SUMS)
    + ", latest = CASE WHEN tallies.latest > excluded.latest THEN tallies.latest"
    " ELSE excluded.latest END"
)


def add(db: sa.Connection, counted: Iterable[Signal], sign: int = 1) -> None:
    """Call this in the transaction that writes the signals. A `sign` of -1 takes them out."""
    groups: dict[tuple[object, ...], list[tuple[float, ...]]] = defaultdict(list)
    for signal in counted:
        group = (signal.artifact_id, signal.fingerprint or "", signal.capability or "", signal.kind)
        groups[group].append(_parts(signal))
    rows = []
    for key, parts in groups.items():
        *summed, times = zip(*parts, strict=True)
        values = (*key, *(sign * sum(column) for column in summed), max(times))
        rows.append(dict(zip(_COLUMNS, values, strict=True)))
    if rows:
        db.execute(_ADD, rows)


def load(db: sa.Connection, artifact_ids: Collection[int] | None = None) -> dict[int, list[Tally]]:
    query = sa.select(*tallies.c[_COLUMNS])
    if artifact_ids is not None:
        query = query.where(tallies.c.artifact_id.in_(artifact_ids))
    found: dict[int, list[Tally]] = defaultdict(list)
    for artifact, text, capability, kind, helped, hurt, neutral, *rest in db.execute(query):
        if helped or hurt or neutral:
            counts = Counts(helped, hurt, neutral)
            found[artifact].append(Tally(text, capability, kind, counts, *rest))
    return found


def rebuild(db: sa.Connection, artifact_ids: Collection[int] | None = None) -> None:
    rebuild_tallies(db, artifact_ids)


def match_signals(db: sa.Connection) -> bool:
    """Whether the sums equal a recount. Run it while holding the write lock."""

    def whole_numbers(query: sa.Executable) -> set[tuple[object, ...]]:
        return {(*row[:7], row[8]) for row in db.execute(query) if any(row[4:7])}

    return whole_numbers(sa.select(*tallies.c[_COLUMNS])) == whole_numbers(recounted())


def _parts(signal: Signal) -> tuple[float, ...]:
    """What one signal adds to each of the sums, and then its time."""
    helped, hurt, hit = signal.value > 0, signal.value < 0, signal.brief_hit_rate
    faded, time = recency.stored_part(signal.unix_time)
    counts = (helped, hurt, signal.value == 0)
    return *counts, hit or 0.0, hit is not None, faded * helped, faded * hurt, time
