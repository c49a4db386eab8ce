from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from hypothesis import given, settings
from hypothesis import strategies as st

from core.scoring import checks, signals, tallies
from core.scoring.model import Counts, Signal, SignalKind
from core.store import tables
from tests.support.marks import on_both
from tests.support.workshop import CLAUDE, PASS

SIGNALS = st.fixed_dictionaries(
    {
        "artifact_id": st.sampled_from([1, 2]),
        "key": st.integers(0, 40).map(str),
        "kind": st.sampled_from(SignalKind),
        "value": st.sampled_from([1, 0, -1]),
        "evidence_key": st.sampled_from([None, "a", "b"]),
        "supersedes": st.sampled_from([None, "earlier"]),
        "withdrawn": st.sampled_from([False, False, True]),
        "fingerprint": st.sampled_from([None, "one", "two"]),
        "capability": st.sampled_from([None, "here"]),
    }
).map(lambda facts: Signal(source="verify", ts="", **facts))


def recount(offered):
    """The rule said plainly: a key is stored once, and evidence counts once unless superseded."""
    stored, standing = set(), {}
    for signal in offered:
        if (signal.artifact_id, signal.key) not in stored:
            stored.add((signal.artifact_id, signal.key))
            slot = (signal.artifact_id, signal.evidence_key or signal.key)
            if slot not in standing or signal.supersedes:
                standing[slot] = signal
    sums = defaultdict(Counts)
    for s in standing.values():
        if not s.withdrawn:
            sums[s.artifact_id, s.fingerprint or "", s.capability or "", s.kind] += Counts.of(
                s.value
            )
    return sums


@on_both
def test_the_tallies_equal_a_recount_however_signals_arrive(me):
    me.write("one")
    me.write("two")
    assert {me.artifact(name).id for name in ("one", "two")} == {1, 2}

    @settings(max_examples=40)
    @given(st.lists(st.lists(SIGNALS, max_size=8), max_size=4))
    def check(batches):
        with me.app.ledger.write() as db:
            db.execute(tables.signals.delete())
            db.execute(tables.tallies.delete())
            for batch in batches:
                signals.append(db, batch, me.app.now())
            kept = {
                (artifact, tally.fingerprint, tally.capability, tally.kind): tally.counts
                for artifact, sums in tallies.load(db, range(1, 10), me.app.now()).items()
                for tally in sums
            }
            assert kept == recount(signal for batch in batches for signal in batch)
            assert tallies.match_signals(db)

    check()


@on_both
def test_damaged_tallies_are_noticed_and_rebuilt(me):
    me.write("deploy")
    me.verify("deploy", PASS)
    with me.app.ledger.write() as db:
        db.execute(tables.tallies.update().values(helped=9))
        assert not tallies.match_signals(db)
        tallies.rebuild(db)
    assert me.score("deploy").current == Counts(1)


@on_both
def test_sixteen_results_written_at_once_all_count(me):
    me.write("deploy")
    artifact = me.artifact("deploy")

    def record(_):
        checks.record(me.app, artifact, CLAUDE, source="run", status="ok")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(record, range(16)))
    assert me.score("deploy").current == Counts(16)
