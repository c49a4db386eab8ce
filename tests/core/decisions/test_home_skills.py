"""In a team a home skill is its owner's, whichever way a colleague asks for it."""

from dataclasses import replace

import pytest

from core import team
from core.decisions import reconcile
from core.decisions.reconcile import Query
from core.errors import OutcomeError
from core.reports.explanation import explain
from core.reports.ranking import rank
from core.scoring.score import Ordering
from core.team import Viewer
from core.versions import queries
from tests.support.files import write_skill
from tests.support.marks import on_both
from tests.support.workshop import PASS

OWNER, COLLEAGUE = 7, 8


@on_both
@pytest.mark.parametrize("other", [Viewer(COLLEAGUE), Viewer(None)], ids=["colleague", "group"])
def test_nobody_else_ranks_explains_promotes_restores_or_undoes_it(me, home, other):
    (home.user / ".codex").mkdir()
    with me.app.ledger.write() as db:
        team.hand_over(db, home.machine_id, OWNER)
    for text in ("One.", "Two."):
        file = write_skill(home.user, "salary", text)
        me.verify("salary", PASS, PASS)
    mine, theirs = (replace(me.app, viewer=viewer) for viewer in (Viewer(OWNER), other))
    skill, seal = me.artifact("salary").id, reconcile.preview(mine, Query()).seal
    restore = Query(artifact_id=skill, restore=queries.of(mine, skill).numbered(1).id)

    assert (rank(theirs, Ordering()).scores, reconcile.preview(theirs, Query()).statuses) == (
        [],
        [],
    )
    assert reconcile.apply(theirs, Query(), "test", seal)[1] == []
    [applied] = reconcile.apply(mine, Query(), "test", seal)[1]
    assert reconcile.apply(theirs, Query(), "test", seal)[1] == []
    assert reconcile.undo(theirs, "test", seal=seal) == []
    for door in (
        lambda: explain(theirs, skill),
        lambda: queries.of(theirs, skill),
        lambda: reconcile.preview(theirs, restore),
        lambda: reconcile.apply(theirs, restore, "test"),
        lambda: reconcile.undo(theirs, "test", skill),
        lambda: reconcile.undo(theirs, "test", skill, applied.record.seal),
    ):
        with pytest.raises(OutcomeError, match="not in the ledger"):
            door()
    assert explain(mine, skill).status.history.records == [applied.record]
    assert "Two." in file.read_text()
