"""The entries of one skill, version or answer."""

from collections.abc import Iterator

import sqlalchemy as sa

from core.app import App
from core.entries import loading, queries
from core.entries.model import Entry, Outcome, Void
from core.errors import OutcomeError
from core.skills import catalog
from core.store.tables import entries, entry_skills
from core.versions import queries as versions

OPEN = "open"  # In place of an answer: those that have none yet.


def listed(
    app: App,
    *,
    due_only: bool = False,
    skill: str | None = None,
    answer: str | None = None,
    version: str | None = None,
    scope_ids: list[int] | None = None,
) -> Iterator[Entry]:
    """Oldest first. A version is that of the first of `scope_ids` that has the skill."""
    wanted = [_answered(answer)] if answer else []
    if skill is not None:
        wanted.append(_written_by(app, skill, version, scope_ids or []))
    elif version is not None:
        raise OutcomeError("A version belongs to a skill: give --skill too.")
    return queries.every(app, due_only=due_only, where=sa.and_(sa.true(), *wanted))


def _answered(answer: str) -> sa.ColumnElement[bool]:
    if answer == OPEN:
        return loading.IS_OPEN
    return entries.c.void == answer if answer in set(Void) else entries.c.outcome == Outcome(answer)


def _written_by(
    app: App, name: str, version: str | None, scope_ids: list[int]
) -> sa.ColumnElement[bool]:
    """Each project numbers the versions of its own skill, so a version needs one of them."""
    skills = catalog.anywhere(app, name)
    if version is None:
        links = entry_skills.c.artifact_id.in_([skill.id for skill in skills])
        return entries.c.id.in_(sa.select(entry_skills.c.entry_id).where(links))
    nearest = [skill for scope_id in scope_ids for skill in skills if skill.scope_id == scope_id]
    if not nearest and len(skills) > 1:
        projects = ", ".join(skill.scope_name for skill in skills)
        raise OutcomeError(f"Several projects have {name!r} ({projects}). Run this in one of them.")
    skill_id = (nearest or skills)[0].id
    return versions.credited(skill_id, versions.of(app, skill_id).numbered(version))
