import os

import pytest

from core.errors import OutcomeError
from core.home import Home
from core.settings import (
    gone_names,
    load_settings,
    misspelt_names,
    remove_setting,
    save_setting,
    unsaved_proxies,
)
from core.thresholds import Thresholds

TOKEN = "123456:very-secret"


def test_the_environment_beats_the_file(home, monkeypatch):
    home.env_file.write_text("OUTCOME_CHAT_ID=1\nOUTCOME_MODEL=opus\n")
    monkeypatch.setenv("OUTCOME_CHAT_ID", "-1002")

    settings = load_settings(home)

    assert (settings.chat_id, settings.model) == (-1002, "opus")


def test_empty_values_and_unknown_keys_are_ignored(home, monkeypatch):
    home.env_file.write_text("OUTCOME_CHAT_ID=\nOUTCOME_COLOUR=red\nOTHER=1\nOUTCOME_MODEL=opus\n")
    monkeypatch.setenv("OUTCOME_MODEL", "")

    settings = load_settings(home)

    assert (settings.chat_id, settings.model) == (None, "opus")


def test_the_working_directory_is_never_read(home, project):
    (project / ".env").write_text(f"OUTCOME_TELEGRAM_TOKEN={TOKEN}\n")

    assert load_settings(Home.from_environment()).telegram_token is None


@pytest.mark.parametrize("name", ["OUTCOME_HOME", "OUTCOME_ENV_FILE"])
def test_a_relative_path_is_refused(name, outcome, monkeypatch):
    monkeypatch.setenv(name, ".env")

    assert outcome("status").err.startswith(f"outcome: {name}: give an absolute path")


def test_a_chosen_file_replaces_the_default_one_and_must_exist(home, monkeypatch):
    home.env_file.write_text("OUTCOME_CHAT_ID=1\n")
    chosen = home.path / "work.env"
    monkeypatch.setenv("OUTCOME_ENV_FILE", str(chosen))
    with pytest.raises(OutcomeError, match="OUTCOME_ENV_FILE"):
        load_settings(Home.locate())

    chosen.write_text("OUTCOME_MODEL=opus\n")
    settings = load_settings(Home.locate())

    assert (settings.chat_id, settings.model) == (None, "opus")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffOUTCOME_ALLOWED_USERS=1,2\r\n",
        "export OUTCOME_ALLOWED_USERS = '1, 2,'  # both of us\n",
        'outcome_allowed_users="[1, 2]"',
        "OUTCOME_ALLOWED_USERS=9\nOUTCOME_ALLOWED_USERS=1;2\n",
    ],
)
def test_a_file_is_read_as_editors_and_people_write_it(text, home):
    home.env_file.write_bytes(text.encode())

    assert load_settings(home).allowed_users == (1, 2)


def test_spaces_around_a_pasted_value_are_dropped(home, monkeypatch):
    monkeypatch.setenv("OUTCOME_TELEGRAM_TOKEN", f" {TOKEN}\r\n")
    monkeypatch.setenv("OUTCOME_TIMEZONE", "Asia/Tokyo ")

    settings = load_settings(home)

    assert (settings.telegram_token.get_secret_value(), settings.timezone) == (TOKEN, "Asia/Tokyo")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TELEGRAM_TOKEN", "very-secret"),
        ("TELEGRAM_TOKEN", f'"{TOKEN}'),
        ("TELEGRAM_API_URL", "very-secret"),
        ("ALLOWED_USERS", "@someone"),
        ("ALLOWED_USERS", "9" * 30),
        ("CHAT_ID", TOKEN),
        ("DIGEST_CRON", "0 25 * * *"),
        ("DIGEST_CRON", "0 0 31 2 *"),
        ("TIMEZONE", "Mars/Olympus"),
        ("TIMEZONE", "Europe"),
        ("WEBHOOK_SECRET", "very-secret!"),
        ("WEBHOOK_PORT", "70000"),
        ("COOLDOWN_SECONDS", "-1"),
        ("DATABASE_URL", "mysql://me:very-secret@db/ledger"),
    ],
)
def test_a_bad_value_gets_one_line_with_its_name_and_no_secret(
    name, value, home, outcome, monkeypatch
):
    monkeypatch.delenv("OUTCOME_TIMEZONE")
    home.env_file.write_text(f"OUTCOME_TELEGRAM_TOKEN={TOKEN}\nOUTCOME_{name}={value}\n")

    refused = outcome("status")

    assert (refused.code, refused.out, refused.err.count("\n")) == (1, "", 1)
    assert refused.err.startswith(f"outcome: OUTCOME_{name}: ")
    assert "very-secret" not in refused.err


