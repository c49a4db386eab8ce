"""What the decisions in force have made of an artifact.

Which copy and which clone count depends on it, so each decision stores it anew.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field

import sqlalchemy as sa

from core.store.tables import artifacts


@dataclass(frozen=True)
class Standing:
    promoted: str | None = None
    # By clone, the text that reconcile last put into each folder.
    written: Mapping[int, Mapping[str, str | None]] = field(default_factory=dict)
    # The texts that a decision replaces, each with the clones that have dealt with it.
    withdrawn: Mapping[str, list[int]] = field(default_factory=dict)

    def is_withdrawn_from(self, checkout_id: int, text: str | None) -> bool:
        """Whether that clone has yet to carry out a decision that replaces the text."""
        return checkout_id not in self.withdrawn.get(text or "", [checkout_id])


def store(db: sa.Connection, artifact_id: int, standing: Standing) -> None:
    db.execute(artifacts.update().filter_by(id=artifact_id).values(standing=asdict(standing)))


def load(db: sa.Connection, ids: Collection[int]) -> dict[int, Standing]:
    found: dict[int, Standing] = defaultdict(Standing)
    query = sa.select(artifacts.c.id, artifacts.c.standing).where(artifacts.c.id.in_(ids))
    for artifact_id, stored in db.execute(query.where(artifacts.c.standing.is_not(None))):
        written = {int(checkout): folders for checkout, folders in stored["written"].items()}
        found[artifact_id] = Standing(stored["promoted"], written, stored["withdrawn"])
    return found
