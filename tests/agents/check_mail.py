"""From a real agent's draft, through the mailbox, to a tap."""

from datetime import timedelta

from core.app import utc_now
from tests.agents.check_loop import cards, phone_in
from tests.agents.drafts import ASK, DRAFT, as_fields
from tests.agents.rig import SKILL, only
from tests.support.command import OUTCOME
from tests.support.mail_messages import reply, sent
from tests.support.mail_server import PASSWORD, MailServer, needs_dovecot

YES = "Thursday at ten works."


@needs_dovecot
def test_a_reply_in_the_mailbox_brings_the_drafts_card(agent):
    agent.add_skill()
    agent.turn(ASK, agent.load(), DRAFT)
    to, subject, body = as_fields(DRAFT.replace("20 minutes", "half an hour")).values()
    with MailServer() as server:
        server.add("Sent", message := sent(to, subject, body, utc_now()))
        agent.must(OUTCOME, "mail", "connect", server.url, "--password-command", f"echo {PASSWORD}")
        server.add("INBOX", reply(message, YES, utc_now() + timedelta(seconds=1)))
        with phone_in(agent, hours=2) as phone:  # The bot reads the mailbox by itself.
            [card] = phone.telegram.wait(lambda: cards(phone), 60)
            phone.tap(card, "Positive")

    [entry] = agent.entries()
    assert (YES in card.text, card.silent) == (True, True)
    assert (entry["outcome"], entry["skills"]) == ("positive", [SKILL])
    assert "half an hour" in entry["mail"]["sent_text"]


@only("claude")
def test_the_agent_suggests_what_its_own_mail_tool_saw(agent):
    agent.add_mail()
    agent.add_server("outcome", "outcome", "mcp")
    agent.turn(ASK, *agent.use("mail", "send_email", **as_fields(DRAFT)), "Sent.")
    [sent] = agent.entries()
    suggest = agent.use("outcome", "suggest", entry=sent["id"], state="replied", text=YES)
    agent.turn("Has Dana answered?", *suggest, "She has.", resume=True)

    [entry] = agent.entries()
    assert (entry["mail"]["reply"], entry["outcome"]) == (YES, None)
    with phone_in(agent, hours=1) as phone:
        [card] = cards(phone)
    assert "Your agent says they replied" in card.text
