"""Running sums of the signals, which make a ranking cost the same at any size of ledger."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import sqlalchemy as sa

from core.scoring.model import Counts, Signal, Tally
from core.store.tables import signals, tallies

_GROUP = ("artifact_id", "fingerprint", "capability", "kind")
_SUMS = ("helped", "hurt", "neutral", "hit_sum", "hit_count")
# Both databases know this statement; SQLAlchemy would need it built once per dialect.
_ADD = sa.text(
    f"INSERT INTO tallies ({', '.join(_GROUP + _SUMS)})"
    f" VALUES ({', '.join(f':{name}' for name in _GROUP + _SUMS)})"
    f" ON CONFLICT ({', '.join(_GROUP)}) DO UPDATE SET "
    + ", ".join(f"{name} = tallies.{name} + excluded.{name}" for name in _SUMS)
)


def add(db: sa.Connection, counted: Iterable[Signal], sign: int = 1) -> None:
    """Call this in the transaction that writes the signals. A `sign` of -1 takes them out."""
    groups: dict[tuple[object, ...], list[float]] = defaultdict(lambda: [0] * len(_SUMS))
    for signal in counted:
        group = (signal.artifact_id, signal.fingerprint or "", signal.capability or "", signal.kind)
        value, hit = signal.value, signal.brief_hit_rate
        for index, part in enumerate((value > 0, value < 0, value == 0, hit or 0, hit is not None)):
            groups[group][index] += sign * part
    if groups:
        rows = [dict(zip(_GROUP + _SUMS, (*g, *sums), strict=True)) for g, sums in groups.items()]
        db.execute(_ADD, rows)


def load(db: sa.Connection, artifact_ids: Collection[int] | None = None) -> dict[int, list[Tally]]:
    query = sa.select(*tallies.c[_GROUP + _SUMS])
    if artifact_ids is not None:
        query = query.where(tallies.c.artifact_id.in_(artifact_ids))
    found: dict[int, list[Tally]] = defaultdict(list)
    for artifact, text, capability, kind, helped, hurt, neutral, *hits in db.execute(query):
        if helped or hurt or neutral:
            counts = Counts(helped, hurt, neutral)
            found[artifact].append(Tally(text, capability, kind, counts, *hits))
    return found


def rebuild(db: sa.Connection, artifact_ids: Collection[int] | None = None) -> None:
    delete, recount = tallies.delete(), _recount()
    if artifact_ids is not None:
        delete = delete.where(tallies.c.artifact_id.in_(artifact_ids))
        recount = recount.where(signals.c.artifact_id.in_(artifact_ids))
    db.execute(delete)
    db.execute(tallies.insert().from_select(_GROUP + _SUMS, recount))


def match_signals(db: sa.Connection) -> bool:
    """Whether the sums equal a recount. Run it while holding the write lock."""

    def whole_numbers(query: sa.Executable) -> set[tuple[object, ...]]:
        return {(*row[:7], row[8]) for row in db.execute(query) if any(row[4:7])}

    return whole_numbers(tallies.select()) == whole_numbers(_recount())


def _recount() -> sa.Select[*tuple[object, ...]]:
    value, hit = signals.c.value, signals.c.brief_hit_rate
    return (
        sa.select(
            signals.c.artifact_id,
            sa.func.coalesce(signals.c.fingerprint, ""),
            sa.func.coalesce(signals.c.capability, ""),
            signals.c.kind,
            *(sa.func.count().filter(sign) for sign in (value > 0, value < 0, value == 0)),
            sa.func.coalesce(sa.func.sum(hit), 0.0),
            sa.func.count(hit),
        )
        .where(signals.c.counts)
        .group_by(*(signals.c[name] for name in _GROUP))
    )
