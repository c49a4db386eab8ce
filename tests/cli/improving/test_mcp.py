"""`mcp` and `mcp install`."""

import asyncio
import json
import os
import tomllib
from datetime import UTC, datetime, timedelta

import pytest
from mcp import Client, StdioServerParameters

from cli.improving import mcp_server
from cli.improving.mcp_settings import note_shells_ledger, servers_home
from hook import installer
from tests.support.files import write_skill

DRAFT = {"text": "Could we speak on Thursday?", "recipient": "Contoso"}
CODEX = """# Mine
model = "gpt"  # For now

[mcp_servers.mail]
command = "mail"

[projects."/p"]
trust_level = "trusted"
"""


def ask(server, *calls):
    async def talk():
        async with Client(server) as client:
            return [await client.call_tool(*call) for call in calls]

    return asyncio.run(talk())


@pytest.fixture
def server(home, project):
    return mcp_server.build(home, project)


def test_it_tracks_once_survives_bad_calls_and_cannot_grade(outcome, server, project):
    write_skill(project, "pitch", "Be brief.")
    outcome("add", "Quote for Café Nord", "--skill", "pitch", "--at", "2020-01-01")
    outcome("label", 1, "positive")

    *bad, first, again, found, ranked, brief = ask(
        server,
        ("track", {"text": " "}),
        ("track", DRAFT | {"probability": 7}),
        ("find", {"query": 3}),
        ("label", {"id": 1}),
        ("suggest", {"entry": 1, "state": "positive"}),
        ("suggest", {"entry": 99, "state": "replied"}),
        ("brief", {"skill": "ptich"}),
        *[("track", DRAFT | {"skills": ["pitch"], "probability": 0.2})] * 2,
        ("find", {"query": "cafe"}),
        ("rank", {}),
        ("brief", {"skill": "pitch"}),
    )

    assert all(answer.is_error for answer in bad)
    assert "Did you mean pitch?" in bad[-1].content[0].text
    assert first.structured_content["id"] == again.structured_content["id"] == 2
    assert found.structured_content["entries"][0]["answer"] == "positive"
    assert "1 of 1" in ranked.structured_content["result"][0]["record"]
    assert "Café Nord" in brief.content[0].text
    tracked = outcome("list", "--json").json[-1]
    assert (tracked["skills"], tracked["probability"]) == (["pitch"], 0.2)


def test_a_repeated_track_adds_skills_until_the_user_has_answered(
    database, outcome, server, project
):
    for name in "abc":
        write_skill(project, name)

    _, again = ask(server, *(("track", DRAFT | {"skills": [name]}) for name in "ab"))
    outcome("label", 1, "positive")
    [late] = ask(server, ("track", DRAFT | {"skills": ["c"]}))

    assert again.structured_content["skills"] == ["a", "b"]
    assert "no skill was added" in late.content[0].text
    assert [entry["skills"] for entry in outcome("list", "--json").json] == [["a", "b"]]


def test_a_suggested_reply_ends_the_quiet_and_gives_no_answer(outcome, server):
    for days in (20, 10):
        at = (datetime.now(UTC) - timedelta(days=days)).isoformat()
        outcome("add", f"Mail of day {days}", "--surface", "outreach", "--at", at)
    outcome("thread", 2, 1)

    before, thread, told, after = (
        answer.structured_content
        for answer in ask(
            server,
            ("quiet", {}),
            ("find", {"query": "#1"}),
            ("suggest", {"entry": 2, "state": "replied", "text": "Yes, please."}),
            ("quiet", {}),
        )
    )

    assert [(one["thread"], one["days"], one["messages"]) for one in before["result"]] == [
        (1, 10, 2)
    ]
    assert [(one["id"], one["thread"]) for one in thread["entries"]] == [(1, 1), (2, 1)]
    assert (told["mail"], told["reply"], told["answer"]) == ("replied", "Yes, please.", None)
    assert after["result"] == []


