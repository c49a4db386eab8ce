"""An outside critic's verdict on an output, which becomes the entry's prediction."""

import re
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from core.app import App
from core.entries.model import Json
from core.redaction import redact_json
from core.search import index
from core.store.tables import drafts, entries

SHIP, SHIP_WITH_FIXES = "SHIP", "SHIP_WITH_FIXES"


def critic_columns(event: Json | None) -> dict[str, Any]:
    """Only a verdict that lets the output go out predicts anything."""
    word, reason = (event or {}).get("verdict"), (event or {}).get("reason")
    verdict = re.sub(r"[\s-]+", "_", word.strip()).upper() if isinstance(word, str) else None
    predicts = verdict in {SHIP, SHIP_WITH_FIXES} and isinstance(reason, str)
    return {
        "critic_verdict": event,
        "verdict": verdict,
        "prediction": (reason or None) if predicts else None,
    }


def attach(app: App, verdicts: Mapping[str, Json | None]) -> None:
    """Set the verdict of each turn's entries, by the turn's key. None withdraws it."""
    columns = {key: critic_columns(redact_json(event)) for key, event in verdicts.items()}
    with app.ledger.write() as db:
        for turn, values in columns.items():
            of_turn = sa.select(drafts.c.entry_id).filter_by(turn=turn)
            kept = sa.select(entries.c.id).filter_by(forgotten_at=None)  # A verdict quotes words.
            ids = db.scalars(kept.where(entries.c.id.in_(of_turn))).all()
            db.execute(entries.update().where(entries.c.id.in_(ids)).values(values))
            for entry_id in ids:
                settle_prediction(db, entry_id)
            index.refresh(db, ids)


def settle_prediction(db: sa.Connection, entry_id: int) -> None:
    """The critic's, or else the last that the agent made."""
    event = db.scalar(sa.select(entries.c.critic_verdict).filter_by(id=entry_id))
    prediction, probability = critic_columns(event)["prediction"], None
    if prediction is None:
        own = sa.select(*drafts.c["prediction", "probability"]).filter_by(entry_id=entry_id)
        latest = own.where(drafts.c.prediction.is_not(None)).order_by(drafts.c.at.desc())
        prediction, probability = db.execute(latest).first() or (None, None)
    this = entries.update().filter_by(id=entry_id)
    db.execute(this.values(prediction=prediction, probability=probability))
