"""`join` and `owners`."""

import re

from core.digest import audience
from core.entries import queries
from tests.support.entries import add
from tests.support.marks import on_both


def code_in(result):
    return re.search(r"https://t\.me/our_bot\?start=([\w-]+)", result.out)[1]


def test_join_says_what_to_do_where_no_bot_has_run(outcome):
    result = outcome("join")
    assert result.code == 1
    assert "OUTCOME_DATABASE_URL" in result.err


@on_both
def test_the_next_command_after_the_link_is_opened_knows_the_owner(app, outcome):
    audience.introduce_bot(app, "our_bot")
    audience.open_link(app, 7, code_in(outcome("join")), "Dana Lee")
    outcome("add", "Asked the landlord")
    assert [entry.owner for entry in queries.every(app)] == [7]
    assert app.home.env_file.read_text() == "OUTCOME_OWNER=7\n"
    assert outcome("owners").out == "7  Dana Lee  this machine\n"

    assert "Removed Dana Lee (7)" in outcome("owners", "remove", "dana").out
    assert outcome("owners", "--json").json == [
        {"id": 7, "name": "Dana Lee", "obstacle": "removed"}
    ]


def test_join_can_wait_and_earlier_entries_can_be_claimed(app, outcome, monkeypatch):
    add(app)
    add(app, owner=8)
    audience.introduce_bot(app, "our_bot")
    assert "outcome join" in outcome("owners", "claim").err
    monkeypatch.setattr("secrets.token_urlsafe", lambda _: "code")
    monkeypatch.setattr("time.sleep", lambda _: audience.open_link(app, 7, "code", "Dana"))

    said = outcome("join", "--wait").out

    assert "Joined as Dana (7)" in said
    assert "the 1 entry without an owner" in said
    assert outcome("owners", "claim").out == "Claimed 1 entry.\n"
    assert [entry.owner for entry in queries.every(app)] == [7, 8]
