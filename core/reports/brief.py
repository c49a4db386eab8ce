"""What an agent needs in order to propose the next edit of a skill."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from core.app import App
from core.entries import loading
from core.entries.model import Outcome
from core.entries.visibility import visible
from core.lessons import queries as lessons
from core.lessons.model import Corrected
from core.reports import brief_wording
from core.reports.brief_wording import Exhibit, Material
from core.reports.edits import edits_of
from core.skills import catalog
from core.skills.publish import Workplace
from core.store.tables import entries, entry_skills
from core.versions import caveats, queries
from core.versions.lineage import Lineage

_LATEST_RESULTS = 1_000  # Of each kind. A sample is drawn from these.
_SAMPLE_SIZE = 8
_MOST_EDITS = 6


def brief(app: App, place: Workplace, name: str) -> str:
    """Markdown. Its drafts are this project's, and never another owner's."""
    with app.ledger.read() as db:
        artifact = catalog.named(db, name, place.scope_ids, app.viewer)[0]
        lineage = queries.load(db, app, artifact)
        corrected = dict(lessons.before_and_after(db, artifact.id, lineage, app.viewer))
        sampler = _Sampler(db, app, lineage, list(corrected.values()), artifact.id, place)
        material = Material(
            artifact=artifact,
            lineage=lineage,
            caveats=caveats.load(db, {artifact.id: lineage}, app.now())[artifact.id],
            corrected=corrected,
            edits=edits_of(db, app, artifact, lineage, _MOST_EDITS),
            corrected_drafts=sampler.corrected(),
            wins=sampler.results(Outcome.POSITIVE),
            others=sampler.results(Outcome.NEUTRAL, Outcome.NEGATIVE),
        )
    return brief_wording.render(material)


@dataclass(frozen=True)
class _Sampler:
    """Draws newest first. Nothing about a draft's words decides whether it is drawn."""

    db: sa.Connection
    app: App
    lineage: Lineage
    by_version: Sequence[Corrected]  # The one in use comes first.
    artifact_id: int
    place: Workplace

    def results(self, *answers: Outcome) -> list[Exhibit]:
        is_a_result = entry_skills.c.counts & (entries.c.due_at <= self.app.now())
        return self._sample(is_a_result & entries.c.outcome.in_(answers))

    def corrected(self) -> list[Exhibit]:
        """The drafts behind the lessons, or any that were corrected if there is none yet."""
        if not self.by_version:
            return []
        found = self.by_version[0]
        behind = [one for lesson in found.lessons for one in lesson.corrections]
        return self._sample(entries.c.id.in_({c.entry_id for c in behind or found.corrections}))

    def _sample(self, which: sa.ColumnElement[bool]) -> list[Exhibit]:
        latest = (
            sa.select(entries.c.id, entry_skills.c.fingerprint)
            .join_from(entry_skills, entries)
            .where(entry_skills.c.artifact_id == self.artifact_id, which, visible(self.app.viewer))
            .where(entries.c.scope_id == self.place.checkout.scope_id)
            .where(entries.c.forgotten_at.is_(None), entry_skills.c.fingerprint.is_not(None))
            .order_by(entry_skills.c.id.desc())
        )
        rows = self.db.execute(latest.limit(_LATEST_RESULTS)).all()
        return [self._exhibit(*row) for row in brief_wording.spread(rows, _SAMPLE_SIZE)]

    def _exhibit(self, entry_id: int, fingerprint: str) -> Exhibit:
        thread = loading.thread(self.db, entry_id, self.app.viewer)
        every = (one for found in self.by_version for one in found.corrections)
        corrections = [one for one in every if one.entry_id == entry_id]
        return Exhibit(thread.entry(entry_id), thread, self.lineage.of(fingerprint), corrections)