def test_no_schema_refers_to_a_definition(server):
    tools = {tool.name: tool for tool in asyncio.run(server.list_tools())}

    assert set(tools) == {"rank", "brief", "find", "quiet", "track", "suggest"}
    assert not any("$ref" in tool.model_dump_json() for tool in tools.values())
    assert "bounced" in tools["suggest"].input_schema["properties"]["state"]["enum"]


def test_it_makes_no_ledger(server, home):
    [refused] = ask(server, ("track", DRAFT))

    assert "outcome mcp install" in refused.content[0].text
    assert not home.ledger.exists()


def test_it_leaves_alone_a_ledger_that_the_shell_has_left(database, server, home, monkeypatch):
    with monkeypatch.context() as shell:
        shell.setenv("OUTCOME_DATABASE_URL", f"sqlite:///{home.user}/team.sqlite")
        note_shells_ledger(home)

    [refused] = ask(server, ("find", {"query": "quote"}))

    assert str(home.env_file) in refused.content[0].text


def test_without_the_shells_variables_it_takes_the_hooks_home(home, monkeypatch):
    installer.install("codex", home.user, home.path)
    monkeypatch.delenv("OUTCOME_HOME")

    assert servers_home().path == home.path


def test_what_is_registered_starts_on_this_ledger_with_no_variables(outcome, home):
    (file := home.user / ".codex/config.toml").parent.mkdir()
    file.write_text(CODEX)
    outcome("add", "Quote for Northwind")

    outcome("mcp", "install")

    ours = tomllib.loads(file.read_text())["mcp_servers"]["outcome"]
    env = {"HOME": str(home.user), "PATH": os.defpath} | ours["env"]
    started = StdioServerParameters(command=ours["command"], args=ours["args"], env=env)
    assert ask(started, ("find", {"query": "Northwind"}))[0].structured_content["total"] == 1
    assert "OUTCOME_DATABASE_URL" in ours["env_vars"]
    assert tomllib.loads(file.read_text())["mcp_optional_startup_grace_ms"] > 1_000


@pytest.mark.parametrize(
    ("harness", "name", "text"),
    [
        ("claude", ".claude.json", '{\n  "numStartups": 3\n}'),
        ("codex", ".codex/config.toml", CODEX),
        ("codex", ".codex/config.toml", 'model = "gpt"\n'),
        ("codex", ".codex/config.toml", 'mcp_servers = { mail = { command = "mail" } }\n'),
        ("gemini", ".gemini/settings.json", '{\n  // Mine\n  "ui": {}\n}\n'),
    ],
)
def test_installing_twice_and_uninstalling_gives_the_file_back(
    database, outcome, home, harness, name, text
):
    (file := home.user / name).parent.mkdir(exist_ok=True)
    file.write_text(text)
    file.chmod(0o640)

    outcome("mcp", "install", "--harness", harness)
    once = file.read_text()
    outcome("mcp", "install", "--harness", harness)

    assert (file.read_text(), file.stat().st_mode & 0o777) == (once, 0o640)
    assert str(home.path) in once
    assert harness != "codex" or tomllib.loads(once)["mcp_servers"]["outcome"]["args"] == ["mcp"]
    assert outcome("mcp", "uninstall", "--harness", harness, "--json").json["files"]
    assert file.read_text().split() == text.split()


def test_the_users_own_additions_stay(database, outcome, home):
    mine = {"command": "outcome", "args": ["mcp", "--project", "/p"], "env": {"TZ": "UTC"}}
    (file := home.user / ".claude.json").write_text(json.dumps({"mcpServers": {"outcome": mine}}))

    outcome("mcp", "install")

    ours = json.loads(file.read_text())["mcpServers"]["outcome"]
    assert (ours["args"], ours["env"]) == (
        mine["args"],
        {"TZ": "UTC", "OUTCOME_HOME": str(home.path)},
    )
