"""Every door against every kind of private thing. What is Bob's shows only where Bob is."""

import asyncio
from dataclasses import replace

import pytest
from mcp import Client

from bot.routes import COMMANDS
from cli.demo.fake_telegram import FakeTelegram
from cli.improving import mcp_server
from core.entries import queries
from core.entries.evidence import MailState
from core.entries.history import REPLY_STEP
from core.home import Home
from core.intake import drafts
from core.mail import recording
from core.review import answers
from hook.delivery import sync
from tests.support.crawl import Crawl
from tests.support.entries import add, draft
from tests.support.files import write_skill
from tests.support.phone import Phone

ANN, BOB, GROUP = 1001, 1002, -100
# Each kind of thing, and the word that only it holds.
PRIVATE = {
    "draft": "Quillfeather",
    "recipient": "Zoltan",
    "note": "sabbatical",
    "reply": "marmalade",
    "mail": "periwinkle",
    "lesson": "breezier",
    "home skill": "severance",
}
SKILLS = ("pricing", "job-hunt")  # The project's, and Bob's own.


class Team:
    """Two machines with a clone of one project each, on one ledger. The bot runs on Ann's."""

    def __init__(self, outcome, open_app, monkeypatch, folder):
        self.outcome, self._open, self._monkeypatch = outcome, open_app, monkeypatch
        self._folder = folder

    def sit(self, person):
        user = self._folder / str(person)
        self.project = user / "acme"
        (self.project / ".git").mkdir(parents=True, exist_ok=True)
        (self.project / ".git/HEAD").write_text("ref: refs/heads/main\n")
        for part in ("objects", "refs"):
            (self.project / ".git" / part).mkdir(exist_ok=True)
        remote = '[remote "origin"]\nurl = https://example.com/acme.git\n'
        (self.project / ".git/config").write_text(remote)
        write_skill(self.project, "pricing", "Quote in euros.")
        self._monkeypatch.chdir(self.project)
        self._monkeypatch.setenv("HOME", str(user))
        self._monkeypatch.setenv("OUTCOME_HOME", str(user / "outcome"))
        self._monkeypatch.setenv("OUTCOME_OWNER", str(person))
        self.app = self._open(Home.from_environment())
        return self.app

    def run(self, *commands):
        return "".join("".join(self.outcome(*one.split())[1:]) for one in commands)

    def in_chat(self, talk):
        """Everything that the bot then sent, by chat."""
        with FakeTelegram() as telegram:
            for chat in (ANN, BOB, GROUP):
                telegram.open_chat(chat)
            phone = Phone(telegram, self.sit(ANN))
            talk(phone.start_bot(allowed_users=(ANN, BOB), chat_id=GROUP))
            phone.stop_bot()
        return lambda chat: str(
            [(m.text, m.buttons, m.file) for m in telegram.sent if m.chat_id == chat]
        )


@pytest.fixture
def team(app, outcome, open_app, monkeypatch, tmp_path, clock):
    monkeypatch.setenv("OUTCOME_DATABASE_URL", f"sqlite:///{app.ledger.file}")
    team = Team(outcome, open_app, monkeypatch, tmp_path.resolve())
    bob = team.sit(BOB)
    write_skill(bob.home.user, "job-hunt", "Apply.")
    for number, days_ago in enumerate((20, 10, 20, 20), 1):
        his = {"project": team.project, "skills": SKILLS, "recipient": "Zoltan"}
        entry = add(bob, f"Quote {number} for Quillfeather", days_ago=days_ago, **his)
        again = draft(bob, f"Hello! {entry.output}", summary=entry.summary, days_ago=days_ago)
        with bob.ledger.write() as db:
            drafts.reword(db, entry.id, replace(again, request="breezier", correction="breezier"))
    answers.note(bob, 1, "He is on a sabbatical", "Bob", "message 1")
    answers.note(bob, 1, "Send the marmalade", "Bob", f"{REPLY_STEP}message 2")
    recording.suggest(bob, 1, MailState.REPLIED, "We like the periwinkle")
    team.run("label 1 positive")
    team.skill = write_skill(bob.home.user, "job-hunt", "Ask for severance.")
    sync(bob)
    add(team.sit(ANN), "Quote of my own", project=team.project, skills=["pricing"])
    return team


def kinds_in(text):
    return {kind for kind, word in PRIVATE.items() if word in text}


