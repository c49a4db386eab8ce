"""One digest for each week, whatever happens."""

import pytest

from cli.demo.fake_telegram import Fault
from core.digest import delivery
from core.status import status
from tests.support.agent import Agent
from tests.support.entries import add
from tests.support.marks import on_both

BLOCKED = Fault(403, "Forbidden: bot was blocked by the user")
LOST_ANSWER = Fault(after_delivery=True)


def sends(phone):
    return sum(call.method == "sendMessage" for call in phone.telegram.calls)


@on_both
def test_a_quiet_week_is_one_silent_line_that_shows_a_dead_hook(app, phone):
    add(app, days_ago=5)
    line = phone.start_bot().last
    assert (line.text, line.silent) == (
        "Nothing is due for review. Last capture: 5 days ago.",
        True,
    )


@pytest.mark.parametrize(("days", "digests"), [(3, 1), (4, 2), (40, 2), (-6, 1)])
@on_both
def test_downtime_and_clock_changes_neither_skip_nor_repeat(app, phone, clock, days, digests):
    add(app)
    phone.start_bot().stop_bot()
    clock.advance(days=days)
    phone.start_bot().bot.tick()
    assert len(phone.telegram.sent) == digests


@on_both
def test_the_spool_is_delivered_before_the_digest(app, phone, clock, project):
    phone.start_bot()
    Agent(app.home, project).finish(clock())
    clock.advance(days=40)
    phone.bot.tick()
    assert "Our June booking" in phone.last.text


@on_both
def test_a_digest_waits_out_a_bad_gateway_and_flood_control_across_a_restart(app, phone, clock):
    add(app)
    phone.telegram.fail("sendMessage", Fault(502))
    phone.telegram.fail("sendMessage", Fault(429, "Too Many Requests", retry_after=3600))
    for minutes, attempts in ((0, 1), (1, 2), (59, 2), (2, 3)):
        clock.advance(minutes=minutes)
        assert sends(phone.start_bot()) == attempts
    assert [message.silent for message in phone.telegram.sent] == [False]


@on_both
def test_sends_that_may_have_arrived_are_few_and_only_the_first_rings(app, phone, clock):
    add(app)
    for fault in (LOST_ANSWER, Fault(502), *[LOST_ANSWER] * 9):
        phone.telegram.fail("sendMessage", fault)
    phone.start_bot()
    for _ in range(12):
        clock.advance(hours=2)
        phone.bot.tick()
    assert [message.silent for message in phone.telegram.sent] == [False, True, True]


@on_both
def test_a_crash_in_mid_send_is_followed_by_a_silent_digest(app, phone, clock):
    add(app)
    delivery.claim(app)
    clock.advance(minutes=10)
    assert [message.silent for message in phone.start_bot().telegram.sent] == [True]


@pytest.mark.parametrize(("is_tapped", "silent"), [(True, [False]), (False, [False, True])])
@on_both
def test_a_send_that_got_no_answer_never_rings_twice(app, phone, clock, is_tapped, silent):
    add(app)
    phone.telegram.fail("sendMessage", LOST_ANSWER)
    card = phone.start_bot().last
    if is_tapped:
        phone.press(card, "positive")
    clock.advance(hours=1)
    phone.bot.tick()
    assert [message.silent for message in phone.telegram.sent] == silent


@on_both
def test_a_blocked_bot_stops_trying_until_it_is_started_again(app, phone, clock):
    add(app)
    phone.telegram.fail("sendMessage", BLOCKED)
    phone.start_bot()
    clock.advance(days=1)
    phone.bot.tick()
    assert sends(phone) == 1
    assert "blocked" in status(app).digest_refusal

    phone.tell("/start")
    clock.advance(minutes=1)
    phone.bot.tick()
    assert sum("Contoso" in message.text for message in phone.telegram.sent) == 1


@on_both
def test_the_digest_follows_a_group_that_became_a_supergroup(phone, clock):
    phone.telegram.open_chat(-1005)
    phone.telegram.fail("sendMessage", Fault(400, "Bad Request: upgraded", migrate_to=-1005))
    phone.start_bot(chat_id=-5)
    clock.advance(days=7)
    phone.start_bot(chat_id=-5)
    assert [message.chat_id for message in phone.telegram.sent] == [-1005, -1005]
