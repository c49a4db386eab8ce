"""Previews and receipts that stay in the chat, and are tapped in any order."""

from dataclasses import replace

import pytest
from pydantic import SecretStr

from core.decisions import approvals, journal, reconcile
from core.decisions.execution import carry_out
from core.decisions.model import Duty, Execution
from core.decisions.reconcile import Query
from core.home import Home
from core.versions import queries
from tests.support.files import make_clone
from tests.support.marks import on_both
from tests.support.workshop import FAIL, PASS, Workshop

ALL = Query()


@pytest.fixture(autouse=True)
def earned(me):
    me.write("deploy", "One.")
    me.verify("deploy", PASS, PASS)


def shown(me, query=ALL):
    return reconcile.preview(me.app, query).seal


def apply(me, seal, query=ALL):
    return [r.record.action for r in reconcile.apply(me.app, query, "test", seal)[1]]


def undo(me, seal, skill=None):
    return [(r.record.action, r.is_last_word) for r in reconcile.undo(me.app, "test", skill, seal)]


@on_both
def test_a_second_tap_finds_the_decision_only_while_it_stands(me):
    seal = shown(me)
    assert apply(me, seal) == apply(me, seal) == ["install"]
    assert undo(me, seal) == undo(me, seal) == [("undo", True)]
    assert (apply(me, seal), me.text("deploy", ".codex")) == ([], None)


def test_a_preview_that_the_evidence_has_overtaken_is_not_applied(me):
    seal = shown(me)
    me.verify("deploy", FAIL)
    assert (apply(me, seal), me.explain("deploy").status.history.records) == ([], [])


def test_a_decision_that_a_later_one_builds_on_stands(me):
    first = shown(me)
    apply(me, first)
    me.verify("deploy", FAIL)
    me.apply()
    assert (apply(me, first), undo(me, first)) == ([], [("install", False)])


def test_an_undone_decision_is_offered_again_and_its_old_undo_then_changes_nothing(me):
    first, again = shown(me), Query(redo=True)
    apply(me, first)
    undo(me, first)
    [held] = reconcile.preview(me.app, ALL).undone
    assert (held.decision.undone, "--" in held.decision.reason) == ("install", False)
    assert apply(me, shown(me, again), again) == ["install"]
    assert (undo(me, first), me.text("deploy", ".codex")) == ([("undo", False)], "One.")


@on_both
def test_a_restore_is_sealed_and_can_be_undone(me):
    me.write("deploy", "Two.")
    skill = me.artifact("deploy").id
    query = Query(artifact_id=skill, restore=queries.of(me.app, skill).numbered(1).id)
    redo = Query(artifact_id=skill, redo=True)
    stale = shown(me, query)
    me.write("deploy", "Three.")
    me.artifact("deploy")
    assert (apply(me, stale, query), me.text("deploy")) == ([], "Three.")
    fresh = shown(me, query)
    assert (apply(me, fresh, query), me.text("deploy")) == (["revert"], "One.")
    assert (undo(me, fresh), me.text("deploy")) == ([("undo", True)], "Three.")
    assert (apply(me, shown(me, redo), redo), me.text("deploy")) == (["revert"], "One.")


def test_the_undo_of_an_explanation_takes_back_only_the_decision_that_it_showed(me):
    me.apply()
    me.promote("deploy", "Two.")
    first, second = me.explain("deploy").status.history.records
    taps = [undo(me, record.seal, record.artifact_id) for record in (first, second, second)]
    assert taps == [[("install", False)], [("undo", True)], [("undo", True)]]
    assert me.text("deploy", ".codex") == "One."


def test_a_decision_that_has_begun_elsewhere_is_undone_once_and_not_cancelled(me, tmp_path):
    server = replace(me.app, home=Home(tmp_path / "server/outcome", tmp_path / "server").create())
    seal = shown(me)
    [receipt] = reconcile.apply(server, ALL, "test", seal)[1]
    record = receipt.record
    with me.app.ledger.write() as db:
        journal.note(
            db, record, Duty(record.checkout_id, Execution.PENDING, changes=record.changes)
        )
    for _ in range(2):
        reconcile.undo(server, "test", seal=seal)
    carry_out(me.app)
    history = me.explain("deploy").status.history
    assert [(r.action, r.execution) for r in history.records] == [
        ("install", "applied"),
        ("undo", "applied"),
    ]
    assert me.text("deploy", ".codex") is None


def test_a_message_is_corrected_as_each_clone_does_its_part(me, open_app, tmp_path):
    url, user = "git@example.com:acme/site.git", tmp_path / "colleague"
    make_clone(me.root, url)
    away = open_app(
        Home(user / "outcome", user).create(), database_url=SecretStr(str(me.app.ledger.engine.url))
    )
    colleague = Workshop(away, make_clone(tmp_path / "theirs", url))
    (colleague.root / ".codex").mkdir()
    colleague.write("deploy", "One.")
    assert colleague.artifact("deploy").id == me.artifact("deploy").id
    message = approvals.ShownPlan(1, 1, shown(me))
    approvals.watch(me.app, message, reconcile.apply(me.app, ALL, "test", message.seal)[1])
    assert (approvals.any_awaited(me.app), approvals.finished(me.app)) == (True, [])
    carry_out(away)
    [(awaited, [receipt])] = approvals.finished(me.app)
    assert [clone.execution for clone in receipt.clones] == ["applied", "applied"]
    approvals.forget(me.app, awaited)
    assert not approvals.any_awaited(me.app)
