"""From the agent to the phone, and back to the skill."""

from contextlib import closing, contextmanager
from datetime import timedelta

from bot.standin import StandIn
from core.app import App, utc_now
from tests.agents.drafts import ASK, DRAFT, SHORTER, WARMER, as_fields
from tests.agents.rig import SKILL, rows
from tests.support.phone import Phone, keys


@contextmanager
def phone_in(agent, **time):
    """The user's chat with the bot, that much later."""
    app = App.open(agent.outcome_home, now=lambda: utc_now() + timedelta(**time))
    with StandIn() as telegram, closing(app):
        phone = Phone(telegram, app).start_bot()
        yield phone
        phone.stop_bot()


def cards(phone):
    return [one for one in phone.telegram.sent if any("Positive" in key for key in keys(one))]


def test_a_draft_revised_twice_and_sent_is_one_card_whose_tap_scores_its_skill(agent):
    agent.add_skill()
    agent.add_mail()
    agent.turn(ASK, agent.load(), DRAFT)
    agent.turn("make it shorter", SHORTER, resume=True)
    agent.turn("warmer", WARMER, resume=True)
    send = agent.use("mail", "send_email", **as_fields(WARMER))
    agent.turn("Send it.", *send, "Sent.", resume=True)
    assert (len(rows(agent.outbox)), agent.credits()) == (1, [[SKILL]])

    with phone_in(agent, days=40) as phone:
        [card] = cards(phone)
        phone.tap(card, "Positive")

    [row] = agent.outcome("rank")["ranking"]
    assert "Congratulations on the new warehouse" in card.text
    assert (row["artifact_id"], row["helped"]) == (SKILL, 1)
