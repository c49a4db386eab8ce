"""The edits of a skill, each with its diff."""

from typing import NamedTuple

import sqlalchemy as sa

from core.app import App
from core.errors import OutcomeError
from core.skills.model import Artifact
from core.versions import diffs
from core.versions.lineage import Lineage, Version


class JudgedEdit(NamedTuple):
    before: Version
    version: Version
    diff: diffs.Diff | None  # None if this machine lacks a snapshot.


def edits_of(
    db: sa.Connection, app: App, artifact: Artifact, lineage: Lineage, most: int
) -> list[JudgedEdit]:
    """Newest first. If there are too many, the one in use and those rolled back are kept."""
    edited = [(old, new) for new in reversed(lineage.versions) if (old := lineage.before(new))]
    edited.sort(key=lambda pair: (pair[1] is not lineage.current, not pair[1].rolled_back))
    kept = sorted(edited[:most], key=lambda pair: -pair[1].number)
    return [JudgedEdit(old, new, _diff(db, app, artifact, old, new)) for old, new in kept]


def _diff(
    db: sa.Connection, app: App, artifact: Artifact, old: Version, new: Version
) -> diffs.Diff | None:
    try:
        return diffs.between(db, app, artifact, old, new)
    except OutcomeError:
        return None
