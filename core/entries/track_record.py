"""Telling this machine's classifier which skills write drafts that people keep."""

import sqlalchemy as sa

from core.app import App
from core.entries.model import Outcome, Void
from core.stakes import track_record
from core.store.tables import artifacts, entries, entry_skills

_RECENT_CREDITS = 2_000


def refresh(app: App) -> None:
    """Unknown proves nothing: a backlog is marked so unread."""
    recent = entry_skills.select().order_by(entry_skills.c.id.desc()).limit(_RECENT_CREDITS)
    credited = recent.subquery()
    kept = sa.func.count().filter(entries.c.outcome != Outcome.UNKNOWN)
    dismissed = sa.func.count().filter(entries.c.void == Void.NOT_HIGH_STAKES)
    query = (
        sa.select(artifacts.c.name, kept, dismissed)
        .join_from(credited, entries, entries.c.id == credited.c.entry_id)
        .join(artifacts, artifacts.c.id == credited.c.artifact_id)
        .group_by(artifacts.c.name)
    )
    with app.ledger.read() as db:
        proven = [name for name, *counts in db.execute(query) if track_record.proves(*counts)]
    track_record.save(app.home, proven)
