"""Several clones and machines on one ledger."""

import os
import shutil

import pytest

from core.decisions import pending, reconcile
from core.decisions.execution import carry_out
from core.projects.identity import project_at
from core.skills import clones, texts
from core.skills.catalog import anywhere
from core.skills.publish import publish
from core.versions import minor, queries
from tests.support.files import commit, git, make_clone, put
from tests.support.marks import on_both
from tests.support.workshop import FAIL, PASS, Workshop, on_another_machine

URL = "git@example.com:acme/site.git"


@pytest.fixture
def lee(me, open_app, tmp_path):
    """A colleague's clone, on another machine."""
    lee = on_another_machine(me, open_app, tmp_path.resolve() / "lee")
    for clone in (me, lee):
        make_clone(clone.root, URL)
    return lee


def current(me):
    """The last line of the text that is ranked."""
    artifact = me.artifact("deploy")
    with me.app.ledger.read() as db:
        bundle = texts.bundle_of(db, me.app.home, artifact.id, artifact.fingerprint)
    return bundle.files["SKILL.md"].data.decode().split()[-1]


def pull(clone, text):
    clone.write("deploy", text)
    clone.artifact("deploy")
    carry_out(clone.app)


def progress(me, batch):
    [receipt] = reconcile.receipts(me.app, batch)
    with me.app.ledger.read() as db:
        return [each.execution for each in pending.progress(db, receipt.record)]


@on_both
def test_a_clone_that_has_not_pulled_is_behind_and_its_work_counts_for_its_own_text(me, lee):
    for clone in (me, lee):
        pull(clone, "One.")
    pull(me, "Two.")
    lee.verify("deploy", FAIL)
    assert (current(lee), lee.place.behind, me.place.behind) == ("Two.", ("deploy",), ())
    artifact, score = me.artifact("deploy"), me.score("deploy")
    with me.app.ledger.read() as db:
        assert [clone.behind for clone in clones.of_artifact(db, artifact)] == [False, True]
    assert (score.current.hurt, score.lifetime.hurt) == (0, 1)
    pull(lee, "Two.")
    assert lee.place.behind == ()


def test_a_first_look_at_a_clone_with_old_files_that_nobody_has_seen_changes_nothing(me, lee):
    os.utime(lee.write("deploy", "Ancient."), (0, 0))
    pull(me, "One.")
    assert (current(lee), lee.place.behind) == ("One.", ("deploy",))


def test_a_partial_pull_or_a_saved_output_does_not_bring_an_old_version_back(me, lee):
    pull(lee, "One.")
    for text in ("One.", "Two.", "Three."):
        pull(me, text)
    pull(lee, "Two.")
    put(lee.root, ".claude/skills/deploy/quote.md")
    assert current(lee) == "Three."


def test_an_edit_in_any_clone_is_current_and_so_is_going_back_by_hand(me, lee):
    for clone, text in [(me, "One."), (lee, "One."), (me, "Two."), (lee, "Three.")]:
        pull(clone, text)
    assert current(me) == "Three."
    pull(lee, "One.")
    assert (current(me), me.place.behind) == ("One.", ("deploy",))


def test_when_the_only_clone_with_the_current_text_loses_it_the_newest_other_counts(me, lee):
    for clone, text in [(me, "One."), (lee, "One."), (lee, "Two.")]:
        pull(clone, text)
    shutil.rmtree(lee.root / ".claude")
    assert (current(lee), me.place.behind) == ("One.", ())


@pytest.mark.parametrize("noticed_by", ["a visit", "a sync"])
def test_a_removed_worktree_takes_its_edit_with_it(me, tmp_path, noticed_by):
    put(make_clone(me.root), ".git/worktrees/idea/commondir", "../..")
    worktree = Workshop(me.app, tmp_path.resolve() / "idea")
    put(worktree.root, ".git", f"gitdir: {me.root}/.git/worktrees/idea")
    for clone, text in [(me, "One."), (worktree, "One."), (worktree, "An idea.")]:
        pull(clone, text)
    assert me.place.behind == ("deploy",)
    shutil.rmtree(worktree.root)
    if noticed_by == "a sync":
        publish(me.app, project_at(worktree.root))
        assert anywhere(me.app, "deploy")[0].placement.text == me.artifact("deploy").fingerprint
    assert (current(me), me.place.behind) == ("One.", ())


@on_both
def test_a_decision_and_its_undo_are_owed_by_every_clone_that_holds_the_text(me, lee):
    me.promote("deploy", "One.")
    for clone in (me, lee):
        pull(clone, "Two.")
    me.verify("deploy", FAIL)
    me.apply(batch="rollback")
    assert (current(lee), lee.text("deploy")) == ("One.", "Two.")
    assert progress(me, "rollback") == ["applied", "pending"]
    carry_out(lee.app)
    assert (lee.text("deploy"), progress(me, "rollback")) == ("One.", ["applied"] * 2)
    me.undo("deploy")
    carry_out(lee.app)
    assert (current(me), me.text("deploy"), lee.text("deploy")) == ("Two.",) * 3


