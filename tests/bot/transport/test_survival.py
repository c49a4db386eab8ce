"""The bot recovers, or it ends. It is never alive and deaf."""

import socket
import sqlite3
from contextlib import closing
from datetime import timedelta

import httpx
import psycopg
import pytest
import time_machine
from pydantic import SecretStr

from cli.demo.fake_telegram import OWNER, Fault
from core import heartbeat
from core.errors import OutcomeError
from core.home import Home
from tests.support.clock import A_WEDNESDAY
from tests.support.entries import add, add_many, outcomes
from tests.support.marks import on_both, on_postgres


@on_both
def test_a_second_bot_stands_by_and_takes_over(app, phone, open_app):
    add(app)
    card = phone.start_bot().last
    with phone.another_bot(open_app()):
        assert sum(call.method == "deleteWebhook" for call in phone.telegram.calls) <= 1
        phone.stop_bot()
        phone.press(card, "positive")
    assert outcomes(app) == ["positive"]
    assert len(phone.telegram.sent) == 1


@on_postgres
def test_a_tap_waits_for_a_database_that_is_away(app, phone, postgres):
    add_many(app, 2)
    card, telegram = phone.start_bot().last, phone.telegram
    postgres.stop()
    try:
        query = telegram.tap(card, "positive")
        assert "Not done yet" in telegram.wait(lambda: telegram.answers.get(query))
    finally:
        postgres.start()
    telegram.settle(timeout=30)
    assert "Quote number 2." in telegram.current(card).text
    assert outcomes(app) == ["positive", None]


def test_a_tap_is_confirmed_only_after_it_is_saved(app, phone):
    add(app)
    card = phone.start_bot().last
    other_writer = sqlite3.connect(app.home.ledger, isolation_level=None)
    other_writer.execute("BEGIN IMMEDIATE")
    phone.telegram.tap(card, "positive")
    with pytest.raises(TimeoutError):
        phone.telegram.settle(timeout=0.5)
    assert phone.telegram.answers == {}
    other_writer.close()
    phone.telegram.settle()
    assert outcomes(app) == ["positive"]


def test_a_tap_counts_though_neither_its_answer_nor_its_edit_gets_through(app, phone):
    add_many(app, 2)
    card = phone.start_bot().last
    phone.telegram.fail("answerCallbackQuery", Fault(400, "Bad Request: query is too old"))
    phone.telegram.fail("editMessageText", Fault(403, "Forbidden: bot was blocked by the user"))
    phone.tap(card, "positive")
    phone.tap(card, "positive")
    assert outcomes(app) == ["positive", None]
    assert "Quote number 2." in phone.telegram.current(card).text


@pytest.mark.parametrize("fault", [Fault(502), Fault(409, "Conflict"), Fault(after_delivery=True)])
def test_polling_goes_on_after_a_fault(app, phone, fault):
    phone.start_bot().telegram.fail("getUpdates", fault)
    assert "Status" in phone.ask("/status").text
    assert heartbeat.is_beating(app.home)


@pytest.mark.parametrize("days", [-400, 4000])
def test_the_scheduler_goes_on_after_the_wall_clock_jumps(phone, clock, days):
    phone.start_bot().ask("/status")
    with time_machine.travel(timedelta(days=days)):
        clock.advance(days=7)
        assert phone.telegram.wait(lambda: len(phone.telegram.sent) == 3, timeout=60)


def test_a_command_menu_that_telegram_refuses_stops_nothing(phone):
    phone.telegram.fail("setMyCommands", Fault(429, "Too Many Requests", retry_after=1800))
    assert "Status" in phone.start_bot().ask("/status").text


def test_a_reply_waits_out_short_faults(phone):
    phone.start_bot().telegram.fail("sendMessage", Fault(502))
    phone.telegram.fail("sendMessage", Fault(429, "Too Many Requests", retry_after=1))
    assert "Status" in phone.ask("/status").text


@on_postgres
def test_a_ledger_that_stays_away_is_given_up_aloud(app, phone, postgres, monkeypatch):
    monkeypatch.setattr("bot.dispatch.PATIENCE_SECONDS", 0)
    add(app)
    card = phone.start_bot().last
    postgres.stop()
    try:
        assert "not done" in phone.tap(card, "positive")
        assert "/review" in phone.ask("/help").text
    finally:
        postgres.start()


def test_a_handler_that_breaks_blocks_no_other_update(app, phone, caplog):
    phone.start_bot()
    with app.ledger.write() as db:
        db.exec_driver_sql("DROP TABLE inbox")
    assert phone.ask("Yes. Lee").text.startswith("Something went wrong.")
    assert "no such table" in caplog.text
    assert "Status" in phone.ask("/status").text


def test_a_bot_that_is_older_than_its_ledger_ends_and_leaves_the_tap_to_the_next(app, phone):
    add(app)
    card = phone.start_bot().last
    with closing(sqlite3.connect(app.home.ledger, isolation_level=None)) as newer_release:
        newer_release.execute("UPDATE alembic_version SET version_num = 'x' || version_num")
        phone.telegram.tap(card, "positive")
        with pytest.raises(OutcomeError, match="Restart it"):
            phone.bot.ended.result(timeout=30)
        newer_release.execute("UPDATE alembic_version SET version_num = substr(version_num, 2)")
    phone.start_bot().telegram.settle()
    assert outcomes(app) == ["positive"]