def test_a_file_in_utf_16_is_refused(home):
    home.env_file.write_text("OUTCOME_CHAT_ID=1\n", encoding="utf-16")

    with pytest.raises(OutcomeError, match="UTF-8"):
        load_settings(home)


def test_printed_settings_show_no_secret(home):
    secrets = {"database_url": "postgres://me:very-secret@db/x", "webhook_secret": "very-secret"}

    assert "very-secret" not in repr(load_settings(home, telegram_token=TOKEN, **secrets))


def test_saving_keeps_other_lines_and_a_link_and_makes_the_file_private(home, tmp_path):
    real = tmp_path / "dotfiles.env"
    real.write_text("# Mine\nOUTCOME_MODEL=old\nOUTCOME_CHAT_ID=1\n")
    real.chmod(0o644)
    home.env_file.symlink_to(real)

    save_setting(home, "model", "opus")

    assert real.read_text() == "# Mine\nOUTCOME_MODEL=opus\nOUTCOME_CHAT_ID=1\n"
    assert real.stat().st_mode & 0o777 == 0o600
    assert home.env_file.is_symlink()


@pytest.mark.parametrize(
    "password", ["abcd efgh", "a #b", "${HOME}$x", 'it\'s "so"', "a\\nb\\\\c", "end\\", "é😀=="]
)
def test_any_password_is_read_back_as_it_was_saved_and_can_be_removed(home, password):
    save_setting(home, "mail_password", password)
    save_setting(home, "model", "o'pus")
    assert load_settings(home).mail_password.get_secret_value() == password

    for _ in range(2):
        remove_setting(home, "mail_password")
    assert (load_settings(home).mail_password, load_settings(home).model) == (None, "o'pus")


def test_a_setting_that_is_gone_is_named_once_and_does_nothing(home, monkeypatch):
    home.env_file.write_text("OUTCOME_LABEL_RULE=count\nOUTCOME_LABEL_WINDOW=\n")
    monkeypatch.setenv("OUTCOME_BAD_LABEL_MARGIN", "many")

    assert load_settings(home).thresholds == Thresholds()
    assert list(gone_names(home)) == ["OUTCOME_LABEL_RULE", "OUTCOME_BAD_LABEL_MARGIN"]
    assert misspelt_names(home) == {}


def test_a_proxy_in_the_file_is_used_unless_the_shell_has_its_own(home, monkeypatch):
    monkeypatch.setattr(os, "environ", {"http_proxy": "shell", "ALL_PROXY": "shell"})
    home.env_file.write_text("HTTPS_PROXY=file\nHTTP_PROXY=file\n")

    load_settings(home)

    assert (os.environ["HTTPS_PROXY"], os.environ.get("HTTP_PROXY")) == ("file", None)
    assert unsaved_proxies(home) == ["ALL_PROXY"]


def test_a_misspelt_name_is_matched_with_the_one_that_was_meant(home):
    home.env_file.write_text("OUTCOME_TIME_ZONE=UTC\nOUTCOME_COLOUR=red\nOUTCOME_CHAT_ID=1\n")

    assert misspelt_names(home) == {"OUTCOME_TIME_ZONE": "OUTCOME_TIMEZONE"}
