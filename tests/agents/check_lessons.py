"""From corrections to an edit, in the first week."""

from tests.agents.check_loop import phone_in
from tests.agents.drafts import email
from tests.agents.rig import SKILL, only
from tests.support.command import OUTCOME

LONG = "I saw that you are opening a second warehouse. We have cut picking errors at many sites."
SHORT = "We cut picking errors."


def write_to(agent, name, news):
    agent.turn(f"Draft an email to {name} asking for a call.", agent.load(), email(name, news))


@only("claude")
def test_three_requests_lead_through_the_brief_to_an_edit_and_fewer_corrections(agent):
    agent.add_skill(agent.project / "skills", text="Tell them all about us.")
    (agent.project / ".claude").mkdir()  # Claude Code asks before it edits what is in there.
    (agent.project / ".claude/skills").symlink_to("../skills")
    agent.outcome("skill", "install", "--harness", agent.name)
    for name, request in (("Ana", "shorter"), ("Ben", "Make it shorter."), ("Cleo", "too long")):
        write_to(agent, name, LONG)
        agent.turn(request, email(name, SHORT), resume=True)
    assert len(agent.entries()) == 3

    with phone_in(agent, days=1) as phone:
        prompt = phone.last.button("Copy the prompt").copies
    brief = agent.shell(f"{OUTCOME} brief {SKILL}")
    agent.turn(prompt, agent.load("improve-skill"), brief, "I propose a limit of 40 words.")
    assert agent.was_sent("on 3 of 3 drafts")
    edit = agent.shell(f"sed -i 's/Tell them all about us/Keep to 40 words/' {agent.skill}")
    agent.turn("Yes.", edit, "Done.", resume=True)
    for name in ("Dev", "Eli"):
        write_to(agent, name, SHORT)
    assert len(agent.entries()) == 5

    versions = agent.outcome("explain", SKILL)["versions"]
    assert [(one["corrected"], one["entries"]) for one in versions] == [(3, 3), (0, 2)]
