"""The log of approved decisions."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import fields
from typing import Any

import sqlalchemy as sa

from core.ratchet.model import Action, Change, Execution, History, Record, replay
from core.store.tables import decisions


def histories(db: sa.Connection, artifact_ids: Collection[int]) -> dict[int, History]:
    records: dict[int, list[Record]] = defaultdict(list)
    for record in of_artifacts(db, artifact_ids):
        records[record.artifact_id].append(record)
    return {artifact: replay(records[artifact]) for artifact in artifact_ids}


def of_artifacts(db: sa.Connection, artifact_ids: Collection[int]) -> list[Record]:
    return _load(db, decisions.c.artifact_id.in_(artifact_ids))


def in_batch(db: sa.Connection, batch: str) -> list[Record]:
    return _load(db, decisions.c.batch == batch)


def pending(db: sa.Connection) -> list[Record]:
    return _load(db, decisions.c.execution == Execution.PENDING)


def add(db: sa.Connection, record: Record) -> None:
    db.execute(decisions.insert().values(vars(record)))


def settle(db: sa.Connection, record: Record, execution: Execution, detail: str = "") -> None:
    this = decisions.update().filter_by(artifact_id=record.artifact_id, key=record.key)
    db.execute(this.values(execution=execution, detail=detail))


def _load(db: sa.Connection, condition: sa.ColumnElement[bool]) -> list[Record]:
    columns = [decisions.c[field.name] for field in fields(Record)]
    rows = db.execute(sa.select(*columns).where(condition).order_by(decisions.c.id))
    return [_record(row._asdict()) for row in rows]


def _record(stored: dict[str, Any]) -> Record:
    stored["action"], stored["execution"] = Action(stored["action"]), Execution(stored["execution"])
    stored["changes"] = tuple(Change(*change) for change in stored["changes"])
    return Record(**stored)
