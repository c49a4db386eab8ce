"""Skills as people install them."""

import shutil

import pytest

from core.projects.identity import project_at
from core.skills.usage import record_use
from core.snapshots import bundle
from core.snapshots.fingerprint import UNKNOWN_TEXT
from tests.support.files import link, put, write_skill
from tests.support.workshop import FAIL, PASS


def used(me, folder):
    use = record_use(me.app.home, project_at(me.root), "its frontmatter name", folder)
    return use.scope, use.name, use.kind, use.hashes


def listed(me, name):
    artifact = me.artifact(name)
    scope = "home" if artifact.scope_id == me.place.home_scope else "project"
    return scope, name, "skill", artifact.hashes


def earn(me, name):
    me.verify(name, PASS, PASS)
    assert me.apply() == {name: "install"}


def shelves_with(root, name):
    return sorted(path.parts[-3] for path in root.glob(f".*/skills/{name}"))


def test_one_folder_linked_for_two_agents_is_one_skill(me):
    real = put(me.root, "skills/pitch/SKILL.md").parent
    link(me.root / ".claude/skills", "../skills")
    link(me.root / ".agents/skills/sales-pitch", real)
    ways = (real, me.root / ".claude/skills/pitch", me.root / ".agents/skills/sales-pitch")
    assert {used(me, way) for way in ways} == {listed(me, "pitch")}
    earn(me, "pitch")
    assert list((me.root / ".codex").iterdir()) == []


def test_a_projects_link_to_a_home_skill_is_that_skill(me, home):
    real = write_skill(home.user, "pitch", harness=".agents").parent
    way = link(me.root / ".claude/skills/pitch", real)
    assert used(me, way) == used(me, real) == listed(me, "pitch")
    assert listed(me, "pitch")[0] == "home"


@pytest.mark.parametrize("kept_at", [".claude/skills/toolkit/pitch/SKILL.md", "docs/pitch.md"])
def test_a_skill_of_which_only_the_file_is_linked_is_credited_and_rolled_back(me, kept_at):
    real = put(me.root, kept_at, one := "---\nname: pitch\ndescription: Ours.\n---\nOne.")
    way = link(me.root / ".claude/skills/pitch/SKILL.md", real)
    assert used(me, way.parent) == listed(me, "pitch")
    earn(me, "pitch")
    real.write_text("Two.")
    me.verify("pitch", FAIL)
    assert me.apply() == {"pitch": "rollback"}
    assert (way.is_symlink(), real.read_text(), me.text("pitch", ".codex")) == (True, one, "One.")


def test_a_skill_in_a_category_folder_is_a_skill_like_any_other(me):
    file = write_skill(me.root, "sales/outbound/pitch", "One.")
    assert used(me, file.parent) == listed(me, "pitch")
    earn(me, "pitch")
    file.write_text("Two.")
    me.verify("pitch", FAIL)
    me.apply()
    assert me.text("sales/outbound/pitch") == me.text("pitch", ".codex") == "One."


def test_namesakes_in_two_categories_are_two_skills(me):
    for category in ("sales", "support"):
        me.write(f"{category}/email", category)
    earn(me, "sales:email")
    assert (me.text("support/email"), list((me.root / ".codex").iterdir())) == ("support", [])


@pytest.mark.parametrize(
    ("source", "in_use", "afterwards"),
    [
        (".agents", [".gemini"], [".agents"]),
        (".agents", [".claude"], [".agents", ".claude"]),
        (".codex", [".agents", ".gemini"], [".codex", ".gemini"]),
        (".claude", [".agents", ".gemini"], [".agents", ".claude"]),
        (".claude", [".opencode"], [".claude", ".codex"]),
    ],
)
def test_a_promotion_shows_no_agent_the_skill_twice(me, source, in_use, afterwards):
    me.write("pitch", harness=source)
    for folder in in_use:
        (me.root / folder).mkdir()
    earn(me, "pitch")
    assert shelves_with(me.root, "pitch") == afterwards


def test_an_agent_that_has_the_skill_at_home_gets_no_second_one_in_the_project(me, home):
    write_skill(home.user, "pitch", harness=".agents")
    me.write("pitch")
    earn(me, "pitch")
    assert shelves_with(me.root, "pitch") == [".claude"]


def test_a_moved_config_folder_is_remembered_where_its_variable_is_not_set(
    me, tmp_path, monkeypatch
):
    file = put(tmp_path.resolve(), "profile/skills/pitch/SKILL.md", "One.")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(file.parents[2]))
    assert used(me, file.parent) == listed(me, "pitch")
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    earn(me, "pitch")
    file.write_text("Two.")
    me.verify("pitch", FAIL)
    me.apply()
    assert file.read_text() == "One."


def test_links_to_themselves_on_a_shelf_hide_nothing(me):
    shelf = me.write("pitch").parents[1]
    for name, target in [("loop", "loop"), ("all", "."), ("broken/SKILL.md", "SKILL.md")]:
        link(shelf / name, target)
    assert list(me.artifact("pitch").placement.copies) == [".claude/skills/pitch"]


def test_work_past_the_size_limit_is_charged_to_no_text(me):
    me.promote("deploy", "One.")
    large = put(me.write("deploy", "Two.").parent, "data/model.bin")
    with large.open("wb") as file:
        file.truncate(bundle.MAX_BYTES)
    artifact = me.artifact("deploy")
    assert (artifact.stamp, used(me, large.parents[1])[-1]) == (UNKNOWN_TEXT, None)
    assert "over the limit" in artifact.unranked
    me.verify("deploy", FAIL)
    shutil.rmtree(large.parent)
    me.write("deploy", "One.")
    assert (me.score("deploy").current.hurt, me.preview()) == (0, {})
