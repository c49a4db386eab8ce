"""What a promotion, a rollback and an undo do to the user's files."""

import itertools
import shutil

import pytest

from core.decisions import reconcile
from core.decisions.execution import carry_out
from core.decisions.reasons import effects
from core.errors import OutcomeError
from core.skills import retrieval
from core.snapshots.ignore import is_hidden
from tests.support.files import link, make_clone, mode_of, put, tree
from tests.support.killing import killed_at
from tests.support.workshop import FAIL, PASS


@pytest.fixture
def skill(me):
    return me.write("deploy", "One.").parent


@pytest.fixture
def copy(me):
    return me.root / ".codex/skills/deploy"


def spoil(me):
    me.write("deploy", "Two.")
    me.verify("deploy", FAIL)


def apply(me):
    me.apply(batch="batch")
    [receipt] = reconcile.receipts(me.app, "batch")
    return receipt.record


def test_what_is_not_text_is_never_copied_replaced_or_removed(me, skill, copy):
    others = (".git/refs/heads/idea", ".env", "node_modules/a.js", "res/quote.md")
    put(skill, ".gitignore", "res/\n")
    for path in others:
        put(skill, path, "old")
    me.promote("deploy", "One.")
    assert sorted(tree(copy)) == [".gitignore", "SKILL.md"]
    for path in others:
        put(skill, path, "new")
    assert me.explain("deploy").status.status == "promoted"
    expected = tree(skill)
    spoil(me)
    assert (me.apply(), tree(skill)) == ({"deploy": "rollback"}, expected)


def test_a_rollback_names_the_files_that_it_leaves_and_the_result_is_the_restored_text(me, skill):
    me.promote("deploy", "One.")
    good = me.artifact("deploy").fingerprint
    letter = put(skill, "templates/letter.md", "Mine.")
    spoil(me)
    [verdict] = reconcile.preview(me.app, reconcile.Query()).actions
    named = "leaves in place .claude/skills/deploy/templates/letter.md"
    assert named in effects(verdict.decision, verdict.artifact.kind)
    assert named in effects(apply(me), verdict.artifact.kind)
    assert (me.text("deploy"), letter.read_text()) == ("One.", "Mine.")
    me.label("deploy", "positive")
    after = me.explain("deploy").status
    assert (after.artifact.fingerprint, after.status) == (good, "promoted")
    assert (after.score.current.helped, after.artifact.placement.differing) == (3, [])
    assert me.preview() == {}


def test_undo_is_exact_though_the_rollback_left_one_file_and_brought_back_another(me, skill):
    put(skill, "ref/old.md")
    me.promote("deploy", "One.")
    shutil.rmtree(skill / "ref")
    put(skill, "new.md")
    spoil(me)
    spoiled = tree(skill)
    me.apply()
    assert sorted(tree(skill)) == ["SKILL.md", "new.md", "ref/old.md"]
    me.undo("deploy")
    assert (tree(skill), (skill / "ref").exists()) == (spoiled, False)


def test_a_promotion_leaves_the_outputs_in_another_copy(me, skill, copy):
    put(skill, "old.md")
    me.promote("deploy", "One.")
    (skill / "old.md").unlink()
    put(copy, "quote.md")
    me.promote("deploy", "Two.")
    assert (sorted(tree(copy)), me.text("deploy", ".codex")) == (["SKILL.md", "quote.md"], "Two.")
    assert (me.artifact("deploy").placement.differing, me.preview()) == ([], {})


def test_modes_and_links_survive_a_promotion_and_a_rollback(me, skill, copy):
    put(me.root, "docs/brand.md")
    put(skill, "bin/run.sh", "one", 0o750).parent.chmod(0o700)
    put(skill, "prices.md", "one", 0o600)
    for name, target in [("go", "bin/run.sh"), ("tools", "bin"), ("docs", "../../../docs")]:
        link(skill / name, target)
    me.promote("deploy", "One.")
    good = tree(skill)
    assert (tree(copy), mode_of(copy / "bin")) == (good, 0o700)
    put(skill, "bin/run.sh", "two")
    for name in ("go", "tools", "prices.md"):
        (skill / name).unlink()
    spoil(me)
    me.apply()
    assert tree(skill) == good


@pytest.mark.parametrize("mode", [0o600, 0o755])
def test_a_mode_set_after_the_snapshot_is_the_one_that_comes_back(me, skill, mode):
    script = put(skill, "run.sh", mode=0o644)
    me.artifact("deploy")
    script.chmod(mode)
    (me.root / ".codex").rmdir()
    me.promote("deploy", "One.")
    script.unlink()
    spoil(me)
    me.apply()
    assert mode_of(script) == mode


def test_a_copy_is_as_closed_to_others_as_the_folders_above_its_original(me, skill, copy):
    (me.root / ".claude").chmod(0o700)
    me.promote("deploy", "One.")
    assert mode_of(copy) == 0o700


@pytest.mark.parametrize("own_rules", [False, True])
def test_a_copy_of_a_skill_that_git_ignores_is_ignored_too(me, skill, copy, own_rules):
    put(make_clone(me.root), ".gitignore", ".claude/\n")
    if own_rules:
        put(skill, ".gitignore", "res/\n")
    me.promote("deploy", "One.")
    assert (is_hidden(copy), me.artifact("deploy").placement.differing) == (True, [])
    me.promote("deploy", "Two.")
    assert (is_hidden(copy), me.text("deploy", ".codex")) == (True, "Two.")
    for _ in range(2):
        me.undo("deploy")
    assert not copy.exists()


