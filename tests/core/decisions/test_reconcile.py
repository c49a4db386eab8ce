import shutil

import pytest

from core.errors import OutcomeError
from core.scoring import checks
from core.skills.model import REGISTRY
from tests.support.files import make_clone, write_card, write_skill
from tests.support.marks import on_both
from tests.support.workshop import CLAUDE, FAIL, PASS, Workshop

INSTALL, ROLLBACK = {"deploy": "install"}, {"deploy": "rollback"}


def copies(me):
    return me.text("deploy"), me.text("deploy", ".codex")


@on_both
def test_two_passes_promote_a_skill_into_the_harnesses_in_use_and_no_others(me):
    me.write("deploy", "One.")
    me.verify("deploy", PASS)
    assert me.preview() == {}
    me.verify("deploy", PASS)
    assert me.preview() == INSTALL
    assert copies(me) == ("One.", None)
    assert me.apply() == INSTALL
    assert copies(me) == ("One.", "One.")
    assert sorted(path.name for path in me.root.iterdir()) == [".claude", ".codex"]
    assert me.apply() == {}


@on_both
def test_a_failure_from_before_the_promotion_does_not_undo_it(me):
    me.write("deploy")
    me.verify("deploy", PASS, FAIL, PASS)
    assert me.preview() == {}
    me.verify("deploy", PASS)
    assert (me.apply(), me.apply()) == (INSTALL, {})


@on_both
def test_a_check_that_passed_before_and_fails_now_restores_the_last_good_text(me):
    me.promote("deploy", "One.")
    me.promote("deploy", "Two.")
    assert copies(me) == ("Two.", "Two.")
    me.verify("deploy", FAIL)
    assert me.apply() == ROLLBACK
    assert copies(me) == ("One.", "One.")
    assert me.explain("deploy").status.status == "promoted"
    assert me.apply() == {}


def test_a_failure_after_the_promotion_counts_though_its_clock_is_behind(me, clock):
    me.promote("deploy", "One.")
    clock.advance(hours=-3)
    me.verify("deploy", FAIL)
    assert me.preview() == ROLLBACK


def test_a_skill_that_was_rolled_back_earns_promotion_again_once_fixed(me):
    me.promote("deploy", "One.")
    me.write("deploy", "Broken.")
    me.verify("deploy", FAIL)
    assert me.apply() == ROLLBACK
    me.promote("deploy", "Fixed.")
    assert copies(me) == ("Fixed.", "Fixed.")


def test_with_no_last_good_only_the_copies_that_reconcile_made_are_removed(me):
    me.promote("deploy", "One.")
    me.verify("deploy", PASS, PASS, FAIL)
    assert me.apply() == ROLLBACK
    assert copies(me) == ("One.", None)
    assert me.preview() == {}, "its earlier passes must not promote it straight back"
    me.verify("deploy", PASS, PASS)
    assert me.preview() == INSTALL


def test_the_last_copy_is_never_removed(me):
    me.promote("deploy", "One.")
    shutil.rmtree(me.root / ".claude")
    me.verify("deploy", FAIL)
    assert me.apply() == ROLLBACK
    assert copies(me) == (None, "One.")


def test_a_text_that_was_rolled_back_is_never_the_last_good(me):
    me.promote("deploy", "One.")
    me.promote("deploy", "Two.")
    me.verify("deploy", FAIL)
    me.apply()
    me.write("deploy", "Three.")
    me.verify("deploy", FAIL)
    me.apply()
    assert copies(me) == ("One.", "One.")


def test_misses_alone_never_roll_a_skill_back(me):
    me.promote("deploy", "One.")
    me.label("deploy", *["negative"] * 5)
    assert me.preview() == {}


def test_late_labels_make_an_edited_away_text_the_last_good(me):
    me.write("deploy", "One.")
    drafts = [me.draft("deploy") for _ in range(2)]
    me.write("deploy", "Two.")
    me.verify("deploy", FAIL)
    assert me.preview() == {}
    for draft in drafts:
        me.answer(draft, "positive")
    assert me.apply() == ROLLBACK
    assert me.text("deploy") == "One."


