"""An outside critic's verdict on an output, which becomes the entry's prediction."""

import re
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from core.app import App
from core.entries.model import Json
from core.redaction import redact_json
from core.store.tables import entries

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
    """Set the verdict of each entry, by its key."""
    columns = {key: critic_columns(redact_json(event)) for key, event in verdicts.items()}
    with app.ledger.write() as db:
        for key, values in columns.items():
            db.execute(sa.update(entries).filter_by(key=key).values(values))
