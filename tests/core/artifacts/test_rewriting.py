import itertools
import shutil

import pytest

from core.artifacts import moves, rewriting
from core.artifacts.bundle import read_bundle
from core.errors import OutcomeError
from core.files import sweep_drafts
from tests.support.files import link, put, tree
from tests.support.killing import killed_at


@pytest.fixture
def texts(project):
    for text in ("old", "new"):
        for path in ("SKILL.md", "ref.md", f"{text}/run.sh"):
            put(project / text, path, text)
    link(project / "new/go", "new/run.sh")
    return project / "old", project / "new"


def plans(shelf, old, new):
    """One copy gets the new text, and another is made."""
    before, after = read_bundle(shutil.copytree(old, shelf / "one")), read_bundle(new)
    return [
        rewriting.replacement(shelf / "one", before, after, before.files),
        rewriting.creation(shelf / "another", after),
    ]


def test_after_a_kill_at_any_step_every_copy_is_old_or_every_copy_is_new(home, project, texts):
    old, new = map(tree, texts)
    endings = []
    for step in itertools.count():
        shelf = project / str(step)
        rewrites = plans(shelf, *texts)
        was_killed = killed_at(step, lambda plan=rewrites: rewriting.carry_out(home, plan))
        assert (shelf / "one/SKILL.md").exists()
        moves.finish(home)
        sweep_drafts(home.path)
        endings.append({copy.name: tree(copy) for copy in shelf.iterdir()})
        assert not [*home.path.glob(".*"), *home.path.glob(home.moves.name)]
        if not was_killed:
            break
    assert [ending for ending, _ in itertools.groupby(endings)] == [
        {"one": old},
        {"one": new, "another": new},
    ]


def test_a_file_that_the_user_edits_after_a_kill_is_theirs(home, project, texts):
    for step in itertools.count(step=3):
        shelf = project / str(step)
        rewrites = plans(shelf, *texts)
        was_killed = killed_at(step, lambda plan=rewrites: rewriting.carry_out(home, plan))
        mine = [put(shelf / "one", path, "mine") for path in ("SKILL.md", "old/run.sh")]
        moves.finish(home)
        assert [file.read_text() for file in mine] == ["mine", "mine"]
        if not was_killed:
            break


def test_a_file_saved_between_the_plan_and_the_change_stops_it_whole(home, project, texts):
    rewrites = plans(project / "shelf", *texts)
    put(project, "shelf/one/ref.md", "mine")
    before = tree(project)
    with pytest.raises(OutcomeError, match="has changed"):
        rewriting.carry_out(home, rewrites)
    assert (tree(project), (project / "shelf/another").exists()) == (before, False)
