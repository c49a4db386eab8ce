"""The log of approved decisions."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, fields, replace
from typing import Any

import sqlalchemy as sa

from core.decisions.model import IMPORTED, Action, Change, Duty, Execution, History, Record, replay
from core.skills import standing, texts
from core.skills.standing import Standing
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


def get(db: sa.Connection, record: Record) -> Record:
    """The record as it stands now."""
    return _load(db, _this(record))[0]


def add(db: sa.Connection, record: Record) -> None:
    """A record without duties, such as an imported one, asks nothing of other clones."""
    is_ours = record.checkout_id and record.batch != IMPORTED
    duties = [Duty(record.checkout_id or 0, record.execution)] if is_ours else []
    db.execute(decisions.insert().values(vars(record) | {"duties": _stored(duties)}))
    _hand_down(db, record.artifact_id)


def settle(db: sa.Connection, record: Record, execution: Execution, detail: str = "") -> None:
    db.execute(decisions.update().where(_this(record)).values(execution=execution, detail=detail))
    _hand_down(db, record.artifact_id)


def note(db: sa.Connection, record: Record, duty: Duty) -> None:
    """Store how far one clone has got."""
    duties = {each.checkout_id: each for each in (*get(db, record).duties, duty)}
    stored = _stored(list(duties.values()))
    db.execute(decisions.update().where(_this(record)).values(duties=stored))
    _hand_down(db, record.artifact_id)


def _hand_down(db: sa.Connection, artifact_id: int) -> None:
    history = histories(db, [artifact_id])[artifact_id]
    in_force = history.in_force
    clones = {r.checkout_id for r in in_force} | {d.checkout_id for r in in_force for d in r.duties}
    withdrawn = {
        text: [duty.checkout_id for duty in record.duties if duty.has_begun]
        for text, record in {record.fingerprint: record for record in in_force}.items()
        if text and record.restored and record.duties
    }
    written = {clone: history.last_written(clone) for clone in clones if clone}
    standing.store(db, artifact_id, Standing(history.promoted, written, withdrawn))


def _this(record: Record) -> sa.ColumnElement[bool]:
    return (decisions.c.artifact_id == record.artifact_id) & (decisions.c.key == record.key)


def _stored(duties: Sequence[Duty]) -> list[dict[str, Any]]:
    return [asdict(duty) for duty in duties]


def _load(db: sa.Connection, condition: sa.ColumnElement[bool]) -> list[Record]:
    columns = [decisions.c[field.name] for field in fields(Record)]
    rows = db.execute(sa.select(*columns).where(condition).order_by(decisions.c.id))
    records = [_record(row._asdict()) for row in rows]
    aliases = texts.aliases(db, {record.artifact_id for record in records}) if records else {}
    return [_by_present_names(record, aliases[record.artifact_id]) for record in records]


def _record(stored: dict[str, Any]) -> Record:
    stored["action"], stored["execution"] = Action(stored["action"]), Execution(stored["execution"])
    stored["changes"] = tuple(Change(*change) for change in stored["changes"])
    stored["duties"] = tuple(map(_duty, stored["duties"] or ()))
    return Record(**stored)


def _duty(stored: Mapping[str, Any]) -> Duty:
    return Duty(
        stored["checkout_id"],
        Execution(stored["execution"]),
        stored["detail"],
        tuple(Change(*change) for change in stored["changes"]),
        tuple(stored["stays"]),
    )


def _by_present_names(record: Record, aliases: Mapping[str, str]) -> Record:
    def text(name: str | None) -> str | None:
        return aliases.get(name or "", name)

    changes = tuple(Change(c.folder, text(c.before), text(c.after)) for c in record.changes)
    judged, restored = text(record.fingerprint), text(record.restored)
    return replace(record, fingerprint=judged, restored=restored, changes=changes)
