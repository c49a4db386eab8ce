"""Looking artifacts up in the ledger."""

import difflib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from datetime import datetime

import sqlalchemy as sa

from core.app import App
from core.errors import OutcomeError
from core.skills import clock
from core.skills.model import Artifact, Checkout, Kind, Placement
from core.snapshots.fingerprint import Fingerprint
from core.store.tables import artifacts, checkouts, revisions, scopes
from core.team import Viewer, may_see_machine


class UnknownArtifactError(OutcomeError):
    def __init__(self, name: str, known: Iterable[Artifact]) -> None:
        self.suggestions = _similar(name, known)
        names = ", ".join(dict.fromkeys(artifact.name for artifact in self.suggestions))
        hint = f" Did you mean {names}?" if names else ""
        super().__init__(f"There is no skill named {name[:80]!r}.{hint}")


def visible(viewer: Viewer | None) -> sa.ColumnElement[bool]:
    """A project's skills are the team's. Those of a home folder or a plugin are their owner's."""
    if viewer is None:
        return sa.true()
    of_scope = scopes.alias()
    allowed = sa.select(of_scope.c.id).where(may_see_machine(viewer, of_scope.c.machine_id))
    return artifacts.c.scope_id.in_(allowed)


def in_scopes(
    db: sa.Connection, scope_ids: Collection[int] | None, viewer: Viewer | None = None
) -> list[Artifact]:
    """None means every scope."""
    wanted = sa.true() if scope_ids is None else artifacts.c.scope_id.in_(scope_ids)
    return _load(db, wanted & visible(viewer))


def with_ids(
    db: sa.Connection, ids: Collection[int], viewer: Viewer | None = None
) -> list[Artifact]:
    return _load(db, artifacts.c.id.in_(ids) & visible(viewer))


def get(db: sa.Connection, artifact_id: int, viewer: Viewer | None = None) -> Artifact:
    """Another person's skill gets the same words as one that is not there."""
    found = with_ids(db, [artifact_id], viewer)
    if not found:
        raise OutcomeError("That skill is not in the ledger.")
    return found[0]


def named(
    db: sa.Connection,
    name: str,
    scope_ids: Sequence[int] | None = None,
    viewer: Viewer | None = None,
) -> list[Artifact]:
    """The artifacts of that name: those with files first, then in the order of the scopes.

    Failing any, a skill answers to the name in its frontmatter, and an instruction file to either
    half of its own.
    """
    known, folded = in_scopes(db, scope_ids, viewer), name.casefold()
    found = (
        [one for one in known if one.name == name]
        or [one for one in known if one.name.casefold() == folded]
        or [one for one in known if (one.placement.title or "").casefold() == folded != ""]
        or [one for one in known if one.surface and folded in one.name.casefold().split(":")]
    )
    if not found:
        raise UnknownArtifactError(name, known)
    order = {scope_id: place for place, scope_id in enumerate(scope_ids or ())}
    return sorted(
        found, key=lambda artifact: (not artifact.has_files, order.get(artifact.scope_id, 0))
    )


def anywhere(app: App, name: str) -> list[Artifact]:
    """For the chat, which is in no project."""
    with app.ledger.read() as db:
        return named(db, name, viewer=app.viewer)


def create(db: sa.Connection, scope_id: int, name: str, kind: Kind) -> int:
    """An artifact whose files have not been seen yet."""
    values = {"missing": True, "placement": asdict(Placement()), "clock": 0}
    insert = artifacts.insert().values(scope_id=scope_id, name=name, kind=kind, **values)
    return int(db.execute(insert.returning(artifacts.c.id)).scalar_one())


def find_or_create(db: sa.Connection, scope_id: int, name: str, kind: Kind) -> Artifact:
    found = _load(db, (artifacts.c.scope_id == scope_id) & (artifacts.c.name == name))
    return found[0] if found else get(db, create(db, scope_id, name, kind))


def update(db: sa.Connection, old: Artifact, new: Artifact, now: datetime) -> None:
    if new == old:
        return
    db.execute(
        artifacts.update()
        .filter_by(id=new.id)
        .values(
            kind=new.kind,
            missing=new.missing,
            checkout_id=new.checkout_id,
            placement=asdict(new.placement),
            **(asdict(new.hashes) if new.hashes else {}),
        )
    )
    if new.hashes != old.hashes:
        became_current = revisions.update().filter_by(
            artifact_id=new.id, fingerprint=new.fingerprint
        )
        db.execute(became_current.values(seen=clock.tick(db, new.id, now)))


def all_checkouts(db: sa.Connection) -> dict[int, Checkout]:
    return {row.id: Checkout(**row._mapping) for row in db.execute(checkouts.select())}


def _load(db: sa.Connection, condition: sa.ColumnElement[bool]) -> list[Artifact]:
    query = sa.select(artifacts, scopes.c.name.label("scope_name")).join(scopes).where(condition)
    other_names = _other_names(db, condition)
    return [
        Artifact(
            id=row.id,
            scope_id=row.scope_id,
            scope_name=row.scope_name,
            name=row.name,
            kind=Kind(row.kind),
            hashes=row.fingerprint and Fingerprint(row.fingerprint, row.registry_fingerprint),
            missing=row.missing,
            checkout_id=row.checkout_id,
            placement=Placement.from_json(row.placement),
            other_names=frozenset(other_names[row.id]),
        )
        for row in db.execute(query.order_by(artifacts.c.name, artifacts.c.id))
    ]


def _other_names(db: sa.Connection, condition: sa.ColumnElement[bool]) -> dict[int, set[str]]:
    query = (
        sa.select(*revisions.c["artifact_id", "fingerprint", "registry_fingerprint"])
        .join(artifacts)
        .where(condition, revisions.c.same_as == artifacts.c.fingerprint)
    )
    found: dict[int, set[str]] = defaultdict(set)
    for artifact_id, *names in db.execute(query):
        found[artifact_id].update(names)
    return found


def _similar(name: str, known: Iterable[Artifact]) -> list[Artifact]:
    typed = name.casefold()[:100]

    def likeness(artifact: Artifact) -> float:
        other = artifact.name.casefold()
        return max(difflib.SequenceMatcher(None, typed, other).ratio(), 0.7 * (typed in other))

    best = sorted(known, key=likeness, reverse=True)[:3]
    return [artifact for artifact in best if likeness(artifact) >= 0.6]
