"""`brief`, `skill install`, `report` and `mcp`."""

import asyncio
import os
import re
import subprocess
import sys

from mcp import Client, StdioServerParameters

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


def test_the_mcp_server_tracks_once_survives_bad_calls_and_cannot_grade(outcome, project):
    write_skill(project, "pitch", "Be brief.")
    outcome("add", "Quote for Café Nord", "--skill", "pitch", "--at", "2020-01-01")
    outcome("label", 1, "positive")
    draft = {"text": "Could we speak on Thursday?", "skills": ["pitch"], "recipient": "Contoso"}
    calls = [
        ("track", {"text": " "}),
        ("track", draft | {"probability": 7}),
        ("find", {"query": 3}),
        ("label", {"id": 1}),
        ("brief", {"skill": "ptich"}),
        *[("track", draft | {"probability": 0.2})] * 2,
        ("find", {"query": "cafe"}),
        ("rank", {}),
        ("brief", {"skill": "pitch"}),
    ]

    async def talk():
        server = StdioServerParameters(command=str(OUTCOME), args=["mcp"], env=dict(os.environ))
        async with Client(server) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            return names, [await client.call_tool(*call) for call in calls]

    names, (*bad, first, again, found, ranked, brief) = asyncio.run(talk())

    assert names == {"rank", "brief", "find", "track"}
    assert [answer.is_error for answer in bad] == [True] * 5
    assert "Did you mean pitch?" in bad[-1].content[0].text
    assert first.structured_content["id"] == again.structured_content["id"] == 2
    assert found.structured_content["entries"][0]["answer"] == "positive"
    assert ranked.structured_content["result"][0]["record"] == "v1 wins 1 of 1 (100%)"
    assert "Café Nord" in brief.content[0].text
    tracked = outcome("list", "--json").json[-1]
    assert (tracked["skills"], tracked["probability"]) == (["pitch"], 0.2)


def test_no_other_command_loads_the_mcp_sdk():
    script = "import sys, cli.main; cli.main.run(['--help']); sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
