"""What each agent's turns leave in the ledger."""

import shlex
import shutil

import pytest

from tests.agents.drafts import ASK, ASK_LEE, DRAFT, SHORTER, TO_LEE, TO_PRIYA, as_fields
from tests.agents.rig import SKILL, only, put, rows


@pytest.fixture(autouse=True)
def _skill(agent):
    agent.add_skill()


def drafts(agent):
    return sorted((entry["output"].strip(), entry["skills"]) for entry in agent.entries())


@only("claude", "codex")  # `gemini -p` does not expand /name.
def test_the_user_names_the_skill(agent):
    agent.turn(f"{agent.named()} {ASK}", DRAFT)
    assert drafts(agent) == [(DRAFT, [SKILL])]


def test_coding_leaves_nothing(agent):
    code = agent.write("add.py", "def add(a, b):\n    return a + b\n")
    reply = "I added `add(a, b)` in add.py and checked that the file is there."

    agent.turn(
        "Add an add function in add.py and check it.", code, agent.shell("cat add.py"), reply
    )

    assert (agent.project / "add.py").exists()
    assert (len(agent.stops()), agent.entries()) == (1, [])


def test_a_question_before_the_draft_keeps_the_skill(agent):
    agent.turn(ASK, agent.load(), "What is Dana's role, and which day suits you?")
    agent.turn("She runs operations there, and Thursday suits me best.", DRAFT, resume=True)
    assert drafts(agent) == [(DRAFT, [SKILL])]


def test_three_emails_are_three_entries(agent):
    emails = enumerate([DRAFT, TO_LEE, TO_PRIYA], 1)
    reply = "\n\n---\n\n".join(f"**Email {number}**\n\n{draft}" for number, draft in emails)

    agent.turn("Draft emails to Dana, Lee and Priya asking each for a call.", agent.load(), reply)

    assert agent.credits() == [[SKILL]] * 3


def test_a_working_day(agent):
    """A draft by heredoc, one in a subagent's file and one by mail."""
    agent.add_mail()
    save = agent.shell(f"cat > lee.md <<'END'\n{TO_LEE}\nEND")
    agent.turn(f"{ASK_LEE} Save it as lee.md.", agent.load(), save, "Saved to lee.md.")
    ask = "Have a subagent draft an email to Priya asking for a call."
    sub = [agent.load(), agent.write("priya.md", TO_PRIYA), agent.finish("Saved.")]
    agent.turn(ask, *agent.delegate(ask), "It is in priya.md.", sub=sub, resume=True)
    send = agent.use("mail", "send_email", **as_fields(DRAFT))
    agent.turn(f"{ASK} Send it.", agent.load(), *send, "Sent.", resume=True)

    dana, lee, priya = sorted(agent.entries(), key=lambda entry: entry["recipient"].lower())

    assert len(rows(agent.outbox)) == 1
    assert as_fields(DRAFT)["body"] in dana["output"]
    assert (lee["output"].strip(), priya["output"].strip()) == (TO_LEE, TO_PRIYA)
    assert dana["skills"] == lee["skills"] == priya["skills"] == [SKILL]


@pytest.mark.parametrize("reply", [DRAFT, "The subagent has drafted it."], ids=["relayed", "kept"])
def test_a_subagents_draft_is_one_entry(agent, reply):
    agent.turn(ASK, *agent.delegate(ASK), reply, sub=[agent.load(), agent.finish(DRAFT)])
    assert drafts(agent) == [(DRAFT, [SKILL])]


@only("claude")  # The others start each command afresh.
def test_a_cd_does_not_move_the_project(agent):
    shutil.rmtree(agent.project / ".git")
    agent.turn(ASK, agent.load(), agent.shell("mkdir clients && cd clients"), DRAFT)

    [entry] = agent.entries()

    assert agent.stops()[0]["payload"]["cwd"].endswith("/clients")
    assert (entry["project"], entry["skills"]) == ("project", [SKILL])


@only("codex")
def test_a_look_at_the_skill_earns_it_nothing(agent):
    agent.turn("What does my cold-email skill say?", agent.load(), "It says to be brief.")
    agent.turn(ASK, DRAFT, resume=True)
    assert agent.credits() == [[]]


def test_the_agent_is_asked_for_a_prediction_and_gives_one(agent):
    agent.install_hook("--predict")

    agent.turn(ASK, agent.load(), f"{DRAFT}\n\nPrediction: Dana books a call (35%)")

    [entry] = agent.entries()
    assert agent.was_sent("keep it out of anything that you send")
    assert (entry["request"], entry["output"]) == (ASK, DRAFT)
    assert (entry["prediction"], entry["probability"]) == ("Dana books a call", 0.35)


def test_work_with_no_skill_is_credited_to_the_instructions_that_the_model_had(agent):
    name = agent.harness.instruction_file
    put(agent.config / name, "Answer in English.\n")
    put(agent.project / name, "Emails open with our news.\n")
    edit = agent.shell(f"echo 'Emails open with a question about their week.' > {name}")

    agent.turn(ASK, edit, DRAFT)
    agent.turn(ASK_LEE, TO_LEE)

    assert [entry["instructions"] for entry in agent.entries()] == [f"{name}:outreach"] * 2
    diff = agent.must("outcome", "diff", f"{name}:outreach")
    assert "-Emails open with our news." in diff
    assert "English" not in diff


@only("claude")
def test_a_command_file_is_a_skill(agent):
    put(agent.project / ".claude/commands/pitch.md", "Write a brief email. $ARGUMENTS\n")

    agent.turn(f"/pitch {ASK}", DRAFT)
    agent.turn(ASK_LEE, agent.load("pitch"), TO_LEE)

    assert agent.credits() == [["pitch"]] * 2
    agent.outcome("label", "1", "positive")
    assert agent.outcome("explain", "pitch")["trail"]


def test_an_email_that_is_sent_from_the_shell(agent):
    program = put(agent.root / "bin/gws", "#!/bin/sh\n")  # Codex's login shell has its own PATH.
    program.chmod(0o755)
    fields = as_fields(DRAFT)
    options = " ".join(f"--{name} {shlex.quote(value)}" for name, value in fields.items())

    send = agent.shell(f"{program} gmail +send {options}")
    agent.turn(f"{ASK} Send it.", agent.load(), send, "Sent.")

    [entry] = agent.entries()
    assert (fields["body"] in entry["output"], entry["skills"]) == (True, [SKILL])


@only("claude", "codex")  # Gemini CLI has no forks.
def test_a_rewording_in_a_fork_is_the_same_entry(agent):
    agent.turn(ASK, agent.load(), DRAFT)
    agent.entries()
    agent.model.main[:] = [SHORTER]

    agent.must(*agent.fork("make it shorter"))

    agent.entries()
    agent.outcome("backfill", "--apply")
    assert drafts(agent) == [(SHORTER, [SKILL])]
