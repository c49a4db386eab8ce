"""Passing a thread's label on to the skills that wrote it: one result for each."""

from collections.abc import Mapping
from datetime import datetime

import sqlalchemy as sa

from core.entries.history import SIGNAL_VALUES
from core.entries.loading import THREAD_ORDER, in_thread
from core.entries.model import Entry, Outcome
from core.scoring import signals
from core.scoring.context import capability_fingerprint
from core.scoring.model import Signal, SignalKind
from core.store.columns import Row
from core.store.tables import entries, entry_skills

LABEL_SOURCE = "label"

_CREDITED = sa.select(*entry_skills.c["artifact_id", "fingerprint"]).filter_by(
    entry_id=sa.bindparam("entry")
)
_LINKS = (
    sa.select(entry_skills, *entries.c["key", "ref", "context", "outcome"])
    .join_from(entries, entry_skills)
    .where(in_thread(sa.bindparam("thread")))
    .order_by(*THREAD_ORDER)
)

Texts = Mapping[int, str | None]  # The credited fingerprint, by artifact id.


def credited(db: sa.Connection, entry_id: int) -> Texts:
    rows = db.execute(_CREDITED, {"entry": entry_id})
    return {row.artifact_id: row.fingerprint for row in rows}


def recount(db: sa.Connection, thread: int, at: datetime) -> None:
    """Bring the signals into line with the thread's answer and credit, whatever has changed.

    A skill's signal is for the text that wrote its first message there, whatever it says today.
    """
    seen = set()
    for link in db.execute(_LINKS, {"thread": thread}).all():
        counts = link.artifact_id not in seen
        seen.add(link.artifact_id)
        if counts != link.counts:
            db.execute(entry_skills.update().filter_by(id=link.id).values(counts=counts))
        text = {link.artifact_id: link.fingerprint}
        signal_texts(db, link, text, link.outcome if counts else None, at)


def signal_texts(
    db: sa.Connection, entry: Row | Entry, texts: Texts, outcome: Outcome | None, at: datetime
) -> None:
    """An outcome that gives no signal withdraws the one that stands."""
    value = SIGNAL_VALUES.get(outcome) if outcome else None
    # A ref is unique only in its own ledger, and exports of several may be merged.
    task_id = entry.key[-16:]
    evidence = signals.evidence_key(LABEL_SOURCE, entry.ref, task_id)
    for artifact_id, fingerprint in texts.items():
        earlier = signals.latest_on(db, artifact_id, evidence)
        if value == (earlier.value if earlier and earlier.counts else None):
            continue
        signal = Signal(
            artifact_id=artifact_id,
            kind=SignalKind.LABEL,
            value=value or 0,
            withdrawn=value is None,
            supersedes=earlier.key if earlier else None,
            source=LABEL_SOURCE,
            ts=at.isoformat(),
            evidence_ref=entry.ref,
            task_id=task_id,
            evidence_key=evidence,
            fingerprint=fingerprint,
            capability=capability_fingerprint(entry.context) if entry.context else None,
            context=entry.context,
        )
        signals.append(db, [signal], at)
