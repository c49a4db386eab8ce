"""`outcome serve` as a process: how it starts, stops, dies and logs."""

import os
import resource
import subprocess
from contextlib import ExitStack

import pytest

from cli.demo.fake_telegram import OWNER, FakeTelegram, Fault
from tests.support.command import OUTCOME
from tests.support.entries import add_many, outcomes
from tests.support.marks import on_both


@pytest.fixture
def telegram():
    with FakeTelegram() as server:
        yield server


@pytest.fixture
def serve(telegram):
    settings = {
        "OUTCOME_TELEGRAM_TOKEN": telegram.token,
        "OUTCOME_TELEGRAM_API_URL": telegram.url,
        "OUTCOME_ALLOWED_USERS": str(OWNER),
        "OUTCOME_TAP_GUARD_SECONDS": "0",
    }
    with ExitStack() as processes:

        def serve(*flags):
            command = [OUTCOME, "serve", *flags]
            output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            process = subprocess.Popen(command, env=os.environ | settings, **output)
            processes.enter_context(process)
            processes.callback(process.kill)
            return process

        yield serve


def test_without_a_token_it_says_how_to_get_one(outcome):
    refusal = outcome("serve")
    assert refusal.code == 1
    assert "@BotFather" in refusal.err


def test_a_refused_token_is_named_and_not_shown(serve, telegram):
    secret = telegram.token.partition(":")[2]
    telegram.token = "1:another"
    bot = serve("--verbose")
    log = bot.communicate(timeout=60)[0]
    assert bot.returncode == 1
    assert log.splitlines()[-1].startswith("outcome: OUTCOME_TELEGRAM_TOKEN:")
    assert "Traceback" not in log
    assert secret not in log


def test_the_token_is_in_no_log_line_and_sigterm_ends_it_cleanly(serve, telegram):
    telegram.fail("sendMessage", Fault(502, f"Bad Gateway for /bot{telegram.token}"))
    bot = serve("--verbose")
    telegram.wait(lambda: telegram.sent, timeout=60)
    bot.terminate()
    log = bot.communicate(timeout=60)[0]
    assert bot.returncode == 0
    assert "[secret]/getMe" in log
    assert "Bad Gateway" in log
    assert "Traceback" not in log
    assert telegram.token.partition(":")[2] not in log


@on_both
def test_kill_9_between_saving_a_tap_and_showing_it_loses_and_repeats_nothing(app, serve, telegram):
    add_many(app, 2)
    bot = serve()
    [card] = telegram.wait(lambda: telegram.sent, timeout=60)
    telegram.fail("editMessageText", Fault(429, "Too Many Requests", retry_after=50))
    telegram.tap(card, "positive")
    telegram.wait(lambda: any(call.method == "editMessageText" for call in telegram.calls))

    bot.kill()
    serve()

    telegram.wait(lambda: "Quote number 2." in telegram.current(card).text, timeout=60)
    assert outcomes(app) == ["positive", None]
    assert len(telegram.sent) == 1


def test_a_log_file_is_rotated_and_stays_private(serve, telegram, tmp_path):
    file = tmp_path / "bot.log"
    file.write_text("earlier\n" * 200_000)
    bot = serve("--log-file", file)
    telegram.wait(lambda: telegram.sent, timeout=60)
    bot.terminate()
    assert bot.communicate(timeout=60)[0] == ""
    assert "is listening" in file.read_text()
    assert file.with_suffix(".log.1").read_text().startswith("earlier")
    assert [part.stat().st_mode & 0o777 for part in tmp_path.glob("bot.log*")] == [0o600] * 2


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux limits another process")
def test_a_tap_waits_for_room_on_a_full_disk(app, serve, telegram):
    add_many(app, 2)
    bot = serve()
    [card] = telegram.wait(lambda: telegram.sent, timeout=60)
    usual = resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (0, usual[1]))

    query = telegram.tap(card, "positive")
    assert "Not done yet" in telegram.wait(lambda: telegram.answers.get(query), timeout=60)
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, usual)

    telegram.settle(timeout=60)
    assert outcomes(app) == ["positive", None]
