"""Running sums of the signals, which make a ranking cost the same at any size of ledger.

A signal's weight by age is 2^((then - now) / half-life), which splits into a part fixed when it is
written and a part common to all. For the usual half-life the sums of the first part are kept too.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from core.scoring.model import Counts, Faded, Signal, SignalKind, Tally
from core.store.recount import EPOCH, HALF_LIFE, NEVER, REACH, rebuild_tallies, recounted
from core.store.tables import entries, signals, tallies

_Group = tuple[int, str, str, str]

_GROUP = ("artifact_id", "fingerprint", "capability", "kind")
_FADED = ("faded_helped", "faded_hurt", "faded_neutral")
_COUNTED = ("helped", "hurt", "neutral", "hit_sum", "hit_count")
_SUMS = (*_COUNTED, *_FADED)
_COLUMNS = (*_GROUP, *_SUMS, "latest")
_MAX_HALVINGS = 1000  # Postgres raises an error where a double would underflow to zero.
_NONE = Counts()
# Both databases know this statement; SQLAlchemy would need it built once per dialect.
_ADD = sa.text(
    f"INSERT INTO tallies ({', '.join(_COLUMNS)})"
    f" VALUES ({', '.join(f':{name}' for name in _COLUMNS)})"
    f" ON CONFLICT ({', '.join(_GROUP)}) DO UPDATE SET "
    + ", ".join(f"{name} = tallies.{name} + excluded.{name}" for name in _SUMS)
    + ", latest = CASE WHEN tallies.latest > excluded.latest THEN tallies.latest"
    " ELSE excluded.latest END"
)

_KEPT = sa.select(*tallies.c[(*_GROUP, *_COUNTED)]).where(
    tallies.c.artifact_id.in_(sa.bindparam("artifacts", expanding=True)),
    tallies.c.helped + tallies.c.hurt + tallies.c.neutral > 0,
)
_KEPT_FADED = _KEPT.with_only_columns(*tallies.c[(*_GROUP, *_FADED, "latest")])
# A ref is unique only in its own ledger, so a label also carries the end of its entry's key.
_KEY_END = sa.func.substr(
    entries.c.key, sa.func.length(entries.c.key) - sa.func.length(signals.c.task_id) + 1
)
# Spelled out and with "" added, it leads the planner from the few entries to their labels.
_IS_EARLY = sa.and_(
    entries.c.outcome.in_(("positive", "neutral", "negative")),
    entries.c.void.is_(None),
    entries.c.due_at > sa.bindparam("now"),
    signals.c.kind == sa.literal_column(f"'{SignalKind.LABEL}'"),
    signals.c.evidence_ref == entries.c.ref + "",
    signals.c.task_id == _KEY_END,
)
_OF_ARTIFACTS = (signals.c.artifact_id + 0).in_(sa.bindparam("artifacts", expanding=True))
_KINDS = signals.c["artifact_id", "fingerprint", "capability", "value", "counts", "kind"]
_GROUPED = sa.select(*_KINDS).where(signals.c.counts).group_by(*_KINDS)
_EARLY = _GROUPED.add_columns(sa.func.count()).where(_IS_EARLY, _OF_ARTIFACTS)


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


def load(
    db: sa.Connection,
    artifact_ids: Collection[int],
    now: datetime,
    half_life_days: float | None = None,
) -> dict[int, list[Tally]]:
    """With a half-life, each also says what its results weigh by now."""
    rows = db.execute(_KEPT, {"artifacts": list(artifact_ids)}).all()
    labelled = {"now": now, "artifacts": list({r[0] for r in rows if r[3] == SignalKind.LABEL})}
    early = _sums(db, _EARLY, labelled) if labelled["artifacts"] else {}
    faded = _faded(db, artifact_ids, now, half_life_days, labelled) if half_life_days else {}
    found: dict[int, list[Tally]] = defaultdict(list)
    for artifact_id, text, capability, kind, helped, hurt, neutral, hit_sum, hits in rows:
        group, counts = (artifact_id, text, capability, kind), Counts(helped, hurt, neutral)
        waiting = Counts(*early[group]) if group in early else _NONE
        tally = Tally(text, capability, kind, counts, waiting, hit_sum, hits, faded.get(group))
        found[artifact_id].append(tally)
    return found


def results_since(
    db: sa.Connection,
    artifact_id: int,
    kind: SignalKind,
    texts: Collection[str],
    written: int,
    now: datetime,
) -> Counts:
    """Those written after that reading of the artifact's clock, of which no sums are kept."""
    wanted = (
        sa.select(signals.c.value, sa.func.count())
        .filter_by(artifact_id=artifact_id, kind=kind)
        .where(signals.c.counts, signals.c.written > written)
        .where(sa.func.coalesce(signals.c.fingerprint, "").in_(texts))
        .group_by(signals.c.value)
    )

    def counted(query: sa.Select[Any, Any]) -> Counts:
        return sum((Counts.of(*row) for row in db.execute(query, {"now": now})), _NONE)

    early = counted(wanted.where(_IS_EARLY)) if kind is SignalKind.LABEL else _NONE
    return counted(wanted) - early


