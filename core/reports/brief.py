"""What an agent needs in order to propose the next edit of a skill."""

from collections.abc import Sequence
from dataclasses import replace

import sqlalchemy as sa

from core.app import App, Viewer
from core.entries import loading
from core.entries.model import Outcome
from core.entries.visibility import visible
from core.reports import brief_wording
from core.reports.brief_wording import Exhibit, Material
from core.reports.edits import edits_of
from core.skills import catalog
from core.skills.publish import Workplace
from core.store.tables import entries, entry_skills
from core.versions import queries as lineages
from core.versions.caveats import outlooks
from core.versions.lineage import Lineage

_LATEST_RESULTS = 1_000  # Of each kind. A sample is drawn from these.
_SAMPLE_SIZE = 8
_MOST_EDITS = 6


def brief(app: App, place: Workplace, name: str) -> str:
    """Markdown. Its drafts are this project's, and never another owner's."""
    app = replace(app, viewer=Viewer(app.settings.owner))
    with app.ledger.read() as db:
        artifact = catalog.named(db, name, place.scope_ids)[0]
        lineage = lineages.load(db, app, artifact)
        results = _results(app, artifact.id, place.checkout.scope_id)
        material = Material(
            artifact=artifact,
            lineage=lineage,
            outlook=outlooks(db, {artifact.id: lineage}, app.now())[artifact.id],
            edits=edits_of(db, app, artifact, lineage, _MOST_EDITS),
            wins=_sample(db, lineage, results, [Outcome.POSITIVE]),
            others=_sample(db, lineage, results, [Outcome.NEUTRAL, Outcome.NEGATIVE]),
        )
    return brief_wording.render(material)


def _results(app: App, artifact_id: int, scope_id: int) -> sa.Select[int, str]:
    return (
        sa.select(entries.c.id, entry_skills.c.fingerprint)
        .select_from(entry_skills.join(entries))
        .where(entry_skills.c.artifact_id == artifact_id, entry_skills.c.fingerprint.is_not(None))
        .where(entries.c.scope_id == scope_id, entries.c.due_at <= app.now(), visible(app.viewer))
        .order_by(entry_skills.c.id.desc())
        .limit(_LATEST_RESULTS)
    )


def _sample(
    db: sa.Connection, lineage: Lineage, results: sa.Select[int, str], answers: Sequence[Outcome]
) -> list[Exhibit]:
    """Newest first. Nothing about a draft's words decides whether it is drawn."""
    found = db.execute(results.where(entries.c.outcome.in_(answers))).all()
    texts = {row.id: row.fingerprint for row in brief_wording.spread(found, _SAMPLE_SIZE)}
    return [Exhibit(entry, lineage.of(texts[entry.id])) for entry in loading.load(db, list(texts))]
