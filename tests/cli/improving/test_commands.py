"""`brief`, `skill install` and `report`."""

import os
import re
import subprocess

from tests.support.command import OUTCOME
from tests.support.files import write_skill


def test_the_skill_goes_to_each_agent_in_use_and_its_command_works(home, project):
    for folder in (".claude", ".codex"):
        (home.user / folder).mkdir()
    write_skill(project, "pitch", "Be brief.")

    subprocess.run([OUTCOME, "skill", "install"], check=True)

    claude, codex = sorted(home.user.glob(".*/skills/improve-skill/SKILL.md"))
    command = re.search(r"(?m)^ +(.+) brief NAME$", codex.read_text())[1]
    bare = {"HOME": str(home.user), "PATH": os.defpath}
    brief = subprocess.check_output(f"{command} brief pitch", shell=True, env=bare, text=True)
    assert (brief.splitlines()[0], claude.read_text()) == ("# Brief: `pitch`", codex.read_text())
    assert not (home.user / ".local").exists()


def test_the_skill_is_not_shown_twice_and_an_edited_copy_is_kept(outcome, home):
    own = home.user / ".codex/skills"
    outcome("skill", "install", "--harness", "codex")
    (home.user / ".agents").mkdir()
    shared = own.rename(home.user / ".agents/skills") / "improve-skill/SKILL.md"

    assert outcome("skill", "install", "--harness", "codex").code == 0
    shared.write_text(edited := shared.read_text().replace("one", "a single"))
    refused = outcome("skill", "install", "--harness", "codex")

    assert (refused.code, "your own edits" in refused.err) == (1, True)
    assert (own.exists(), shared.read_text()) == (False, edited)


def test_a_report_and_a_brief_from_the_terminal(outcome, project, monkeypatch):
    write_skill(project, "pitch", "Be brief.")
    for owner, text in (("2", "Runway is 14 months"), ("1", "Quote for Contoso")):
        monkeypatch.setenv("OUTCOME_OWNER", owner)
        outcome("add", text, "--skill", "pitch")

    assert "outcome-report.html" in outcome("report").out

    page = (project / "outcome-report.html").read_text()
    assert ("Contoso" in page, "Runway" in page) == (True, False)
    assert "no folder" in outcome("report", "missing/report.html").err
    assert "Did you mean pitch?" in outcome("brief", "ptich").err


def test_the_report_is_not_left_where_git_could_commit_it(outcome, project, home, monkeypatch):
    (project / ".git").mkdir()
    (project / "docs").mkdir()
    monkeypatch.chdir(project / "docs")

    assert outcome("report", "--json").json == {"file": str(home.path / "outcome-report.html")}
    assert list(project.rglob("*.html")) == []