def rebuild(db: sa.Connection, artifact_ids: Collection[int] | None = None) -> None:
    rebuild_tallies(db, artifact_ids)


def match_signals(db: sa.Connection) -> bool:
    """Whether the sums equal a recount. Run it while holding the write lock."""

    def whole_numbers(query: sa.Executable) -> set[tuple[object, ...]]:
        return {(*row[:7], row[8]) for row in db.execute(query) if any(row[4:7])}

    return whole_numbers(sa.select(*tallies.c[_COLUMNS])) == whole_numbers(recounted())


def _parts(signal: Signal) -> tuple[float, ...]:
    """What one signal adds to each of the sums, and then its time."""
    hit, time, faded = signal.brief_hit_rate, signal.unix_time, 0.0
    if time is None or abs(time - EPOCH) >= REACH:
        time = NEVER
    else:
        faded = 2 ** ((time - EPOCH) / HALF_LIFE)
    helped, hurt, neutral = signal.value > 0, signal.value < 0, signal.value == 0
    weights = (faded * helped, faded * hurt, faded * neutral)
    return helped, hurt, neutral, hit or 0.0, hit is not None, *weights, time


def _faded(
    db: sa.Connection,
    artifact_ids: Collection[int],
    now: datetime,
    half_life_days: float,
    labelled: dict[str, Any],
) -> dict[_Group, Faded]:
    """From the kept sums wherever they can tell, and from every signal for the rest."""
    seconds, half_life = now.timestamp(), half_life_days * 86_400.0
    halvings = (seconds - signals.c.unix_time) / half_life
    # One from the future, or with an unreadable time, weighs 1.
    weight = sa.case(
        (halvings > _MAX_HALVINGS, 0.0), (halvings > 0, sa.func.power(0.5, halvings)), else_=1.0
    )
    weighed = _GROUPED.add_columns(sa.func.sum(weight))
    scale = math.pow(2, (EPOCH - seconds) / HALF_LIFE)
    rows = db.execute(_KEPT_FADED, {"artifacts": list(artifact_ids)}).all()
    sums = {tuple(row[:4]): [part * scale for part in row[4:7]] for row in rows}
    if rest := {row[0] for row in rows if half_life != HALF_LIFE or row.latest > seconds}:
        sums |= _sums(db, weighed.where(signals.c.artifact_id.in_(rest)), {})
    early = _sums(db, weighed.where(_IS_EARLY, _OF_ARTIFACTS), labelled)
    return {
        group: Faded(*(whole - part for whole, part in zip(parts, early[group], strict=True)))
        for group, parts in sums.items()
    }


def _sums(
    db: sa.Connection, query: sa.Executable, given: dict[str, Any]
) -> dict[_Group, list[Any]]:
    """For each group, the query's last column over what helped, hurt and did neither."""
    found: dict[_Group, list[Any]] = defaultdict(lambda: [0, 0, 0])
    for artifact_id, text, capability, value, _, kind, total in db.execute(query, given).all():
        place = 0 if value > 0 else 1 if value < 0 else 2
        found[artifact_id, text or "", capability or "", kind][place] += total
    return found