def test_missing_files_never_demote(me):
    me.promote("deploy", "One.")
    me.verify("deploy", FAIL)
    for harness in (".claude", ".codex"):
        shutil.rmtree(me.root / harness)
    assert me.apply() == {}
    assert me.explain("deploy").status.status == "promoted"


def test_unrelated_runs_do_not_push_a_skills_evidence_out(me):
    me.promote("deploy", "One.")
    me.write("lint")
    me.verify("lint", *[FAIL] * 60)
    assert me.apply() == {}
    assert me.score("deploy").current.helped == 2


def test_an_install_keeps_the_fingerprint_that_earned_it(me):
    master = me.root / REGISTRY / "deploy"
    (master / "ref").mkdir(parents=True)
    for name in ("SKILL.md", "ref.md", "ref/a.md"):
        (master / name).write_text("---\nname: deploy\ndescription: Ships.\n---\nNo final newline")
    me.verify("deploy", PASS, PASS)
    assert me.apply() == INSTALL
    (me.root / ".codex/skills/deploy/__pycache__").mkdir()
    (me.root / ".codex/skills/deploy/__pycache__/tool.pyc").write_text("bytecode")
    status = me.explain("deploy").status
    assert (status.status, status.score.current.helped) == ("promoted", 2)


@pytest.mark.parametrize("edited", [".claude/skills", ".codex/skills", REGISTRY])
def test_an_edit_to_any_one_copy_is_the_text_that_is_judged_and_installed(me, edited):
    shutil.copytree(me.write("deploy", "One.").parent, me.root / REGISTRY / "deploy")
    me.promote("deploy", "One.")
    (me.root / edited / "deploy/SKILL.md").write_text("Two.")
    assert me.apply() == {}
    me.verify("deploy", PASS, PASS)
    assert me.apply() == INSTALL
    assert [file.read_text() for file in me.root.rglob("SKILL.md")] == ["Two."] * 3


def test_undo_brings_back_an_untested_edit_that_an_install_replaced(me):
    me.write("deploy", "My own notes.", ".codex")
    me.promote("deploy", "One.")
    assert copies(me) == ("One.", "One.")
    me.undo("deploy")
    assert copies(me) == ("One.", "My own notes.")


def test_the_cooldown_holds_an_install_and_never_a_rollback(me, open_app, clock):
    me = Workshop(open_app(), me.root)
    me.promote("deploy", "One.")
    me.write("deploy", "Two.")
    me.verify("deploy", PASS, PASS)
    assert me.preview() == {}
    clock.advance(days=1)
    assert me.apply() == INSTALL
    me.verify("deploy", FAIL)
    assert me.apply() == ROLLBACK


def test_a_card_changes_status_and_its_file_stays(me):
    card = write_card(me.root, "tone", "Be warm.")
    me.verify("tone", PASS, PASS)
    assert me.apply() == {"tone": "install"}
    card.write_text("Be cold.")
    me.verify("tone", FAIL)
    assert (me.apply(), me.apply()) == ({"tone": "rollback"}, {})
    assert card.read_text() == "Be cold."


def test_a_home_skill_is_installed_at_home_and_not_in_the_project(me, home):
    skill = write_skill(home.user, "deploy")
    (home.user / ".gemini").mkdir()
    me.verify("deploy", PASS, PASS)
    me.apply()
    assert (home.user / ".gemini/skills/deploy/SKILL.md").read_text() == skill.read_text()
    assert copies(me) == (None, None)


def test_what_an_agent_only_asserts_moves_nothing(me):
    me.promote("deploy", "One.")
    me.write("lint")
    for name, status in [("deploy", "failed"), ("lint", "ok"), ("lint", "ok")]:
        artifact = me.artifact(name)
        checks.record(me.app, artifact, CLAUDE, source="run", status=status, asserted=True)
    assert me.preview() == {}


@on_both
def test_undo_goes_back_one_decision_at_a_time(me):
    me.promote("deploy", "One.")
    me.promote("deploy", "Two.")
    me.undo("deploy")
    assert copies(me) == ("Two.", "One.")
    me.undo("deploy")
    assert copies(me) == ("Two.", None)
    with pytest.raises(OutcomeError, match="no decision to undo"):
        me.undo("deploy")


