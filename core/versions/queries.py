"""Reading skills' versions from the ledger, at a cost that does not grow with their results."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import sqlalchemy as sa

from core.app import App
from core.entries import loading, queries
from core.entries.model import Outcome
from core.entries.visibility import visible
from core.scoring import tallies
from core.scoring.model import Tally
from core.skills import catalog, texts
from core.skills.model import Artifact
from core.store.tables import decisions, entries, entry_skills, revisions
from core.versions.lineage import Lineage, Move, Version, families, trace

_undo = decisions.alias()
_IS_UNDONE = sa.exists().where(
    _undo.c.artifact_id == decisions.c.artifact_id,
    _undo.c.undoes == decisions.c.key,
    _undo.c.execution == "applied",
)
_IN_FORCE = (
    sa.select(*decisions.c["artifact_id", "action", "fingerprint", "restored"])
    .where(decisions.c.execution == "applied", ~_IS_UNDONE)
    .order_by(decisions.c.written, decisions.c.id)
)
_HAS_KIN = sa.select(revisions.c.artifact_id).where(revisions.c.minor)


def of(app: App, artifact_id: int) -> Lineage:
    with app.ledger.read() as db:
        return load(db, app, catalog.get(db, artifact_id, app.viewer))


def load(db: sa.Connection, app: App, artifact: Artifact) -> Lineage:
    sums = tallies.load(db, [artifact.id], app.now())
    return lineages(db, [artifact], sums, app.settings.confidence)[artifact.id]


def lineages(
    db: sa.Connection,
    artifacts: Sequence[Artifact],
    sums: Mapping[int, Sequence[Tally]],
    confidence: float,
) -> dict[int, Lineage]:
    """By artifact id, as the tallies are."""
    ids = [artifact.id for artifact in artifacts]
    known, moves = texts.of_artifacts(db, ids), _moves(db, ids)
    return {
        one.id: trace(
            known.get(one.id, ()), one.fingerprint, sums[one.id], moves[one.id], confidence
        )
        for one in artifacts
    }


def current_kin(db: sa.Connection, artifacts: Sequence[Artifact]) -> dict[int, frozenset[str]]:
    """The fingerprints of the current version, for each artifact that has a minor edit."""
    related = set(db.scalars(_HAS_KIN))
    known = texts.of_artifacts(db, related) if related else {}
    return {
        artifact.id: names
        for artifact in artifacts
        for family in families(known.get(artifact.id, ()))
        if artifact.fingerprint in (names := frozenset().union(*(text.names for text in family)))
    }


def credited(
    artifact_id: int, version: Version, *such: sa.ColumnElement[bool]
) -> sa.ColumnElement[bool]:
    """The entries that a version wrote."""
    links = sa.select(entry_skills.c.entry_id).filter_by(artifact_id=artifact_id)
    return entries.c.id.in_(links.where(entry_skills.c.fingerprint.in_(version.names), *such))


def entries_behind(
    app: App,
    artifact_id: int,
    version: Version,
    limit: int,
    skip: int = 0,
    *,
    won: bool | None = None,
) -> queries.Selection:
    """One for each thread that was sent and that the viewer may see: answered first, then newest.

    With `won`, only the wins or only the others.
    """
    outcome = entries.c.outcome
    wanted = credited(artifact_id, version, entry_skills.c.counts) & entries.c.void.is_(None)
    wanted &= visible(app.viewer)
    if won is not None:
        wanted &= outcome == Outcome.POSITIVE if won else outcome.is_distinct_from(Outcome.POSITIVE)
    order = (outcome.is_(None), entries.c.timestamp.desc(), entries.c.id.desc())
    page = sa.select(entries.c.id).where(wanted).order_by(*order).limit(limit).offset(skip)
    with app.ledger.read() as db:
        return queries.Selection(
            loading.load(db, db.scalars(page).all()), queries.count(db, wanted)
        )


def examples(app: App, artifact_id: int, version: Version, most: int) -> queries.Selection:
    """Its latest wins and its latest others, half of each as far as it has them."""
    wins, others = (entries_behind(app, artifact_id, version, most, won=w) for w in (True, False))
    first = wins.entries[: max(most // 2, most - others.total)]
    return queries.Selection([*first, *others.entries][:most], wins.total + others.total)


def _moves(db: sa.Connection, artifact_ids: Collection[int]) -> dict[int, list[Move]]:
    found: dict[int, list[Move]] = defaultdict(list)
    for row in db.execute(_IN_FORCE.where(decisions.c.artifact_id.in_(artifact_ids))):
        chosen = row.fingerprint if row.action == "install" else row.restored
        found[row.artifact_id].append(
            Move(chosen, row.fingerprint if row.action == "rollback" else None)
        )
    return found
