"""Skills as people install them."""

import errno
import os
import shutil
from pathlib import Path

import pytest

from core.decisions.execution import carry_out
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


def agents_with(root, name):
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
    assert agents_with(me.root, "pitch") == afterwards


def test_an_agent_that_has_the_skill_at_home_gets_no_second_one_in_the_project(me, home):
    write_skill(home.user, "pitch", harness=".agents")
    me.write("pitch")
    earn(me, "pitch")
    assert agents_with(me.root, "pitch") == [".claude"]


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


def test_links_to_themselves_in_a_library_hide_nothing(me):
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


def test_a_skill_that_is_a_link_to_its_own_project_is_never_written(me):
    file = put(me.root, "SKILL.md", "---\nname: pitch\ndescription: Ours.\n---\nOne.")
    link(me.root / ".claude/skills/pitch", "../..")
    earn(me, "pitch")
    file.write_text("Two.")
    me.verify("pitch", FAIL)
    me.apply()
    assert (file.read_text(), list((me.root / ".codex").iterdir())) == ("Two.", [])
    assert "the project itself" in me.artifact("pitch").placement.warnings[0]


@pytest.mark.parametrize(
    ("frontmatter", "afterwards"),
    [
        ("", [".claude"]),
        ("---\ndescription: >\n  Ours.\n---\n", [".claude", ".codex"]),
        ("---\nname: pitch\ndescription: Ours.\n---\n", [".claude", ".codex", ".gemini"]),
    ],
)
def test_a_promotion_adds_no_copy_that_its_agent_would_reject(me, frontmatter, afterwards):
    put(me.root, ".claude/skills/pitch/SKILL.md", f"{frontmatter}Be brief.")
    (me.root / ".gemini").mkdir()
    earn(me, "pitch")
    assert agents_with(me.root, "pitch") == afterwards


def test_a_skill_answers_to_the_name_in_its_frontmatter(me):
    put(me.root, ".claude/skills/pitch/SKILL.md", '---\nname: "sales-pitch"\n---\nBe brief.')
    assert me.artifact("sales-pitch").name == "pitch"


@pytest.mark.parametrize("name", ["pitch", "sales:pitch"])
def test_a_command_is_a_skill_of_one_file(me, name):
    file = put(me.root, f".claude/commands/{name.replace(':', '/')}.md", "One.")
    other = put(file.parent, "other.md", "Untouched.")
    assert used(me, file) == listed(me, name)
    earn(me, name)
    file.write_text("Two.")
    me.verify(name, FAIL)
    assert (me.apply(), file.read_text()) == ({name: "rollback"}, "One.")
    me.undo(name)
    assert (file.read_text(), sorted(file.parent.iterdir())) == ("Two.", [other, file])
    assert list((me.root / ".codex").iterdir()) == []


def test_a_project_that_is_closed_to_a_service_keeps_its_skills_and_its_decision(
    me, monkeypatch, caplog
):
    me.write("pitch")
    me.verify("pitch", PASS, PASS)
    me.approve()
    listdir = os.listdir

    def refusing(path):
        if Path(path).is_relative_to(me.root):
            raise PermissionError(errno.EPERM, "Operation not permitted", str(path))
        return listdir(path)

    with monkeypatch.context() as service:
        service.setattr(os, "listdir", refusing)
        assert (me.artifact("pitch").missing, carry_out(me.app)) == (False, 0)
    assert "Full Disk Access" in caplog.text
    assert (carry_out(me.app), agents_with(me.root, "pitch")) == (1, [".claude", ".codex"])


def test_a_project_with_no_remote_keeps_its_record_when_its_folder_moves(me, tmp_path):
    me.write("pitch")
    me.verify("pitch", PASS)
    (tmp_path / "clients").mkdir()
    me.root = me.root.rename(tmp_path.resolve() / "clients/acme")
    assert me.score("pitch").current.helped == 1
