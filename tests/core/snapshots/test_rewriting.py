import itertools
import shutil
from dataclasses import replace

import pytest

from core.errors import OutcomeError
from core.files import sweep_drafts
from core.snapshots import moves, rewriting
from core.snapshots.bundle import read_bundle
from tests.support.files import link, mode_of, put, tree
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


def rewrite(home, folder, source):
    plan = rewriting.replacement(folder, read_bundle(folder), read_bundle(source))
    rewriting.carry_out(home, [plan])


@pytest.mark.parametrize(
    ("present", "offered", "is_taken"),
    [
        ("res/\n", "# res/\n", False),
        ("*.csv\n", "*.csv\n!leads.csv\n", False),
        ("res/\n", "res/\n!/res/\n", False),
        ("!prices.csv\n*.csv\n", "*.csv\n!prices.csv\n", False),
        ("*.csv\n", "*.csv\n!lead*\n", False),
        ("ref/*.txt\n", "ref/*.txt\n!prices.txt\n", False),
        ("*.csv\n!prices.csv\n", "res/\n*.csv\n!prices.csv\n", True),
        ("*.csv\n", "*.csv\nres/*\n!res/.gitkeep\n", True),
        ("# Outputs\n*.csv\n!leads.csv\n", "*.csv\r\nres/\r\n", True),
    ],
)
def test_a_gitignore_is_only_replaced_by_one_that_ignores_as_much(
    home, texts, present, offered, is_taken
):
    old, new = texts
    rules = put(old, ".gitignore", present)
    put(new, ".gitignore", offered)
    rewrite(home, old, new)
    assert rules.read_bytes().decode() == (offered if is_taken else present)


@pytest.mark.parametrize("other", ["README.md", "guide.md"])  # Before and after SKILL.md.
@pytest.mark.parametrize("step", [1, -1])
def test_a_link_and_its_file_can_change_places(home, texts, other, step):
    one, another = texts
    link(one / other, "SKILL.md")
    (another / "SKILL.md").rename(another / other)
    link(another / "SKILL.md", other)
    folder, source = texts[::step]
    rewrite(home, folder, source)
    assert tree(source).items() <= tree(folder).items()


def test_a_file_that_only_its_folder_kept_private_is_closed_in_an_open_one(home, project, texts):
    old, new = texts
    new.chmod(0o700)
    left_behind = put(project, "removed/.env").parent
    for folder in (old, left_behind):
        folder.chmod(0o755)
    rewrite(home, old, new)
    rewriting.carry_out(home, [rewriting.creation(left_behind, read_bundle(new))])
    written = [folder / path for folder in (old, left_behind) for path in ("ref.md", "new/run.sh")]
    assert set(map(mode_of, written)) == {0o600}


def test_a_file_keeps_its_mode_in_a_folder_that_is_as_closed_as_its_originals(home, texts):
    for folder in texts:
        folder.chmod(0o700)
        (folder / "ref.md").chmod(0o644)
    rewrite(home, *texts)
    assert mode_of(texts[0] / "ref.md") == 0o644


def test_removing_a_copy_keeps_a_line_that_the_user_added_to_our_gitignore(home, project, texts):
    original, copy = replace(read_bundle(texts[0]), is_hidden=True), project / "copy"
    rewriting.carry_out(home, [rewriting.creation(copy, original)])
    put(copy, ".gitignore", (copy / ".gitignore").read_text() + "mine/\n")
    rewriting.carry_out(home, [rewriting.removal(copy, read_bundle(copy), original)])
    assert list(tree(copy)) == [".gitignore"]
