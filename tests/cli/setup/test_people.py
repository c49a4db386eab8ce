"""`join` and `owners`."""

import re
import subprocess

from core.digest import audience
from core.entries import queries
from core.store.tables import entries
from tests.support.command import OUTCOME
from tests.support.entries import add
from tests.support.marks import on_both


def code_in(text):
    return re.search(r"https://t\.me/our_bot\?start=([\w-]+)", text)[1]


def test_join_says_what_to_do_where_no_bot_has_run(outcome):
    result = outcome("join")
    assert result.code == 1
    assert "OUTCOME_DATABASE_URL" in result.err


@on_both
def test_the_next_command_after_the_link_is_opened_knows_the_owner(app, outcome):
    audience.introduce_bot(app, "our_bot")
    audience.open_link(app, 7, code_in(outcome("join").out), "Dana Lee")
    outcome("add", "Asked the landlord")
    assert [entry.owner for entry in queries.every(app)] == [7]
    assert app.home.env_file.read_text() == "OUTCOME_OWNER=7\n"
    assert outcome("owners").out == "7  Dana Lee  this machine\n"

    assert "Removed Dana Lee (7)" in outcome("owners", "remove", "dana").out
    assert outcome("owners", "--json").json == [
        {"id": 7, "name": "Dana Lee", "obstacle": "removed"}
    ]


def test_join_waits_for_the_link_and_makes_the_machines_earlier_drafts_the_openers(app, project):
    add(app)
    audience.introduce_bot(app, "our_bot")

    with subprocess.Popen(
        [OUTCOME, "join", "--wait"], stdout=subprocess.PIPE, text=True
    ) as joining:
        link = next(line for line in joining.stdout if "t.me" in line)
        audience.open_link(app, 7, code_in(link), "Dana")
        assert "Joined as Dana (7)" in joining.stdout.read()

    assert [entry.owner for entry in queries.every(app)] == [7]


def test_claim_takes_the_entries_of_no_machine_and_none_of_anothers(app, outcome, monkeypatch):
    for _ in range(3):
        add(app)
    with app.ledger.write() as db:
        for entry_id, machine_id in ((2, None), (3, "a colleague's")):
            db.execute(entries.update().filter_by(id=entry_id).values(machine_id=machine_id))
    assert "outcome join" in outcome("owners", "claim").err
    monkeypatch.setenv("OUTCOME_OWNER", "7")

    assert outcome("owners", "claim").out == "Claimed 1 entry.\n"
    assert [entry.owner for entry in queries.every(app)] == [7, 7, None]