def test_a_card_of_an_earlier_ledger_answers_nothing_in_a_new_one(app, phone, open_app, tmp_path):
    add(app)
    with time_machine.travel(A_WEDNESDAY - timedelta(days=1)):
        card = phone.start_bot().last
    fresh = open_app(Home(tmp_path / "fresh", tmp_path).create())
    add(fresh, "Another matter")
    assert "out of date" in phone.start_bot(fresh).tap(card, "positive")
    assert outcomes(fresh) == [None]


def test_a_token_revoked_while_running_ends_the_bot(phone):
    phone.start_bot().telegram.token = "1:another"
    with pytest.raises(OutcomeError, match="OUTCOME_TELEGRAM_TOKEN"):
        phone.bot.ended.result(timeout=30)


@pytest.fixture
def webhook():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}/updates"
    return {"webhook_url": url, "webhook_secret": SecretStr("shared"), "webhook_port": port}


@pytest.fixture
def deliver(phone, webhook):
    """Starts the bot in webhook mode, and posts to it as Telegram would."""
    url = webhook["webhook_url"]
    phone.start_bot(**webhook)
    phone.telegram.wait(lambda: any(c.method == "setWebhook" for c in phone.telegram.calls))

    def deliver(secret="shared", **body):
        headers = {"X-Telegram-Bot-Api-Secret-Token": secret}
        return httpx.post(url, headers=headers, trust_env=False, **body).status_code

    return deliver


def command(text):
    message = {
        "message_id": 77,
        "date": 1_800_000_000,
        "chat": {"id": OWNER, "type": "private"},
        "from": {"id": OWNER, "is_bot": False, "first_name": "Owner"},
        "text": text,
        "entities": [{"type": "bot_command", "offset": 0, "length": len(text.split()[0])}],
    }
    return {"update_id": 1, "message": message}


def test_a_webhook_answers_once_the_update_is_stored_and_a_repeat_adds_nothing(app, deliver):
    for _ in range(2):
        assert deliver(json=command("/track Asked for a rise")) == 200
        assert outcomes(app) == [None]


def test_a_webhook_refuses_a_wrong_secret_and_survives_nonsense(app, deliver):
    assert deliver("guess", json=command("/track Forged")) == 403
    assert deliver(content=b"{not json") == 400
    assert deliver(content=b" " * (2**20 + 1)) == 413
    assert deliver(json={"update_id": 2, "message": {"date": "soon"}}) == 200
    assert outcomes(app) == []


def test_a_webhook_answers_in_time_and_a_slow_update_is_handled_once(
    app, phone, deliver, monkeypatch
):
    other_writer = sqlite3.connect(app.home.ledger, isolation_level=None)
    other_writer.execute("BEGIN IMMEDIATE")
    with monkeypatch.context() as patch:
        patch.setattr("bot.transport.webhook.ANSWER_SECONDS", 0.05)
        assert [deliver(json=command("/track Asked for a rise")) for _ in range(2)] == [503, 503]
    other_writer.close()
    assert deliver(json=command("/track Asked for a rise")) == 200
    assert sum("for a rise" in message.text for message in phone.telegram.sent) == 1


def test_a_webhook_that_telegram_cannot_reach_is_not_healthy(app, phone, webhook, deliver):
    telegram = phone.telegram
    telegram.fail_webhook("Connection refused")
    telegram.say("/status")
    phone.start_bot(**webhook)
    assert "Connection refused" in telegram.wait(lambda: heartbeat.fault(app.home))


def test_an_answer_that_hangs_holds_up_no_later_tap(app, phone):
    add_many(app, 2)
    card = phone.start_bot().last
    phone.telegram.fail("answerCallbackQuery", Fault(hangs=True))
    phone.telegram.tap(card, "positive")
    phone.telegram.settle(timeout=10)  # The hung call itself ends after 15 seconds.
    phone.press(card, "negative")
    assert outcomes(app) == ["positive", "negative"]


@on_postgres
def test_an_idle_bot_leaves_postgres_alone_until_something_is_due(app, phone, clock, monkeypatch):
    monkeypatch.setattr("bot.service.TICK_SECONDS", 0.02)
    monkeypatch.setattr("bot.transport.standby.LINGER_SECONDS", 0.1)
    add_many(app, 2)
    card, telegram = phone.start_bot().last, phone.telegram
    sessions = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
    with psycopg.connect(app.settings.database_url.get_secret_value(), autocommit=True) as watcher:

        def is_alone():
            return all(watcher.execute(sessions).fetchone() == (1,) for _ in range(200))

        telegram.wait(is_alone, timeout=60)
        assert "#1" in phone.tap(card, "positive")
        telegram.wait(is_alone, timeout=60)
    clock.advance(days=4)
    assert telegram.wait(lambda: len(telegram.sent) == 2)
