"""Each artifact's own clock, in microseconds, which orders its signals and decisions.

It follows the wall clock but never goes back, so "since the promotion" keeps its meaning when two
machines disagree about the time.
"""

from datetime import datetime

import sqlalchemy as sa

from core.store.tables import artifacts


def microseconds(unix_time: float) -> int:
    return round(unix_time * 1_000_000)


def tick(db: sa.Connection, artifact_id: int, now: datetime) -> int:
    wall, following = microseconds(now.timestamp()), artifacts.c.clock + 1
    reading = sa.case((following > wall, following), else_=wall)
    update = artifacts.update().where(artifacts.c.id == artifact_id).values(clock=reading)
    return int(db.execute(update.returning(artifacts.c.clock)).scalar_one())


def catch_up(db: sa.Connection, readings: dict[int, int]) -> None:
    """Move clocks past what was imported, by artifact id."""
    if readings:
        reading = sa.bindparam("reading", type_=sa.BigInteger())
        behind = (artifacts.c.id == sa.bindparam("artifact")) & (artifacts.c.clock < reading)
        db.execute(
            artifacts.update().where(behind).values(clock=reading),
            [{"artifact": artifact, "reading": at} for artifact, at in readings.items()],
        )
