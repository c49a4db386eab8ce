"""From the agent to the phone, and back to the skill."""

from contextlib import closing, contextmanager
from datetime import timedelta

from cli.demo.fake_telegram import FakeTelegram
from core.app import App, utc_now
from tests.agents.drafts import (
    ASK,
    ASK_LEE,
    DRAFT,
    NUDGE,
    SHORTER,
    TO_LEE,
    WARMER,
    as_fields,
    email,
)
from tests.agents.rig import SKILL, only, rows
from tests.support.command import OUTCOME
from tests.support.phone import Phone, keys

FIRST = ["Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hal", "Ida", "Jon", "Kim", "Lou"]
SECOND = ["Max", "Nia", "Oli", "Pam", "Quin", "Rex", "Sue", "Tom", "Una", "Vic", "Wes", "Yara"]


@contextmanager
def phone_in(agent, **time):
    """The user's chat with the bot, that much later."""
    app = App.open(agent.outcome_home, now=lambda: utc_now() + timedelta(**time))
    with FakeTelegram() as telegram, closing(app):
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


def test_the_agent_can_ask_our_mcp_server(agent):
    agent.add_skill()
    agent.env["OUTCOME_HOME"] = str(agent.home / "elsewhere")  # Codex hands a server none such.
    agent.outcome("mcp", "install", "--harness", agent.name)
    agent.outcome("add", "A quote for the harbour pilots", "--skill", SKILL)

    agent.turn("What did we offer?", *agent.use("outcome", "find", query="harbour"), "A quote.")

    assert agent.was_sent("A quote for the harbour pilots")
    assert "has the server in" in agent.doctor()


def test_a_follow_up_from_a_later_session_joins_its_thread(agent):
    agent.add_skill()
    agent.turn(ASK, agent.load(), DRAFT)
    agent.turn("Dana at Acme has not answered. Write a follow-up email.", NUDGE)

    assert [entry["thread"] for entry in agent.entries()] == [1, 1]
    agent.outcome("label", "2", "positive")
    [row] = agent.outcome("rank")["ranking"]
    assert (row["artifact_id"], row["helped"]) == (SKILL, 1)


def test_a_backfill_finds_what_came_before_the_hook_and_no_more(agent):
    agent.add_skill()
    agent.outcome("hook", "uninstall", "--harness", agent.name)
    agent.turn(ASK, agent.load(), DRAFT)
    agent.turn("make it shorter", SHORTER, resume=True)
    agent.install_hook()
    agent.turn(ASK_LEE, agent.load(), TO_LEE)
    assert len(agent.entries()) == 1

    added = agent.outcome("backfill", "--apply")

    found = sorted((one["output"], one["drafts"], one["skills"]) for one in agent.entries())
    assert found == [(SHORTER, 2, [SKILL]), (TO_LEE, 1, [SKILL])]
    assert (added["entries"], any(added["skipped"].values())) == (1, False)


def mail_merge(agent, names, news, wins):
    """One turn writes to all of them, and the first few reply."""
    reply = "\n\n---\n\n".join(email(name, news) for name in names)
    agent.turn(
        f"Draft an email to each of {', '.join(names)}, asking for a call.", agent.load(), reply
    )
    written = [entry for entry in agent.entries() if entry["outcome"] is None]
    assert len(written) == len(names)
    for entry in written:
        result = "positive" if entry["recipient"] in names[:wins] else "neutral"
        agent.outcome("label", str(entry["id"]), result)


@only("claude")
def test_the_whole_loop(agent):
    """Drafts, labels, brief, edit, more drafts, verdict."""
    agent.add_skill(agent.project / "skills", text="Open with our own news.")
    (agent.project / ".claude").mkdir()  # Claude Code asks before it edits what is in there.
    (agent.project / ".claude/skills").symlink_to("../skills")
    agent.outcome("skill", "install", "--harness", agent.name)
    agent.outcome("windows", "outreach", "0")
    mail_merge(agent, FIRST, "We have a new picking robot.", wins=1)

    brief = agent.shell(f"{OUTCOME} brief {SKILL}")
    proposal = f"This one won:\n\n{email('Ana')}\n\nI propose to open with their news. Shall I?"
    agent.turn(f"Use improve-skill on {SKILL}.", agent.load("improve-skill"), brief, proposal)
    assert agent.was_sent("1 of 12")
    assert agent.was_sent("picking robot")
    edit = agent.shell(f"sed -i 's/our own news/their news/' {agent.skill}")
    agent.turn("Yes.", edit, "Done. The bot will say whether it helped.", resume=True)
    assert len(agent.entries()) == len(FIRST)

    mail_merge(agent, SECOND, "I saw that you are opening a second warehouse.", wins=10)

    before, after = agent.outcome("explain", SKILL)["versions"]
    assert [(one["wins"], one["results"]) for one in (before, after)] == [(1, 12), (10, 12)]
    assert (after["baseline"], after["verdict"]) == (1, "better")
