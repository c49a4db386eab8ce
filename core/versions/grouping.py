"""Which texts of a skill are one version, and so share their labels."""

from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from core.skills.model import Artifact
from core.skills.texts import Text, of_artifacts
from core.store.tables import revisions

_HAS_KIN = sa.select(revisions.c.artifact_id).where(revisions.c.minor)


def families(texts: Iterable[Text]) -> list[list[Text]]:
    """Each version's texts. Both come oldest first, as `texts` must."""
    found: list[list[Text]] = []
    family_of: dict[str | None, list[Text]] = {}
    for text in texts:
        if text.minor and text.parent in family_of:
            family = family_of[text.parent]
        else:
            found.append(family := [])
        family.append(text)
        family_of[text.fingerprint] = family
    return found


def current_kin(db: sa.Connection, artifacts: Sequence[Artifact]) -> dict[int, frozenset[str]]:
    """The fingerprints of the current version, for each artifact that has a minor edit."""
    related = set(db.scalars(_HAS_KIN))
    known = of_artifacts(db, related) if related else {}
    return {
        artifact.id: names
        for artifact in artifacts
        for family in families(known.get(artifact.id, ()))
        if artifact.fingerprint in (names := frozenset().union(*(text.names for text in family)))
    }