def terminal(team):
    of_skills = [f"{command} {name}" for command in ("explain", "diff") for name in SKILLS]
    answers_in_json = [f"{one} --json" for one in ("list", "quiet", "rank", "status", *of_skills)]
    others = ("list", "quiet", "thread 1", "reconcile", "forget 1", "forget --person Quote")
    return team.run(*of_skills, *answers_in_json, *others, "snapshots", "doctor")


def exports(team):
    said = team.run("export --csv -", "export --training-set -", "export")
    return said + "".join(file.read_text() for file in team.project.glob("memory/outcome/*"))


def report(team):
    team.run("report report.html")
    return (team.project / "report.html").read_text()


def brief(team):
    return team.run(*(f"brief {name}" for name in SKILLS))


def mcp(team, *calls):
    reads = [("rank", {}), ("quiet", {}), ("find", {"query": "quote"}), ("find", {"query": "#1"})]
    reads += [("brief", {"skill": name}) for name in SKILLS]

    async def talk():
        async with Client(mcp_server.build(team.app.home, team.project)) as client:
            return [await client.call_tool(*call) for call in calls or reads]

    return str(asyncio.run(talk()))


@pytest.mark.parametrize(
    ("door", "shows"),
    [
        (terminal, set(PRIVATE)),
        (exports, {"draft", "recipient", "note", "reply", "mail"}),
        (report, {"draft", "lesson"}),
        (brief, {"draft", "note", "lesson", "home skill"}),
        (mcp, {"draft", "recipient", "note", "lesson", "home skill"}),
    ],
)
def test_a_door_on_a_machine_shows_only_what_is_that_machines_owners(team, door, shows):
    assert kinds_in(door(team)) == set()
    team.sit(BOB)
    assert kinds_in(door(team)) >= shows


def test_no_command_and_no_borrowed_button_shows_it_in_another_chat_or_changes_it(team):
    before = state_of(team)
    asked = [f"/{name}" for name in COMMANDS if name not in {"pause", "track", "stats"}]
    asked += ["/find quote", "/find 1", "/explain 1"]
    asked += [f"/{command} {name}" for command in ("explain", "diff") for name in SKILLS]

    def talk(phone):
        for text in asked:
            phone.tell(text, user=BOB)
            phone.tell("/cancel", user=BOB)
        phone.press(phone.ask("/find 1", user=BOB), "more", user=BOB)
        his = {b.data: b for m in phone.telegram.sent for row in m.buttons for b in row if b.data}
        for chat in (ANN, GROUP):
            for text in (*asked, "Quote 2 suits us"):
                phone.tell(text, user=ANN, chat=chat)
                phone.tell("/cancel", user=ANN, chat=chat)
            mine = phone.ask("/help", user=ANN, chat=chat)
            for button in his.values():
                assert kinds_in(phone.tap(mine, button, user=ANN) or "") == set()

    shown_in = team.in_chat(talk)

    assert (kinds_in(shown_in(ANN)), kinds_in(shown_in(GROUP))) == (set(), set())
    assert kinds_in(shown_in(BOB)) == set(PRIVATE)
    assert state_of(team) == before


@pytest.mark.slow
def test_no_screen_that_ann_can_reach_shows_it_or_changes_it(team):
    before = state_of(team)
    shown_in = team.in_chat(lambda phone: Crawl(phone).everything())
    assert (kinds_in(shown_in(ANN)), state_of(team)) == (set(), before)


def test_no_command_and_no_tool_on_another_machine_changes_it(team):
    before = state_of(team)
    (team.project / "all.csv").write_text(
        "ref,timestamp,summary,note\n"
        + "".join(f"{e.ref},{e.timestamp},{e.summary},Mine\n" for e in before[0])
    )
    team.sit(ANN)
    team.run("label 2 negative", "label 1 undo", "thread 5 2", "thread 3 2", "credit 2 pricing")
    team.run("forget 1 --yes", "forget --person Zoltan --yes", "owners claim", "import all.csv")
    team.run("revert job-hunt 1 --apply", "minor job-hunt", "undo job-hunt", "reconcile --apply")
    mcp(team, ("suggest", {"entry": 2, "state": "replied", "text": "Yes"}))
    assert state_of(team) == before


def state_of(team):
    """Bob's entries and his skill, once his machine has carried out what was asked of it."""
    bob = team.sit(BOB)
    sync(bob)
    return list(queries.every(bob)), team.skill.read_text(), team.run("diff job-hunt")
