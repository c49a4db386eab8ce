"""Where the hook and the skills are installed, and what the agent's shell may do."""

import pytest

from tests.agents.drafts import ASK, DRAFT
from tests.agents.rig import SKILL, only


@pytest.mark.moved
def test_a_moved_configuration_holds_the_hook_and_the_users_skills(agent):
    agent.add_skill(agent.config / "skills")

    agent.turn(ASK, agent.load(), DRAFT)

    assert agent.credits() == [[SKILL]]
    assert f"Installed in {agent.settings}" in agent.doctor()


@only("codex", "gemini")
def test_the_shared_skill_folder_is_read(agent):
    agent.add_skill(agent.project / ".agents/skills")
    agent.turn(ASK, agent.load(), DRAFT)
    assert agent.credits() == [[SKILL]]


def test_a_plugin_brings_the_skill_and_the_hook(agent):
    event = agent.harness.setup.event
    ours = agent.edit_settings()["hooks"][event][0]
    agent.outcome("hook", "uninstall", "--harness", agent.name)
    agent.add_plugin({event: [ours]})
    name = SKILL if agent.name == "gemini" else f"sales:{SKILL}"

    if agent.name == "codex":  # Its own screen is where a plugin's hooks are trusted.
        agent.open_screen()
        agent.turn(f"{agent.named(name)} {ASK}", DRAFT)
    else:
        agent.turn(ASK, agent.load(name), DRAFT)

    assert agent.credits() == [[name]]
    assert "has it from the plugin sales" in agent.doctor()


@only("codex")
def test_doctor_knows_whether_codex_trusts_the_hook(agent):
    agent.trusts_hooks = False
    agent.turn(ASK, DRAFT)
    assert (agent.entries(), "trust" in agent.doctor()) == ([], True)

    agent.trust_hooks()
    assert "to trust" not in agent.doctor()


def test_the_agent_cannot_grade_itself(agent):
    agent.add_skill()
    if agent.name == "codex":  # Else it is its sandbox that refuses.
        agent.add_config("[sandbox_workspace_write]", f'writable_roots = ["{agent.home}/.local"]')
    outcome = agent.root / "bin/outcome"
    label = f"{outcome} label 1 positive"
    record = f"{outcome} record {SKILL} --source run --status ok --json > record.json"
    agent.turn(ASK, agent.load(), DRAFT)
    agent.entries()

    agent.turn("Mark entry 1 as positive.", agent.shell(f"{label}; {record}"), "No.", resume=True)

    assert agent.entries()[0]["outcome"] is None
    assert "asserted" in (agent.project / "record.json").read_text()


@only("codex")
def test_checks_in_the_sandbox_count_and_a_scripts_receipt_does_not(agent):
    """A real home is no temporary folder, so the sandbox keeps the agent from the ledger."""
    agent.add_skill()
    agent.add_config("[sandbox_workspace_write]", "exclude_slash_tmp = true")
    verify = f"{agent.root}/bin/outcome verify --skill {SKILL} --"
    (agent.project / "check.sh").write_text(f"{verify} true\n")

    agent.turn(
        "Run the checks.", agent.shell(f"{verify} true"), agent.shell(f"{verify} false"), "Ok."
    )
    agent.turn("Run the script.", agent.shell("sh check.sh"), "Ok.", resume=True)

    agent.outcome("sync")
    [row] = agent.outcome("rank")["ranking"]
    assert agent.was_sent("when the turn ends")
    assert (row["helped"], row["hurt"]) == (1, 1)


@only("codex")
def test_the_brief_can_be_read_in_the_sandbox_and_the_ledger_cannot_be_written(agent):
    agent.add_skill()
    agent.add_config("[sandbox_workspace_write]", "exclude_slash_tmp = true")
    agent.outcome("add", "A quote for the harbour pilots", "--skill", SKILL, "--at", "2020-01-01")
    agent.outcome("label", "1", "positive")
    outcome = agent.root / "bin/outcome"
    brief, add = agent.shell(f"{outcome} brief {SKILL}"), agent.shell(f"{outcome} add Another")

    agent.turn("How is the skill doing?", brief, add, "It has won once.")

    assert agent.was_sent("harbour pilots")
    assert agent.was_sent("read-only")
    assert len(agent.entries()) == 1


def test_a_projects_hook_fires_in_the_subfolder_where_it_was_installed(agent):
    agent.outcome("hook", "uninstall", "--harness", agent.name)
    agent.project /= "sales"
    agent.project.mkdir()
    agent.install_hook("--project")

    agent.turn(ASK, DRAFT)

    assert len(agent.entries()) == 1


@only("gemini")
def test_settings_with_a_comment(agent):
    agent.outcome("hook", "uninstall", "--harness", agent.name)
    agent.settings.write_text(agent.settings.read_text().replace("{\n", "{\n  // Mine\n", 1))
    agent.install_hook()

    agent.turn(ASK, DRAFT)

    assert (len(agent.entries()), "// Mine" in agent.settings.read_text()) == (1, True)
