"""How an artifact's texts followed each other, without their files, for export and import."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import datetime

import sqlalchemy as sa

from core.skills import texts
from core.store.columns import Row
from core.store.tables import revisions


@dataclass(frozen=True)
class TextPlace:
    """One fingerprint's place among an artifact's texts."""

    fingerprint: str
    registry_fingerprint: str
    first_seen: datetime | None
    parent: str | None
    minor: bool
    same_as: str | None
    is_past: bool = False
    is_partial: bool = False


def lineage_of(db: sa.Connection, ids: Collection[int]) -> dict[int, list[TextPlace]]:
    """Oldest first."""
    columns = [revisions.c[field.name] for field in fields(TextPlace)]
    query = sa.select(revisions.c.artifact_id, *columns).where(revisions.c.artifact_id.in_(ids))
    found: dict[int, list[TextPlace]] = defaultdict(list)
    for row in db.execute(query.order_by(revisions.c.id)):
        found[row.artifact_id].append(TextPlace(*row[1:]))
    return found


def adopt(db: sa.Connection, artifact_id: int, lineage: Sequence[TextPlace]) -> None:
    """Take in another ledger's texts, oldest first. If none of them is new, nothing changes.

    An import has seen the folder's text before it reads of the older ones, so texts that belong
    after a new one are moved there.
    """
    ours = {row.fingerprint: row for row in _rows(db, artifact_id)}
    theirs = {text.fingerprint: text for text in lineage}
    new = [name for name in theirs if name not in ours]
    if not new:
        return
    latest = max((text.first_seen for text in lineage if text.first_seen), default=None)
    edited_since = [
        name
        for name, row in ours.items()
        if name not in theirs and row.first_seen and (latest is None or row.first_seen > latest)
    ]
    for name in [*list(theirs)[list(theirs).index(new[0]) :], *edited_since]:
        _put_last(db, artifact_id, ours.get(name), theirs.get(name))
    _adopt_aliases(db, artifact_id, lineage)


def _rows(db: sa.Connection, artifact_id: int) -> Sequence[Row]:
    query = revisions.select().filter_by(artifact_id=artifact_id).order_by(revisions.c.id)
    return db.execute(query).all()


def _put_last(
    db: sa.Connection, artifact_id: int, ours: Row | None, theirs: TextPlace | None
) -> None:
    values: dict[str, object] = {"seen": 0, "kept_by": [], "announced": True}
    if ours is not None:
        values = {name: value for name, value in ours._asdict().items() if name != "id"}
        db.execute(revisions.delete().filter_by(id=ours.id))
    if theirs is not None:
        values |= {name: value for name, value in vars(theirs).items() if name != "same_as"}
    db.execute(revisions.insert().values(values | {"artifact_id": artifact_id}))


def _adopt_aliases(db: sa.Connection, artifact_id: int, lineage: Sequence[TextPlace]) -> None:
    """The file may have been edited, so an alias must name a text that is known and is another."""
    for alias in (text for text in lineage if text.same_as):
        known = texts.by_name(texts.of_artifact(db, artifact_id))
        own, meant = known[alias.fingerprint], known.get(alias.same_as or "")
        if meant and meant != own and own.fingerprint == alias.fingerprint:
            texts.equate(db, artifact_id, alias.fingerprint, meant.hashes)
