from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.reports import ranking
from core.scoring import signals, tallies
from core.scoring.comparison import wilson_lower
from core.scoring.model import Signal, SignalKind
from core.scoring.score import Ordering
from core.store import tables
from tests.support.marks import on_both

AGES = st.integers(0, 4_000) | st.sampled_from([-30, -500_000, 500_000, None])  # In days.


def weight(age):
    return 0.5 ** (age / 45) if age and age > 0 else 1


@on_both
def test_the_kept_sums_score_as_weighing_each_signal_does(me):
    me.write("deploy")
    skill, now = me.artifact("deploy").id, me.app.now()

    def label(entry, value, age):
        ts = "last week" if age is None else (now - timedelta(days=age)).isoformat()
        facts = {"source": "label", "evidence_key": entry, "supersedes": "any"}
        return Signal(artifact_id=skill, kind=SignalKind.LABEL, value=value, ts=ts, **facts)

    @settings(max_examples=25)
    @given(st.lists(st.tuples(st.sampled_from("abcdef"), st.integers(-1, 1), AGES), min_size=1))
    def check(labels):
        standing = {entry: (value, weight(age)) for entry, value, age in labels}.values()
        wins, results = sum(w for value, w in standing if value > 0), sum(w for _, w in standing)
        expected = wilson_lower(wins, results) if results > 1e-100 else 0
        with me.app.ledger.write() as db:
            db.execute(tables.signals.delete())
            db.execute(tables.tallies.delete())
            signals.append(db, [label(*facts) for facts in labels], now)
        for _ in ("as kept", "as recounted"):
            [score] = ranking.rank(me.app, Ordering(half_life_days=45)).scores
            assert score.sorting_score == pytest.approx(expected, abs=1e-12)
            with me.app.ledger.write() as db:
                tallies.rebuild(db)

    check()
