"""A critic's verdict that comes after its draft."""

import sqlalchemy as sa

from core.entries import queries
from core.forgetting import choosing, erasing
from core.review import critic
from core.store.tables import drafts
from tests.support.entries import add_many


def test_a_late_verdict_brings_no_words_back_to_a_forgotten_entry(app):
    add_many(app, 2)
    erasing.forget(app, choosing.of_entries(app, [1]), "someone")
    with app.ledger.read() as db:
        turns = db.scalars(sa.select(drafts.c.turn)).all()
    verdict = {"verdict": "SHIP", "reason": "Dana will sign."}
    critic.attach(app, dict.fromkeys(turns, verdict))
    assert [entry.prediction for entry in queries.every(app)] == [None, "Dana will sign."]
