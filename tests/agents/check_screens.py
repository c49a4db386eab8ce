"""What happens only in an agent's interactive mode."""

import time

import pytest

from core.snapshots.bundle import read_bundle
from tests.agents.drafts import ASK, ASK_LEE, DRAFT, TO_LEE, TO_PRIYA
from tests.agents.rig import SKILL, only


@pytest.fixture(autouse=True)
def _screen(agent):
    agent.add_skill()
    agent.open_screen()


def after(seconds, text):
    return lambda _request: time.sleep(seconds) or text


def test_a_skill_is_credited_each_time(agent):
    """The first reply comes at once, so that the hook fires before the transcript is written."""
    agent.turn(f"{agent.named()} {ASK}", DRAFT)
    agent.turn(f"{agent.named()} {ASK_LEE}", TO_LEE)
    agent.turn("Draft an email to Priya asking for a call.", agent.load(), TO_PRIYA)
    assert agent.credits() == [[SKILL]] * 3


def test_credit_goes_to_the_text_that_an_open_agent_was_given(agent):
    old = read_bundle(agent.skill.parent).fingerprint
    agent.turn("Say hello.", "Hello.")
    agent.outcome("sync")
    agent.add_skill(text="Be bold. TEXT-B")
    new = read_bundle(agent.skill.parent).fingerprint
    time.sleep(6)

    agent.turn(ASK, agent.load(), DRAFT)

    [entry] = (entry for entry in agent.entries() if entry["output"] == DRAFT)
    agent.outcome("label", str(entry["id"]), "positive")
    [signal] = agent.outcome("explain", SKILL)["trail"]
    assert signal["content_fingerprint"] == (new if agent.was_sent("TEXT-B") else old)


@only("claude", "codex")  # Gemini CLI makes its model forget a cancelled turn.
def test_an_interrupted_turn_keeps_its_skill(agent):
    agent.model.main[:] = [agent.load(), after(60, "Too late.")]
    agent.screen.send(ASK)
    agent.screen.wait(lambda: not agent.model.main)
    agent.screen.press("Escape")

    agent.turn("No, make it about Thursday and keep it really short.", DRAFT)

    assert agent.credits() == [[SKILL]]


@only("claude")
def test_a_subagent_in_the_background(agent):
    launch, sub = agent.delegate(ASK, wait=False), [agent.load(), after(6, DRAFT)]

    agent.turn(ASK, *launch, "A subagent is writing it.", DRAFT, sub=sub)

    agent.screen.wait(lambda: len(agent.stops()) == 2)
    assert agent.credits() == [[SKILL]]
