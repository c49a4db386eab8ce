"""What an agent needs in order to propose the next edit of a skill."""

from collections.abc import Sequence
from dataclasses import replace

import sqlalchemy as sa

from core.app import App, Viewer
from core.artifacts import catalog
from core.artifacts.publish import Workplace
from core.entries import queries
from core.entries.model import Outcome
from core.entries.visibility import visible
from core.ratchet import lineages
from core.ratchet.outlook import outlooks
from core.ratchet.versions import Lineage
from core.reports import _brief_markdown
from core.reports._brief_markdown import Material, Sample
from core.reports._edits import edits_of
from core.store.tables import entries, entry_skills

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
    return _brief_markdown.render(material)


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
) -> list[Sample]:
    """Newest first. Nothing about a draft's words decides whether it is drawn."""
    found = db.execute(results.where(entries.c.outcome.in_(answers))).all()
    texts = {row.id: row.fingerprint for row in _brief_markdown.spread(found, _SAMPLE_SIZE)}
    return [Sample(entry, lineage.of(texts[entry.id])) for entry in queries.load(db, list(texts))]
