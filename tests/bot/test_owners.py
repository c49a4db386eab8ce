"""Each owner has a digest of their own, and nobody else sees their drafts."""

import re
from itertools import pairwise

import pytest

from cli.demo.fake_telegram import OWNER, Fault
from core import invitations
from core.digest import people
from core.digest.people import Obstacle
from core.errors import OutcomeError
from core.home import Home
from core.settings import load_settings
from tests.support.entries import add, outcomes
from tests.support.marks import on_both

COLLEAGUE, THIRD, STRANGER, GROUP = 1002, 1003, 666, -100
TEAM = (OWNER, COLLEAGUE, THIRD)
BLOCKED = Fault(403, "Forbidden: bot was blocked by the user")


@pytest.fixture
def team(app, phone):
    """Three owners and their group, with a due entry each."""
    for owner, text in zip((*TEAM, None), ("Runway", "Fabrikam", "Initech", "Banner"), strict=True):
        add(app, f"{text} in March", owner=owner)
        phone.telegram.open_chat(owner or GROUP)
    return lambda **settings: phone.start_bot(
        **{"allowed_users": TEAM, "chat_id": GROUP} | settings
    )


def seen(phone, chat):
    shown = (f"{m.text} {m.buttons} {m.file}" for m in phone.telegram.sent if m.chat_id == chat)
    return set(re.findall("Runway|Fabrikam|Initech|Banner", " ".join(shown)))


def digest_of(phone, chat):
    return next(message for message in phone.telegram.sent if message.chat_id == chat)


def obstacles(app):
    return {person.id: person.obstacle for person in people.everyone(app)}


@on_both
def test_each_entry_is_asked_about_once_and_in_its_owners_chat(team):
    phone = team()
    assert len(phone.telegram.sent) == 4
    assert [seen(phone, chat) for chat in (*TEAM, GROUP)] == [
        {"Runway"},
        {"Fabrikam"},
        {"Initech"},
        {"Banner"},
    ]


@on_both
def test_with_no_group_the_first_user_has_one_digest_for_own_and_unowned_entries(app, team):
    phone = team(chat_id=None)
    assert [message.chat_id for message in phone.telegram.sent] == list(TEAM)
    phone.press(digest_of(phone, OWNER), "positive", "positive")
    assert outcomes(app) == ["positive", None, None, "positive"]


@on_both
def test_a_group_with_nothing_due_is_left_in_peace(app, phone):
    add(app, owner=OWNER)
    assert [message.chat_id for message in phone.start_bot(chat_id=GROUP).telegram.sent] == [OWNER]


@on_both
def test_a_pause_is_ones_own(team, clock):
    phone = team()
    phone.tell("/pause 2 weeks", user=COLLEAGUE)
    before = len(phone.telegram.sent)
    clock.advance(days=7)
    phone.bot.tick()
    assert {message.chat_id for message in phone.telegram.sent[before:]} == {GROUP, OWNER, THIRD}


@on_both
def test_who_cannot_be_reached_is_named_and_holds_up_nobody(app, team, phone, open_app):
    phone.telegram.close_chat(OWNER, BLOCKED)
    phone.telegram.close_chat(COLLEAGUE, Fault(400, "Bad Request: chat not found"))
    add(app, "Runway again", owner=STRANGER)
    team()
    assert [seen(phone, chat) for chat in (THIRD, GROUP)] == [{"Initech"}, {"Banner"}]
    assert len(phone.telegram.sent) == 2
    assert obstacles(open_app(allowed_users=TEAM, chat_id=GROUP)) == {
        OWNER: Obstacle.BLOCKED,
        COLLEAGUE: Obstacle.NEVER_OPENED,
        THIRD: None,
        STRANGER: Obstacle.NOT_ADMITTED,
    }
    phone.tell("/start", user=COLLEAGUE)
    phone.bot.tick()
    assert seen(phone, COLLEAGUE) == {"Fabrikam"}


def test_digests_are_paced_and_all_wait_when_telegram_says_so(app, phone, clock):
    crowd = tuple(range(2000, 2008))
    for owner in crowd:
        add(app, owner=owner)
        phone.telegram.open_chat(owner)
    phone.telegram.fail("sendMessage", Fault(429, "Too Many Requests", retry_after=20))
    assert phone.start_bot(allowed_users=crowd).telegram.sent == []
    clock.advance(seconds=20)
    phone.bot.tick()
    assert [message.chat_id for message in phone.telegram.sent] == list(crowd)
    times = [call.at for call in phone.telegram.calls if call.method == "sendMessage"]
    assert all(later - earlier > 1 / 30 for earlier, later in pairwise(times))


@on_both
def test_a_removed_owner_is_shut_out_and_their_entries_go_nowhere(app, team, open_app, clock):
    phone = team()
    card = digest_of(phone, COLLEAGUE)
    people.remove(open_app(allowed_users=TEAM), str(COLLEAGUE))
    before = len(phone.telegram.sent)
    assert phone.tap(card, "positive", user=COLLEAGUE) == "This bot is private."
    assert phone.tell("/pending", user=COLLEAGUE) == []
    clock.advance(days=7)
    phone.bot.tick()
    assert {message.chat_id for message in phone.telegram.sent[before:]} == {GROUP, OWNER, THIRD}
    assert not any("Fabrikam" in seen(phone, chat) for chat in (GROUP, OWNER, THIRD))


@on_both
def test_a_link_admits_its_opener_and_gives_them_the_machine(app, phone, open_app, tmp_path):
    laptop = Home(tmp_path / "laptop").create()
    code = invitations.issue(laptop, app.ledger, app.now())
    phone.start_bot()
    assert invitations.adopt_owner(laptop, app.ledger, app.now()) is None

    assert "set up" in phone.ask(f"/start {code}", user=COLLEAGUE).text

    assert invitations.adopt_owner(laptop, app.ledger, app.now()) == COLLEAGUE
    assert load_settings(laptop).owner == COLLEAGUE
    assert "has been used" in phone.ask(f"/start {code}", user=STRANGER).text
    assert phone.tell("/pending", user=STRANGER) == []


@on_both
def test_a_link_that_is_late_replaced_wrong_or_forwarded_admits_nobody(app, phone, clock):
    replaced, code = (invitations.issue(app.home, app.ledger, app.now()) for _ in range(2))
    phone.start_bot()
    for wrong in (replaced, code[:-1], "güess"):
        assert "is wrong" in phone.ask(f"/start {wrong}", user=STRANGER).text
    assert phone.tell(f"/start {code}", user=STRANGER, forwarded_from="Lee") == []
    assert phone.tell(f"/start {code}", user=STRANGER, chat=GROUP) == []
    clock.advance(minutes=61)
    assert "has expired" in phone.ask(f"/start {code}", user=STRANGER).text
    assert people.everyone(app) == []


@on_both
def test_only_a_new_link_lets_a_removed_owner_back_in(app, phone):
    def join():
        code = invitations.issue(app.home, app.ledger, app.now())
        phone.tell(f"/start {code}", user=COLLEAGUE)
        return code

    phone.start_bot()
    used = join()
    with pytest.raises(OutcomeError, match="Nobody here"):
        people.remove(app, "Dana")
    people.remove(app, "user 1002")
    assert "has been used" in phone.ask(f"/start {used}", user=COLLEAGUE).text
    assert obstacles(app) == {COLLEAGUE: Obstacle.REMOVED}
    join()
    assert obstacles(app) == {COLLEAGUE: None}
