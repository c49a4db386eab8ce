"""Whose an entry without an owner is."""

from dataclasses import replace

import pytest
from pydantic import SecretStr

from core import backups, invitations
from core.digest import audience, people
from core.entries import queries
from core.errors import OutcomeError
from core.home import Home
from core.team import Viewer
from tests.support.entries import add
from tests.support.marks import on_both, on_postgres

ANN, BOB = 7, 8


@pytest.fixture
def at(app, open_app, tmp_path):
    """Opens the ledger at the terminal of the machine with this name."""
    shared = {"database_url": SecretStr(f"sqlite:///{app.ledger.file}")} if app.ledger.file else {}
    return lambda name, **settings: open_app(Home(tmp_path / name).create(), **shared, **settings)


def seen(app, chat=...):
    viewing = app if chat is ... else replace(app, viewer=Viewer(chat))
    return [entry.output for entry in queries.every(viewing)]


@on_both
def test_it_is_everyones_until_the_ledger_has_an_owner_and_then_its_machines(app, at):
    for name in ("server", "laptop"):
        add(at(name), name)
    audience.introduce_bot(at("server"), "our_bot")
    assert seen(at("desk")) == seen(app, BOB) == seen(app, None) == ["server", "laptop"]

    assert seen(at("desk", owner=BOB)) == seen(app, BOB) == seen(app, None) == ["server"]
    assert seen(at("laptop")) == ["server", "laptop"]
    assert [people.count_awaiting_join(at(name)) for name in ("laptop", "desk")] == [1, 0]


@on_both
def test_it_is_theirs_who_joins_from_its_machine_as_soon_as_the_link_is_opened(app, at):
    laptop = at("laptop")
    add(laptop, "laptop")
    add(at("desk"), "desk")
    audience.open_link(app, ANN, invitations.issue(laptop.home, app.ledger, app.now()))
    assert (seen(app, ANN), seen(app, BOB)) == (["laptop"], [])


def test_a_machine_keeps_its_owner_where_the_setting_is_missing(app, at):
    at("laptop", owner=ANN)
    assert add(at("laptop")).owner == ANN


def test_a_machine_that_the_bot_has_left_stops_sharing(app, at):
    add(at("laptop"), "laptop")
    for name in ("laptop", "server"):
        audience.introduce_bot(at(name), "our_bot")
    assert seen(at("desk", owner=BOB)) == []


def test_what_the_bots_first_user_tracks_in_the_chat_is_at_their_terminal(app, at):
    audience.introduce_bot(at("laptop", allowed_users=(ANN, BOB)), "our_bot")
    add(replace(app, viewer=Viewer(ANN)), "Ann's")
    assert seen(at("laptop")) == ["Ann's"]

    add(replace(app, viewer=Viewer(BOB)), "Bob's")
    assert (seen(at("laptop")), seen(at("desk"))) == (["Ann's"], [])


@on_postgres
def test_a_teams_ledger_is_backed_up_and_replaced_only_where_the_bot_runs(at):
    add(at("laptop", owner=ANN))
    file = backups.save(at("laptop")).file
    add(at("desk", owner=BOB))

    for whole in (backups.save, lambda app: backups.restore(app, file, replace=True)):
        with pytest.raises(OutcomeError, match="machine that runs the bot"):
            whole(at("laptop"))
    audience.introduce_bot(at("server"), "our_bot")
    assert backups.save(at("server")).rows["entries"] == 2