def test_a_rollback_asked_for_in_a_stale_clone_lands_where_the_judged_text_is(me, lee):
    pull(lee, "Zero.")
    me.promote("deploy", "One.")
    me.write("deploy", "Two.")
    me.verify("deploy", FAIL)
    assert lee.apply() == {"deploy": "rollback"}
    carry_out(me.app)
    assert (me.text("deploy"), lee.text("deploy")) == ("One.", "Zero.")


def test_a_clone_that_pulls_a_text_after_its_rollback_owes_that_once(me, lee):
    me.promote("deploy", "One.")
    pull(lee, "One.")
    me.write("deploy", "Two.")
    me.verify("deploy", FAIL)
    me.apply()
    lee.write("deploy", "Two.")
    assert current(lee) == "One."
    carry_out(lee.app)
    assert lee.text("deploy") == "One."
    pull(lee, "Two.")
    assert (current(me), lee.text("deploy")) == ("Two.", "Two.")


def test_a_clone_that_refuses_says_why_and_the_decision_stands(me, lee):
    me.promote("deploy", "One.")
    for clone in (lee, me):
        pull(clone, "Two.")
    lee.write("deploy", "Two.").chmod(0o444)
    me.verify("deploy", FAIL)
    me.apply(batch="rollback")
    carry_out(lee.app)
    assert (progress(me, "rollback"), current(lee)) == (["applied", "refused"], "One.")


def test_a_promotion_leaves_an_edit_in_a_clone_that_nobody_previewed(me, lee):
    lee.write("deploy", "Notes.", ".codex")
    pull(lee, "One.")
    me.promote("deploy", "One.")
    carry_out(lee.app)
    assert lee.text("deploy", ".codex") == "Notes."


@pytest.mark.parametrize("earlier", [None, "git@example.com:sam/site.git"])
@on_both
def test_a_folder_that_gets_the_teams_remote_joins_their_project_with_all_its_history(
    me, lee, earlier
):
    config = put(me.root, ".git/config", f'[remote "mine"]\nurl = {earlier}\n' if earlier else "")
    me.promote("deploy", "One.")
    lee.write("deploy", "One.")
    lee.verify("deploy", PASS)
    config.write_text(f'{config.read_text()}[remote "origin"]\nurl = {URL}\n')
    assert me.artifact("deploy").id == lee.artifact("deploy").id
    verdict = me.explain("deploy").status
    assert (verdict.score.current.helped, verdict.status) == (3, "promoted")
    me.verify("deploy", FAIL)
    assert (me.apply(), me.text("deploy", ".codex")) == ({"deploy": "rollback"}, None)


def test_a_fresh_clone_of_an_old_branch_shows_an_earlier_version(me, tmp_path):
    git(me.root, "init", "-q")
    git(me.root, "remote", "add", "origin", URL)
    for text, day, branch in [
        ("Old.", "01", "old"),
        ("New.", "02", "new"),
        ("Next.", "03", "next"),
    ]:
        me.write("deploy", text)
        commit(me.root, f"2026-01-{day}")
        git(me.root, "branch", branch)
    git(me.root, "checkout", "-q", "new")
    me.artifact("deploy")

    def cloned(branch):
        git(tmp_path, "clone", "-qb", branch, me.root, branch)
        git(tmp_path / branch, "remote", "set-url", "origin", URL)
        return Workshop(me.app, tmp_path.resolve() / branch)

    assert (current(cloned("old")), minor.unannounced(me.app, 9)) == ("New.", [])
    assert queries.of(me.app, me.artifact("deploy").id).current.name == "v2"
    assert current(cloned("next")) == "Next."


def test_switching_to_an_old_branch_is_no_new_edit(me):
    git(me.root, "init", "-q")
    for text, day in [("Old.", "01"), ("New.", "02")]:
        me.write("deploy", text)
        commit(me.root, f"2026-01-{day}")
    me.artifact("deploy")
    git(me.root, "checkout", "-q", "HEAD~")
    assert queries.of(me.app, me.artifact("deploy").id).current.name == "v1"
    assert minor.unannounced(me.app, 9) == []


def test_a_file_that_git_has_never_seen_is_not_dated_by_the_last_commit(me):
    folder = me.write("deploy").parent
    me.artifact("deploy")
    git(me.root, "init", "-q")
    commit(me.root, "2020-01-01")
    put(folder, "examples.md")
    assert len(queries.of(me.app, me.artifact("deploy").id).versions) == 1
