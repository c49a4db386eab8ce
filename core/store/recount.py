"""Working the tallies out afresh from the signals."""

from collections.abc import Collection

import sqlalchemy as sa

from core.store.tables import signals, tallies

# What the faded sums are taken against. They are stored, so a change needs a migration.
EPOCH = 1_767_225_600  # 2026-01-01.
HALF_LIFE = 45 * 86_400.0
REACH = 900 * HALF_LIFE  # Over a century either way. Much further, and a double overflows.
NEVER = 1e18  # Stands for a time that is unreadable or out of reach.


def rebuild_tallies(db: sa.Connection, artifact_ids: Collection[int] | None = None) -> None:
    delete, recount = tallies.delete(), recounted()
    if artifact_ids is not None:
        delete = delete.where(tallies.c.artifact_id.in_(artifact_ids))
        recount = recount.where(signals.c.artifact_id.in_(artifact_ids))
    db.execute(delete)
    db.execute(tallies.insert().from_select(tallies.c.keys(), recount))


def recounted() -> sa.Select[*tuple[object, ...]]:
    """The rows that `tallies` should hold."""
    value, hit, time = signals.c["value", "brief_hit_rate", "unix_time"]
    in_reach = sa.func.abs(time - EPOCH) < REACH
    faded = sa.case((in_reach, sa.func.power(2.0, (time - EPOCH) / HALF_LIFE)))
    signs = (value > 0, value < 0, value == 0)
    return (
        sa.select(
            signals.c.artifact_id,
            sa.func.coalesce(signals.c.fingerprint, ""),
            sa.func.coalesce(signals.c.capability, ""),
            signals.c.kind,
            *(sa.func.count().filter(sign) for sign in signs),
            sa.func.coalesce(sa.func.sum(hit), 0.0),
            sa.func.count(hit),
            *(sa.func.coalesce(sa.func.sum(faded).filter(sign), 0.0) for sign in signs),
            sa.func.max(sa.case((in_reach, time), else_=NEVER)),
        )
        .where(signals.c.counts)
        .group_by(*signals.c["artifact_id", "fingerprint", "capability", "kind"])
    )
