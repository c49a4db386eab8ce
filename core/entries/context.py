"""The harness and model that the user works with now."""

import sqlalchemy as sa

from core.entries.model import Origin
from core.scoring.context import Context, shell_context
from core.store import tables


def latest_context(db: sa.Connection) -> Context:
    """A bot's own harness means nothing: it may run on a server that no agent has seen."""
    entries, log = tables.entries, tables.signals
    captured = sa.select(entries.c.context).filter_by(origin=Origin.HOOK)
    signalled = sa.select(log.c.context).order_by(log.c.id.desc())
    found: Context | None = db.scalar(
        captured.order_by(entries.c.timestamp.desc()).limit(1)
    ) or db.scalar(signalled.limit(1))
    return found or shell_context({}, None, None)
