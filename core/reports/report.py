"""One page of everything, for the big screen. It needs no network and no server."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import sqlalchemy as sa

from core.app import App
from core.decisions import cases
from core.entries import loading, queries
from core.entries.visibility import visible
from core.errors import OutcomeError
from core.files import real_path, write_atomically
from core.lessons import queries as lessons
from core.reports import report_html
from core.reports.edits import edits_of
from core.reports.report_model import Listed, Report, Skill, listed
from core.review import statistics
from core.skills import catalog
from core.skills.model import Artifact
from core.store.tables import entries, entry_skills
from core.versions import caveats

MAX_ENTRIES = 10_000  # The newest are listed. The rates count all.
MAX_DRAFTS = 2_000  # Older entries show only their summary.

_MOST_EDITS = 12
_PAGE = 500

_Credits = dict[int, list[tuple[Listed, str]]]  # By artifact: entries, and their texts.


def as_html(app: App) -> str:
    """The entries in it are those that `app.viewer` may see."""
    with app.ledger.snapshot() as db:
        report = _gather(db, app)
    return report_html.render(report)


def save(app: App, file: Path) -> None:
    """It holds drafts, so it is private. It replaces no file but an earlier report."""
    file = real_path(file)
    if file.exists() and not _is_replaceable(file):
        raise OutcomeError(f"{file} exists and is not a report. Choose another name.")
    if not file.parent.is_dir():
        raise OutcomeError(f"There is no folder {file.parent}.")
    write_atomically(file, as_html(app).encode())


def _is_replaceable(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as found:
        start = found.read(500)
    return not start or report_html.SIGNATURE.encode() in start


def _gather(db: sa.Connection, app: App) -> Report:
    sent = visible(app.viewer) & entries.c.void.is_(None)
    newest = sa.select(entries.c.id).where(sent).order_by(entries.c.timestamp.desc(), entries.c.id)
    ids = db.scalars(newest.limit(MAX_ENTRIES)).all()
    credited: _Credits = defaultdict(list)
    uncredited = []
    for start in range(0, len(ids), _PAGE):
        page = ids[start : start + _PAGE]
        texts = _credited_texts(db, page)
        for place, (entry_id, thread) in enumerate(
            zip(page, loading.threads(db, page), strict=True), start
        ):
            entry = thread.entry(entry_id)
            row = listed(entry, thread, app.local_now(), with_draft=place < MAX_DRAFTS)
            for artifact_id, fingerprint in texts[entry.id]:
                credited[artifact_id].append((row, fingerprint))
            if not texts[entry.id] and entry == thread.first:
                uncredited.append(row)
    return Report(
        made_at=app.local_now(),
        returns=statistics.returns(db, app.viewer),
        skills=_skills(db, app, catalog.in_scopes(db, None, app.viewer), credited),
        uncredited=uncredited,
        listed=len(ids),
        with_drafts=min(len(ids), MAX_DRAFTS),
        total=queries.count(db, sent),
    )


def _credited_texts(db: sa.Connection, ids: Sequence[int]) -> dict[int, list[tuple[int, str]]]:
    """A thread stands once under each skill, by the first message that the skill wrote."""
    links = sa.select(*entry_skills.c["entry_id", "artifact_id", "fingerprint"])
    found = defaultdict(list)
    for link in db.execute(links.where(entry_skills.c.entry_id.in_(ids), entry_skills.c.counts)):
        found[link.entry_id].append((link.artifact_id, link.fingerprint))
    return found


def _skills(
    db: sa.Connection, app: App, artifacts: Sequence[Artifact], credited: _Credits
) -> list[Skill]:
    """Those with a signal, a decision or an entry, the ones with most results first."""
    shown = [
        case
        for case in cases.load(db, artifacts, app.settings.thresholds, app.now())
        if credited[case.artifact.id] or case.score.tallies or case.history.records
    ]
    warnings = caveats.load(db, {case.artifact.id: case.lineage for case in shown}, app.now())
    skills = []
    for case in shown:
        artifact, lineage = case.artifact, case.lineage
        names = {name: version.name for version in lineage.versions for name in version.names}
        skill = Skill(
            case,
            warnings[artifact.id],
            lessons.before_and_after(db, artifact.id, lineage, app.viewer),
            edits_of(db, app, artifact, lineage, _MOST_EDITS),
            [replace(row, version=names.get(text)) for row, text in credited[artifact.id]],
        )
        skills.append(skill)
    return sorted(skills, key=lambda skill: -skill.results)
