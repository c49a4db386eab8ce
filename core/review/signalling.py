"""Passing an entry's label on to the skills that it credits."""

from collections.abc import Mapping
from datetime import datetime

import sqlalchemy as sa

from core.entries.history import SIGNAL_VALUES
from core.entries.model import Entry, Outcome
from core.scoring import signals
from core.scoring.context import capability_fingerprint
from core.scoring.model import Signal, SignalKind
from core.store.columns import Row
from core.store.tables import entry_skills

LABEL_SOURCE = "label"

_CREDITED = sa.select(*entry_skills.c["artifact_id", "fingerprint"]).filter_by(
    entry_id=sa.bindparam("entry")
)

Texts = Mapping[int, str | None]  # The credited fingerprint, by artifact id.


def credited(db: sa.Connection, entry_id: int) -> Texts:
    rows = db.execute(_CREDITED, {"entry": entry_id})
    return {row.artifact_id: row.fingerprint for row in rows}


def signal_skills(db: sa.Connection, entry: Row, outcome: Outcome | None, at: datetime) -> None:
    """The signal is for the text that wrote the output, whatever the skill says today."""
    signal_texts(db, entry, credited(db, entry.id), outcome, at)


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
        if value is None and not (earlier and earlier.counts):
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
