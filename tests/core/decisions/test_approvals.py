"""Previews that stay in the chat, and are tapped in any order."""

import pytest
from pydantic import SecretStr

from core.decisions import approvals, reconcile
from core.decisions.execution import carry_out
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


def shown(me, query=ALL, message=1):
    return approvals.ShownPlan(1, message, reconcile.preview(me.app, query).seal)


def apply(me, preview, query=ALL):
    return [r.record.action for r in approvals.apply(me.app, preview, query, "test")]


def undo(me, preview):
    return [r.record.action for r in approvals.revert(me.app, preview, "test")]


@on_both
def test_a_twin_preview_finds_the_decision_only_while_it_stands(me):
    first, twin = shown(me), shown(me, message=2)
    assert apply(me, first) == apply(me, twin) == ["install"]
    assert undo(me, first) == undo(me, twin) == ["undo"]
    assert (apply(me, twin), me.text("deploy", ".codex")) == ([], None)


def test_a_preview_that_a_later_decision_has_built_on_claims_nothing(me):
    first = shown(me)
    apply(me, first)
    me.verify("deploy", FAIL)
    me.apply()
    assert (apply(me, first), undo(me, first)) == ([], [])


def test_an_undone_decision_is_offered_again_and_its_old_undo_is_then_out_of_date(me):
    first, again = shown(me), Query(redo=True)
    apply(me, first)
    undo(me, first)
    [held] = reconcile.preview(me.app, ALL).undone
    assert (held.decision.undone, "--" in held.decision.reason) == ("install", False)
    assert apply(me, shown(me, again), again) == ["install"]
    assert (undo(me, first), me.text("deploy", ".codex")) == ([], "One.")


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
    assert (undo(me, fresh), me.text("deploy")) == (["undo"], "Three.")
    assert (apply(me, shown(me, redo), redo), me.text("deploy")) == (["revert"], "One.")


def test_the_undo_of_an_explanation_takes_back_only_the_decision_that_it_showed(me):
    def take_back(record):
        preview = approvals.ShownPlan(1, 1, record.seal)
        return [
            r.record.action for r in approvals.take_back(me.app, preview, record.artifact_id, "")
        ]

    me.apply()
    me.promote("deploy", "Two.")
    first, second = me.explain("deploy").verdict.history.records
    assert (take_back(first), take_back(second), take_back(second)) == ([], ["undo"], ["undo"])
    assert me.text("deploy", ".codex") == "One."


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
    apply(me, shown(me))
    assert (approvals.any_awaited(me.app), approvals.finished(me.app)) == (True, [])
    carry_out(away)
    [(followup, [receipt])] = approvals.finished(me.app)
    assert [clone.execution for clone in receipt.clones] == ["applied", "applied"]
    approvals.forget(me.app, followup)
    assert not approvals.any_awaited(me.app)
