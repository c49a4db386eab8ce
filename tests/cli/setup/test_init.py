import io
import logging
from datetime import UTC, datetime, timedelta

import pytest

from cli.demo.fake_telegram import FakeTelegram, Fault
from cli.demo.fake_telegram.loopback import HttpResponse, LoopbackServer
from core.harnesses import harness_keys
from tests.agents.drafts import email
from tests.support.agent import Agent, installed_command
from tests.support.files import write_skill


@pytest.fixture(autouse=True)
def telegram(home, monkeypatch):
    """Always on, so that no command here can reach for the real Telegram."""
    with FakeTelegram() as stand_in:
        monkeypatch.setenv("OUTCOME_TELEGRAM_API_URL", stand_in.url)
        yield stand_in


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def init(outcome, monkeypatch):
    def init(typed, *options, stream=io.StringIO):
        monkeypatch.setattr("sys.stdin", stream(typed))
        monkeypatch.setattr("click.termui.hidden_prompt_func", lambda _: input())
        return outcome("init", *options)

    return init


def test_a_working_token_is_saved_privately_and_never_shown(init, telegram, home, caplog):
    caplog.set_level(logging.DEBUG)

    done = init(f"  {telegram.token}\r\n")

    assert (done.code, done.err) == (0, "")
    assert "@outcome_review_demo_bot" in done.out
    assert home.env_file.read_text() == f"OUTCOME_TELEGRAM_TOKEN={telegram.token}\n"
    assert home.env_file.stat().st_mode & 0o777 == 0o600
    assert telegram.token not in done.out + caplog.text
    assert not (home.user / ".claude").exists()


def test_a_malformed_token_in_the_file_is_replaced_and_other_lines_stay(init, telegram, home):
    home.env_file.write_text("# Mine\nOUTCOME_TELEGRAM_TOKEN=paste-here\nOUTCOME_CHAT_ID=5\n")

    assert init(telegram.token).code == 0
    assert home.env_file.read_text() == (
        f"# Mine\nOUTCOME_TELEGRAM_TOKEN={telegram.token}\nOUTCOME_CHAT_ID=5\n"
    )


@pytest.mark.parametrize(
    ("typed", "complaint"), [("1:very-secret", "refused"), ("very-secret", "not a token")]
)
def test_a_bad_token_leaves_the_old_one(typed, complaint, init, home):
    home.env_file.write_text("OUTCOME_TELEGRAM_TOKEN=1:old\n")

    refused = init(typed)

    assert (refused.code, refused.err.count("\n")) == (1, 1)
    assert complaint in refused.err
    assert "very-secret" not in refused.out + refused.err
    assert home.env_file.read_text() == "OUTCOME_TELEGRAM_TOKEN=1:old\n"


def test_an_outage_is_not_blamed_on_the_token(init, telegram):
    telegram.fail("getMe", Fault(502, f"No route for /bot{telegram.token}/getMe"))

    refused = init(telegram.token)

    assert "did not answer" in refused.err
    assert telegram.token not in refused.err


@pytest.mark.parametrize("body", [b"<html>", b'{"hello": 1}', b'{"ok": true, "result": {}}'])
def test_a_server_that_is_not_telegram_gets_one_line(body, init, monkeypatch):
    server = LoopbackServer(lambda _: HttpResponse(200, body), max_body=1000)
    monkeypatch.setenv("OUTCOME_TELEGRAM_API_URL", server.url)
    server.start()
    try:
        refused = init("1:token")
    finally:
        server.stop()

    assert (refused.code, refused.err.count("\n")) == (1, 1)
    assert "Nothing was saved" in refused.err


def test_an_empty_answer_keeps_the_token_if_there_is_one(init, telegram):
    assert "No token was given" in init("\n").err

    init(telegram.token)

    assert init("\n").code == 0


def test_a_terminal_is_asked_about_each_agent_in_use(init, telegram, home):
    for folder in (".claude", ".gemini"):
        (home.user / folder).mkdir()

    done = init(f"{telegram.token}\nn\n\nn\nn\n", stream=Terminal)

    assert "BotFather" in done.out
    installed = [name for name in harness_keys() if installed_command(name, home.user)]
    assert installed == ["gemini"]


@pytest.fixture
def last_month(home, project):
    """Three emails that had to be shortened, and no reply to any."""
    write_skill(project, "pitch")
    for days, name in enumerate(["Dana", "Lee", "Omar"], 10):
        agent, then = Agent(home, project), datetime.now(UTC) - timedelta(days=days)
        ask = f"Draft an email to {name} asking for a call about our pilot."
        agent.turn(ask, email(name), skill="pitch", asked_at=then)
        agent.turn("make it shorter", email(name, "We cut picking errors."), asked_at=then)


def test_a_terminal_is_led_to_last_months_drafts_and_the_mailbox(
    init, outcome, telegram, last_month, tmp_path
):
    (mbox := tmp_path / "mbox").write_text("From a Mon Jan  1 00:00:00 2024\nSubject: Hi\n\nHi\n")
    answers = [telegram.token, "n", "y", "y", "y", tmp_path / "no-such-mbox", "y", mbox]

    done = init("".join(f"{answer}\n" for answer in answers), stream=Terminal)

    assert (done.code, "Nothing was saved" in done.err) == (0, True)
    assert "3 threads went quiet: Dana, Lee, Omar" in done.out
    assert "shorter" in done.out
    assert outcome("status", "--json").json["mailbox"]["read_at"]


@pytest.mark.parametrize("answers", ["n\nn\nn\n", "n\ny\nn\nn\n"])
def test_each_offer_can_be_declined(init, outcome, telegram, last_month, answers):
    done = init(f"{telegram.token}\n{answers}", stream=Terminal)

    assert (done.code, outcome("list", "--json").json) == (0, [])
    assert all(f"outcome {later}" in done.out for later in ("hook", "backfill", "mail connect"))


@pytest.mark.parametrize(("flags", "entries"), [((), 0), (("--backfill",), 3)])
def test_a_script_is_asked_nothing(init, outcome, telegram, last_month, flags, entries):
    assert init(telegram.token, *flags).code == 0
    assert len(outcome("list", "--json").json) == entries


def test_a_chosen_settings_file_is_created_and_reaches_the_hook(init, telegram, home, monkeypatch):
    chosen = home.user / "config" / "outcome.env"
    monkeypatch.setenv("OUTCOME_ENV_FILE", str(chosen))

    assert init(telegram.token, "--hook").code == 0
    assert telegram.token in chosen.read_text()
    assert str(chosen) in installed_command("claude", home.user)


def test_another_token_in_the_environment_is_pointed_out(init, telegram, monkeypatch):
    monkeypatch.setenv("OUTCOME_TELEGRAM_TOKEN", "1:other")

    assert "Unset it" in init(telegram.token).err
