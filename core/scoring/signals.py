"""The append-only log of signals."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields, replace
from datetime import datetime
from operator import attrgetter
from typing import Any

import sqlalchemy as sa
from pydantic_core import PydanticSerializationError, to_json

from core.scoring import tallies
from core.scoring.model import Signal, SignalKind
from core.skills import clock
from core.snapshots.fingerprint import sha256
from core.store.tables import signals

_COLUMNS = [signals.c[field.name] for field in fields(Signal)]
_PLAIN = [
    *(column.name for column in _COLUMNS if not isinstance(column.type, sa.JSON)),
    "unix_time",
]

# A tap's statements are built once: building one costs more than running it.
_TAKEN = sa.select(*signals.c["artifact_id", "key", "evidence_key"]).where(
    signals.c.key.in_(sa.bindparam("keys", expanding=True))
    | signals.c.evidence_key.in_(sa.bindparam("evidence", expanding=True))
)
_ON_EVIDENCE = (
    sa.select(*_COLUMNS)
    .where(signals.c.evidence_key == sa.bindparam("evidence"))
    .where(signals.c.artifact_id + 0 == sa.bindparam("artifact"))  # + 0: use the evidence index.
    .order_by(signals.c.id.desc())
)


def evidence_key(source: str, evidence_ref: str, task_id: str = "") -> str | None:
    """Signals without evidence never collapse into one."""
    return sha256(f"{source}\0{evidence_ref}\0{task_id}")[:32] if evidence_ref else None


def append(db: sa.Connection, offered: Sequence[Signal], now: datetime) -> list[Signal]:
    """Store those that are new, in order, and keep the tallies in step. Returns what was stored."""
    # Batches of one size must make one statement, as the driver keeps each that it has prepared.
    keys, proofs = [s.key for s in offered], [s.evidence_key or "" for s in offered]
    taken = db.execute(_TAKEN, {"keys": keys, "evidence": proofs}).all()
    known = {(row.artifact_id, row.key) for row in taken}
    evidence = {(row.artifact_id, row.evidence_key) for row in taken if row.evidence_key}
    stored: list[Signal] = []
    imported_readings: dict[int, int] = {}
    flushed = 0
    for signal in offered:
        if (signal.artifact_id, signal.key) in known:
            continue
        known.add((signal.artifact_id, signal.key))
        repeat = (signal.artifact_id, signal.evidence_key) in evidence
        stands = not repeat
        if repeat and signal.supersedes:
            _insert(db, stored[flushed:])  # What it replaces may be in this very batch.
            flushed = len(stored)
            stands = _supersede(db, signal)
        if signal.evidence_key:
            evidence.add((signal.artifact_id, signal.evidence_key))
        if (written := signal.written) is None:
            written = clock.tick(db, signal.artifact_id, now)
        elif written > imported_readings.get(signal.artifact_id, 0):
            imported_readings[signal.artifact_id] = written
        counts = stands and not signal.withdrawn
        is_ready = (counts, written) == (signal.counts, signal.written)  # As most imported are.
        stored.append(signal if is_ready else replace(signal, counts=counts, written=written))
    _insert(db, stored[flushed:])
    clock.catch_up(db, imported_readings)
    return stored


def latest_on(db: sa.Connection, artifact_id: int, evidence: str | None) -> Signal | None:
    return next(iter(_on(db, artifact_id, evidence)), None)


def trail(
    db: sa.Connection, artifact_id: int, *, limit: int | None = None, skip: int = 0
) -> list[Signal]:
    """The newest `limit` signals after skipping `skip`, oldest first. Repeats are included."""
    ids = sa.select(signals.c.id).filter_by(artifact_id=artifact_id)
    newest_first = (signals.c.unix_time.desc().nulls_last(), signals.c.id.desc())
    page = ids.order_by(*newest_first).limit(limit).offset(skip)
    query = sa.select(*_COLUMNS).where(signals.c.id.in_(page)).order_by(*newest_first)
    return [_signal(row) for row in db.execute(query)][::-1]


def trail_length(db: sa.Connection, artifact_id: int) -> int:
    query = sa.select(sa.func.count()).where(signals.c.artifact_id == artifact_id)
    return db.execute(query).scalar_one()


def page_after(
    db: sa.Connection, artifact_ids: Collection[int], after: int, size: int
) -> list[tuple[int, Signal]]:
    """Signals with their row ids, in the order written."""
    # Adding zero keeps the planner on the primary key, so that no page needs a sort.
    wanted = (signals.c.artifact_id + 0).in_(artifact_ids) & (signals.c.id > after)
    query = sa.select(signals.c.id, *_COLUMNS).where(wanted).order_by(signals.c.id).limit(size)
    return [(row[0], _signal(row[1:])) for row in db.execute(query)]


def _insert(db: sa.Connection, new: Sequence[Signal]) -> None:
    """Straight to the driver: SQLAlchemy's handling of each value would double an import's time."""
    if new:
        names, plain = [*_PLAIN, "context", "extra"], attrgetter(*_PLAIN)
        marks = ["?" if db.dialect.name == "sqlite" else "%s"] * len(names)
        rows = [(*plain(s), _as_json(s.context), _as_json(s.extra)) for s in new]
        db.exec_driver_sql(
            f"INSERT INTO signals ({', '.join(names)}) VALUES ({', '.join(marks)})", rows
        )
        tallies.add(db, (signal for signal in new if signal.counts))


def _as_json(value: Mapping[str, object] | None) -> str | None:
    try:
        return None if value is None else to_json(value).decode()
    except PydanticSerializationError:  # Half an emoji.
        return json.dumps(value)


def _supersede(db: sa.Connection, successor: Signal) -> bool:
    """False if it has itself been replaced: a merged file may list relabels out of order."""
    earlier = _on(db, successor.artifact_id, successor.evidence_key)
    newest = max((signal.written or 0 for signal in earlier if signal.supersedes), default=0)
    if successor.written is not None and successor.written < newest:
        return False
    for old in (signal for signal in earlier if signal.counts):
        tallies.add(db, [old], sign=-1)
        identity = {"key": old.key, "artifact_id": old.artifact_id}
        db.execute(signals.update().filter_by(**identity).values(counts=False))
    return True


def _on(db: sa.Connection, artifact_id: int, evidence: str | None) -> list[Signal]:
    """Newest first."""
    rows = db.execute(_ON_EVIDENCE, {"artifact": artifact_id, "evidence": evidence})
    return [_signal(row) for row in rows]


def _signal(row: Sequence[Any]) -> Signal:
    values = {column.name: value for column, value in zip(_COLUMNS, row, strict=True)}
    values["kind"] = SignalKind(values["kind"])
    return Signal(**values)