@pytest.mark.parametrize("step", ["apply", "approve"])
def test_what_was_undone_waits_for_a_new_signal_or_a_redo(me, step):
    me.write("deploy")
    me.verify("deploy", PASS, PASS)
    getattr(me, step)()
    me.undo("deploy")
    assert me.text("deploy", ".codex") is None
    assert (me.preview(), me.preview(redo=True)) == ({}, INSTALL)
    me.verify("deploy", PASS)
    assert me.preview() == INSTALL


def test_a_decision_names_the_stale_signals_that_it_left_out(me):
    me.write("deploy", "One.")
    me.verify("deploy", FAIL, FAIL, FAIL)
    first = me.artifact("deploy").fingerprint
    me.promote("deploy", "Two.")
    [record] = me.explain("deploy").status.history.records
    assert (record.audit["stale_fingerprints"], record.audit["lifetime_hurt"]) == ({first: 3}, 3)


def test_every_decision_of_a_chain_of_undos_waits_for_a_new_signal(me):
    me.promote("deploy", "One.")
    me.promote("deploy", "Two.")
    me.undo("deploy")
    me.undo("deploy")
    assert (me.preview(), me.preview(redo=True)) == ({}, INSTALL)


def test_an_undo_never_removes_the_last_copy(me):
    (me.root / ".gemini").mkdir()
    me.promote("deploy", "One.")
    shutil.rmtree(me.root / ".claude")
    me.undo("deploy")
    status = me.explain("deploy").status
    assert (me.text("deploy", ".codex"), me.text("deploy", ".gemini")) == ("One.", None)
    assert (status.status, status.history.records[-1].detail) == (
        "candidate",
        ".codex/skills/deploy stays: it is the only copy.",
    )


@pytest.mark.parametrize("linked", ["skills", "skills/deploy"])
def test_an_undo_does_not_remove_the_original_through_a_link_that_replaced_its_copy(me, linked):
    me.promote("deploy", "One.")
    shutil.rmtree(me.root / ".codex" / linked)
    (me.root / ".codex" / linked).symlink_to(me.root / ".claude" / linked)
    me.undo("deploy")
    assert copies(me) == ("One.", "One.")


@pytest.mark.parametrize("link", [".gemini/skills", "memory/cards"])
def test_a_link_to_itself_in_place_of_a_folder_hides_no_skill(me, link):
    (me.root / link).parent.mkdir()
    (me.root / link).symlink_to((me.root / link).name)
    me.write("deploy")
    me.verify("deploy", PASS, PASS)
    assert me.apply() == INSTALL


@pytest.fixture
def twin(me, tmp_path):
    """A second clone of the same remote."""
    url = "git@example.com:acme/site.git"
    make_clone(me.root, url)
    return Workshop(me.app, make_clone(tmp_path / "second", url))


@on_both
def test_a_rollback_leaves_a_copy_that_reconcile_made_only_in_another_clone(me, twin):
    me.promote("deploy", "One.")
    for harness in (".claude", ".codex"):
        twin.write("deploy", "One.", harness)
    twin.verify("deploy", FAIL)
    assert twin.apply() == ROLLBACK
    assert copies(twin) == ("One.", "One.")


@on_both
def test_a_copy_that_a_pull_left_behind_is_not_installed_over_the_promoted_text(me, twin):
    me.promote("deploy", "One.")
    twin.promote("deploy", "Two.")
    me.write("deploy", "Two.")
    assert me.artifact("deploy").placement.differing == [".codex/skills/deploy"]
    assert (me.apply(), copies(me)) == ({}, ("Two.", "Two."))
    me.promote("deploy", "Three.")
    assert copies(me) == ("Three.", "Three.")


def test_going_back_to_an_earlier_text_by_hand_is_an_edit(me):
    me.promote("deploy", "One.")
    me.promote("deploy", "Two.")
    me.write("deploy", "One.", ".codex")
    assert me.artifact("deploy").placement.current == ".codex/skills/deploy"


def test_a_promotion_made_in_a_clone_that_is_gone_can_be_undone(me, twin):
    (twin.root / ".codex").mkdir()
    twin.promote("deploy", "One.")
    shutil.rmtree(twin.root)
    me.write("deploy", "One.")
    me.undo("deploy")
    assert me.explain("deploy").status.status == "candidate"
