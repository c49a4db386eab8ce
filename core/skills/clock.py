"""Each artifact's own clock, in microseconds, which orders its signals and decisions.

It follows the wall clock but never goes back, so "since the promotion" keeps its meaning when two
machines disagree about the time.
"""

from datetime import datetime

import sqlalchemy as sa

from core.store.tables import artifacts

_WALL, _FOLLOWING = sa.bindparam("wall", type_=sa.BigInteger()), artifacts.c.clock + 1
_TICK = (
    artifacts.update()
    .where(artifacts.c.id == sa.bindparam("artifact"))
    .values(clock=sa.case((_FOLLOWING > _WALL, _FOLLOWING), else_=_WALL))
    .returning(artifacts.c.clock)
)


def microseconds(unix_time: float) -> int:
    return round(unix_time * 1_000_000)


def tick(db: sa.Connection, artifact_id: int, now: datetime) -> int:
    wall = microseconds(now.timestamp())
    return int(db.execute(_TICK, {"artifact": artifact_id, "wall": wall}).scalar_one())


def catch_up(db: sa.Connection, readings: dict[int, int]) -> None:
    """Move clocks past what was imported, by artifact id."""
    if readings:
        reading = sa.bindparam("reading", type_=sa.BigInteger())
        behind = (artifacts.c.id == sa.bindparam("artifact")) & (artifacts.c.clock < reading)
        db.execute(
            artifacts.update().where(behind).values(clock=reading),
            [{"artifact": artifact, "reading": at} for artifact, at in readings.items()],
        )