def test_a_rollback_neither_restores_nor_exposes_what_is_ignored_by_now(me, skill):
    put(skill, ".gitignore", "*.log\n")
    leads = put(skill, "leads.csv", "old")
    me.promote("deploy", "One.")
    rules = put(skill, ".gitignore", "*.log\n*.csv\n")
    leads.write_text("new")
    spoil(me)
    me.apply()
    assert (me.text("deploy"), leads.read_text()) == ("One.", "new")
    assert ("*.csv" in rules.read_text(), me.explain("deploy").status.status) == (True, "promoted")


def test_removing_a_copy_leaves_what_the_user_put_there_and_its_place_free(me, skill, copy):
    me.promote("deploy", "One.")
    put(copy, ".env")
    me.undo("deploy")
    assert sorted(tree(copy)) == [".env"]
    me.apply(redo=True)
    assert sorted(tree(copy)) == [".env", "SKILL.md"]


def test_a_promotion_can_be_undone_after_its_agents_folder_was_deleted(me, skill):
    me.promote("deploy", "One.")
    shutil.rmtree(me.root / ".codex")
    me.undo("deploy")
    assert me.explain("deploy").status.status == "candidate"


def read_only_file(skill, elsewhere):
    (skill / "SKILL.md").chmod(0o444)


def read_only_folder(skill, elsewhere):
    skill.chmod(0o555)


def folder_linked_out(skill, elsewhere):
    link(skill, skill.rename(elsewhere / "deploy"))


def file_linked_out(skill, elsewhere):
    link(skill / "SKILL.md", (skill / "SKILL.md").rename(elsewhere / "SKILL.md"))


def helper_linked_out(skill, elsewhere):
    link(skill / "ref/tone.md", (skill / "ref/tone.md").rename(elsewhere / "tone.md"))


def subfolder_linked_out(skill, elsewhere):
    link(skill / "ref", (skill / "ref").rename(elsewhere / "ref"))


@pytest.mark.parametrize(
    ("obstacle", "reason"),
    [
        (read_only_file, ".claude/skills/deploy/SKILL.md is read-only"),
        (read_only_folder, ".claude/skills/deploy is read-only"),
        (folder_linked_out, "leads outside"),
        (file_linked_out, "leads outside"),
        (helper_linked_out, "leads outside"),
        (subfolder_linked_out, "is a link"),
    ],
)
def test_a_folder_that_cannot_be_changed_safely_is_refused_and_all_is_left_as_it_was(
    me, skill, tmp_path, obstacle, reason
):
    put(skill, "ref/tone.md")
    me.promote("deploy", "One.")
    me.write("deploy", "Two.")
    (tmp_path / "elsewhere").mkdir()
    obstacle(skill, tmp_path / "elsewhere")
    me.verify("deploy", FAIL)
    before = tree(tmp_path)
    record = apply(me)
    assert (record.execution, tree(tmp_path)) == ("refused", before)
    assert reason in record.detail


def test_what_was_replaced_can_be_had_back_after_later_edits(me, skill, tmp_path):
    me.promote("deploy", "One.")
    put(skill, "run.sh", mode=0o755)
    spoil(me)
    spoiled, replaced = tree(skill), me.artifact("deploy").fingerprint
    me.apply()
    me.write("deploy", "Three.")
    retrieval.save(me.app, me.artifact("deploy"), replaced[:7], tmp_path / "saved")
    assert tree(tmp_path / "saved") == spoiled
    for text, folder, complaint in [(replaced, "saved", "exists"), ("xyz", "new", replaced[:7])]:
        with pytest.raises(OutcomeError, match=complaint):
            retrieval.save(me.app, me.artifact("deploy"), text, tmp_path / folder)


def test_a_decision_that_was_killed_is_finished_by_the_next_run_and_can_be_undone(
    me, skill, copy, home
):
    put(skill, "old.sh")
    me.promote("deploy", "One.")
    (skill / "old.sh").unlink()
    put(skill, "bin/new.sh", mode=0o755)
    me.write("deploy", "Two.")
    me.verify("deploy", PASS, PASS)
    old = tree(copy)
    for step in itertools.count(step=5):
        assert me.approve(redo=True) == {"deploy": "install"}
        was_killed = killed_at(step, lambda: carry_out(me.app), me.app)
        me.artifact("deploy")
        assert tree(copy) in (old, tree(skill))
        assert not [*home.path.rglob("*.part"), *home.path.glob(home.moves.name)]
        carry_out(me.app)
        assert (tree(copy), me.explain("deploy").status.status) == (tree(skill), "promoted")
        me.undo("deploy")
        assert tree(copy) == old
        if not was_killed:
            break
    assert step > 10


def test_a_rollback_that_was_killed_half_way_is_recorded_as_what_it_did(me, skill, home):
    (me.root / ".codex").rmdir()
    tone = put(skill, "tone.md", "Warm.")
    me.promote("deploy", "One.")
    tone.write_text("Cold.")
    spoil(me)
    me.approve("batch")
    for step in itertools.count():
        assert killed_at(step, lambda: carry_out(me.app), me.app)
        if tone.read_text() == "Warm.":
            break
        home.moves.unlink(missing_ok=True)
    me.write("deploy", "Mine.")
    carry_out(me.app)
    [receipt] = reconcile.receipts(me.app, "batch")
    assert (receipt.record.execution, me.text("deploy")) == ("applied", "Mine.")
    assert "SKILL.md stays" in receipt.record.detail
    assert list(home.path.glob("moves*")) == []
