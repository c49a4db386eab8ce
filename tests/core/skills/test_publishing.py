import shutil

import pytest
import sqlalchemy as sa

from core.projects.identity import find_project
from core.skills.catalog import UnknownArtifactError
from core.skills.model import REGISTRY
from core.store.tables import revisions
from tests.support.files import make_clone, write_card, write_skill
from tests.support.marks import on_both
from tests.support.workshop import PASS, Workshop


@on_both
def test_clones_of_one_remote_share_their_signals(me, tmp_path):
    make_clone(me.root, "git@example.com:acme/site.git")
    other = Workshop(me.app, make_clone(tmp_path / "second", "https://example.com/acme/site"))
    for clone in (me, other):
        clone.write("deploy")
        clone.verify("deploy", PASS)
    assert me.score("deploy").current.helped == 2


@on_both
def test_a_project_keeps_its_signals_when_it_gets_a_remote_that_others_use(me, tmp_path):
    url = "git@example.com:acme/site.git"
    for clone in (me, Workshop(me.app, make_clone(tmp_path / "second", url))):
        clone.write("deploy")
        clone.label("deploy", "positive")
    make_clone(me.root, url)
    assert me.score("deploy").current.helped == 2


@on_both
def test_skills_of_one_name_in_two_projects_stay_apart(me, tmp_path):
    other = Workshop(me.app, tmp_path / "other")
    other.write("deploy")
    other.verify("deploy", PASS)
    me.write("deploy")
    assert me.rank() == []


def test_a_subfolder_of_a_repository_ranks_the_repositorys_skills(me):
    make_clone(me.root)
    me.write("deploy")
    me.verify("deploy", PASS)
    (me.root / "src").mkdir()
    assert Workshop(me.app, me.root / "src").rank() == me.rank() != []


def test_the_installed_copy_comes_before_the_master_and_then_the_home_folder(me, home):
    write_skill(home.user, "deploy", "At home.")
    master = write_skill(me.root, "deploy", "Master.", ".draft").parent
    (me.root / REGISTRY).mkdir(parents=True)
    master.rename(me.root / REGISTRY / "deploy")
    me.write("deploy", "Installed.")
    for folder in (".claude/skills/deploy", f"{REGISTRY}/deploy"):
        assert me.artifact("deploy").placement.current == folder
        shutil.rmtree(me.root / folder)
    assert me.artifact("deploy").scope_id == me.place.home_scope


def test_a_skill_folder_linked_from_outside_is_ranked_and_says_that_it_is_never_written(
    me, home, tmp_path
):
    write_skill(home.user, "deploy", "Hidden by the link.")
    elsewhere = write_skill(tmp_path / "dotfiles", "deploy").parent
    (me.root / ".claude/skills").mkdir(parents=True)
    (me.root / ".claude/skills/deploy").symlink_to(elsewhere)
    artifact = me.artifact("deploy")
    assert (artifact.missing, artifact.placement.vacancies) == (False, ())
    assert "outside the project" in artifact.placement.warnings[0]


def test_a_deleted_card_does_not_regain_its_stale_signals(me):
    write_card(me.root, "tone", "Be warm.")
    me.verify("tone", PASS, PASS)
    card = write_card(me.root, "tone", "Be cold.")
    assert me.score("tone").current.helped == 0
    card.unlink()
    assert me.score("tone").current.helped == 0
    assert me.preview() == {}


@on_both
def test_the_snapshot_of_a_skill_that_holds_a_secret_stays_on_its_machine(me):
    me.write("deploy", "Log in with ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6")
    me.write("lint")
    shared = sa.select(revisions.c.artifact_id).where(revisions.c.snapshot.is_not(None))
    lint = me.artifact("lint")
    with me.app.ledger.read() as db:
        assert db.scalars(shared).all() == [lint.id]


def test_a_mistyped_name_gets_suggestions(me):
    me.write("cold-email")
    with pytest.raises(UnknownArtifactError, match="Did you mean cold-email"):
        me.artifact("cold_emial")


def test_a_git_folder_in_a_place_that_everyone_shares_makes_no_project(home, tmp_path):
    shared = make_clone(tmp_path.resolve() / "shared")
    shared.chmod(0o1777)
    assert find_project(shared / "acme", home.user).root == shared / "acme"
