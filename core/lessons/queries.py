"""Reading corrections from the ledger. Nothing is stored, so what is forgotten teaches nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import sqlalchemy as sa

from core.entries.evidence import Mail, mail_of
from core.entries.model import Void
from core.entries.visibility import visible
from core.lessons import corrections
from core.lessons.corrections import Rewording
from core.lessons.model import Corrected, Correction
from core.lessons.recurring import lessons_in
from core.store.columns import Row
from core.store.tables import drafts, entries, entry_skills
from core.team import Viewer
from core.versions.lineage import Lineage, Version

LATEST_ENTRIES = 200  # Of a version. Older ones say little about today's habits.


def of_version(
    db: sa.Connection, artifact_id: int, version: Version, viewer: Viewer | None
) -> Corrected:
    """Only from entries that the viewer may see, since a lesson quotes them."""
    latest = (
        sa.select(entries.c.id, entries.c.recipient)
        .join_from(entry_skills, entries)
        .where(entry_skills.c.artifact_id == artifact_id)
        .where(entry_skills.c.fingerprint.in_(version.names), visible(viewer))
        .where(entries.c.forgotten_at.is_(None))
        .where(entries.c.void.is_distinct_from(Void.NOT_HIGH_STAKES))
        .order_by(entry_skills.c.id.desc())
    )
    rows = db.execute(latest.limit(LATEST_ENTRIES)).all()
    found = _of_entries(db, rows[::-1])
    return Corrected(len(rows), found, lessons_in(found))


def before_and_after(
    db: sa.Connection, artifact_id: int, lineage: Lineage, viewer: Viewer | None
) -> list[tuple[str, Corrected]]:
    """The version in use and then the one that it was edited from, each under its name."""
    current = lineage.current
    versions = filter(None, [current, current and lineage.before(current)])
    return [(one.name, of_version(db, artifact_id, one, viewer)) for one in versions]


def _of_entries(db: sa.Connection, rows: Sequence[Row]) -> list[Correction]:
    """`rows` have each entry's id and recipient."""
    ids = [row.id for row in rows]
    written, mail = _drafts_of(db, ids), mail_of(db, ids)
    return [
        replace(correction, position=position)
        for row in rows
        for position, correction in enumerate(_of_entry(row, written[row.id], mail[row.id]))
    ]


def _of_entry(entry: Row, written: Sequence[Row], mail: Mail) -> Iterator[Correction]:
    recipient = entry.recipient or ""
    for before, after in pairwise(written):
        rewording = Rewording(after.turn, after.request, before.output, after.output)
        yield from corrections.asked(entry.id, recipient, rewording)
    if written and (sent := mail.final_text):
        yield from corrections.by_hand(entry.id, recipient, written[-1].output, sent)


def _drafts_of(db: sa.Connection, ids: Collection[int]) -> dict[int, list[Row]]:
    query = sa.select(*drafts.c["entry_id", "turn", "request", "output"])
    found = defaultdict(list)
    for row in db.execute(query.where(drafts.c.entry_id.in_(ids)).order_by(*drafts.c["at", "id"])):
        found[row.entry_id].append(row)
    return found
