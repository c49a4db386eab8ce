"""A home skill is its owner's."""

from dataclasses import replace

import pytest

from core import backups, team
from core.errors import OutcomeError
from core.skills import catalog, retrieval, texts
from core.team import Viewer
from core.versions import diffs, minor
from tests.support.files import link, write_skill
from tests.support.marks import on_both

ME, COLLEAGUE = 1, 2


@pytest.fixture
def edited(me, home):
    for text in ("One.", "Two."):
        write_skill(home.user, "job-hunt", text)
        me.write("mail", text)
        artifact = me.artifact("job-hunt")
    join(me, "another machine", COLLEAGUE)
    return artifact


def join(me, machine_id, owner):
    with me.app.ledger.write() as db:
        team.hand_over(db, machine_id, owner)


@on_both
@pytest.mark.parametrize("viewer", [Viewer(COLLEAGUE), Viewer(None)])
def test_nobody_else_finds_reads_or_marks_it(me, home, edited, viewer):
    join(me, home.machine_id, ME)
    for door in (
        lambda app: catalog.anywhere(app, "job-hunt"),
        lambda app: diffs.diff(app, edited.id),
        lambda app: retrieval.stored(app, edited),
        lambda app: minor.mark(app, edited.id, diffs.diff(me.app, edited.id).new.id, minor=False),
    ):
        assert door(replace(me.app, viewer=Viewer(ME)))
        with pytest.raises(OutcomeError, match=r"no skill|not in the ledger"):
            door(replace(me.app, viewer=viewer))
    assert catalog.anywhere(replace(me.app, viewer=viewer), "mail")


@on_both
def test_word_of_its_edit_waits_for_its_owner(me, home, edited):
    def notices():
        return {edit.artifact.name: edit.owner for edit in minor.unannounced(me.app, 9)}

    assert notices() == {"mail": None}
    join(me, home.machine_id, ME)
    assert notices() == {"mail": None, "job-hunt": ME}


def test_the_text_of_a_skill_that_is_linked_in_from_outside_stays_on_its_machine(me, tmp_path):
    link(me.root / ".claude/skills/mine", write_skill(tmp_path / "dotfiles", "mine").parent)
    artifact = me.artifact("mine")
    with me.app.ledger.read() as db:
        assert [text.shared for text in texts.of_artifact(db, artifact.id)] == [False]


def test_a_restore_gives_no_machine_back_to_its_earlier_owner(me, home):
    join(me, home.machine_id, COLLEAGUE)
    file = backups.save(me.app).file
    join(me, home.machine_id, ME)
    backups.restore(me.app, file, replace=True)
    with me.app.ledger.read() as db:
        assert team.keeper_of(db, home.machine_id) == ME
