import json
import os
import re
import sqlite3
import time
from contextlib import closing
from hashlib import sha256

import pytest
from pydantic import SecretStr

from cli.demo.fake_telegram import OWNER, FakeTelegram, Fault
from core import heartbeat
from core.app import utc_now
from core.digest import delivery
from core.home import Home
from core.settings import save_setting
from hook import errorlog, installer
from tests.support.agent import installed_command
from tests.support.files import write_skill
from tests.support.marks import on_both, on_postgres

DAY = 86_400


@pytest.fixture(autouse=True)
def telegram(home, monkeypatch):
    """Always on, so that no command here can reach for the real Telegram."""
    with FakeTelegram() as stand_in:
        monkeypatch.setenv("OUTCOME_TELEGRAM_API_URL", stand_in.url)
        yield stand_in


@pytest.fixture(autouse=True)
def healthy(home, telegram, request):
    if "database" in request.fixturenames and request.getfixturevalue("database") == "postgres":
        save_setting(home, "database_url", os.environ["OUTCOME_DATABASE_URL"])
    save_setting(home, "telegram_token", telegram.token)
    save_setting(home, "allowed_users", str(OWNER))
    installer.install("claude", home.user, home.path)
    home.last_fired.touch()
    home.heartbeat.touch()


@pytest.fixture
def faults(outcome, telegram):
    """What is not ok, as {"STATUS CHECK": its words}. Holds doctor to its promises on the way."""

    def faults(*options):
        code, out, err = outcome("doctor", "--json", *options)
        found = [check for check in json.loads(out)["checks"] if check["status"] != "ok"]
        assert all(check["fix"] for check in found)
        assert code == any(check["status"] == "failed" for check in found) == err.count("\n")
        assert telegram.token not in out + err
        return {f"{one['status']} {one['check']}": f"{one['found']} {one['fix']}" for one in found}

    return faults


def aged(file, seconds):
    file.touch()
    os.utime(file, (time.time() - seconds,) * 2)


def run_sql(home, statement):
    with closing(sqlite3.connect(home.ledger)) as db:
        db.executescript(statement)


@on_both
def test_a_healthy_set_up_passes_every_check_and_sends_nothing(database, outcome, telegram):
    code, out, _ = outcome("doctor")

    assert code == 0
    assert {tuple(line.split()[:2]) for line in out.splitlines()} == {
        ("ok", check)
        for check in [
            "settings",
            "database",
            "ledger",
            "token",
            "chat",
            "bot",
            "hook",
            "spool",
            "skills",
        ]
    }
    assert telegram.sent == []


def test_a_wrong_setting_does_not_hide_the_checks_that_need_none(faults, home, monkeypatch):
    monkeypatch.setenv("OUTCOME_DIGEST_CRON", "sundays")
    aged(home.spool / "1-1.claude.entry", 3600)

    found = faults()

    assert list(found) == ["failed settings", "failed spool"]
    assert "OUTCOME_DIGEST_CRON" in found["failed settings"]


def test_a_misspelt_setting_and_a_readable_token_are_warned_of(faults, home, monkeypatch):
    monkeypatch.setenv("OUTCOME_CHATID", "5")
    assert "OUTCOME_CHAT_ID?" in faults()["warning settings"]

    home.env_file.chmod(0o644)
    assert f"chmod 600 {home.env_file}" in faults()["warning settings"]


def test_a_setting_that_is_gone_is_named_once(outcome, home, monkeypatch):
    monkeypatch.setenv("OUTCOME_LABEL_RULE", "count")
    save_setting(home, "label_rule", "count")

    assert outcome("doctor").out.count("OUTCOME_LABEL_RULE") == 1


def test_a_mailbox_is_judged_by_its_last_reading(faults, outcome, home, tmp_path):
    (mbox := tmp_path / "mbox").write_text("From a Mon Jan  1 00:00:00 2024\nSubject: Hi\n\nHi\n")
    save_setting(home, "mail_url", str(mbox))
    assert "not been read yet" in faults()["warning mail"]

    outcome("mail", "sync")
    assert faults() == {}
    assert re.search(r"Mailbox +read \w", outcome("status").out)

    mbox.unlink()
    outcome("mail", "sync")
    assert str(mbox) in faults()["failed mail"]
    assert str(mbox) in outcome("status", "--json").json["mailbox"]["failure"]


def test_a_webhook_without_a_secret(faults, telegram, monkeypatch):
    monkeypatch.setenv("OUTCOME_WEBHOOK_URL", telegram.url)

    assert "OUTCOME_WEBHOOK_SECRET" in faults()["failed settings"]


@on_postgres
def test_a_database_that_is_away(database, faults, postgres):
    postgres.stop()
    try:
        assert "server runs" in faults()["failed database"]
    finally:
        postgres.start()


def test_a_database_from_a_newer_release(faults, home):
    faults()
    run_sql(home, "UPDATE alembic_version SET version_num = '9999'")

    assert "Install the newest" in faults()["failed database"]


def test_a_file_that_is_no_database(faults, home):
    home.ledger.write_text("notes\n" * 100)

    assert "outcome restore" in faults()["failed database"]


def test_a_damaged_page(faults, outcome, home):
    outcome("add", "The quote")
    with closing(sqlite3.connect(home.ledger)) as db:
        [page] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'entries'").fetchone()
        [size] = db.execute("PRAGMA page_size").fetchone()
    with home.ledger.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)

    assert "outcome restore" in faults()["failed ledger"]
    for command in ("list", "backup"):
        assert outcome(command).err.endswith("Run: outcome doctor\n")


def test_a_row_deleted_behind_the_programs_back(faults, outcome, home):
    outcome("add", "The quote")
    outcome("label", 1, "positive")
    run_sql(home, "DELETE FROM entries")

    assert "names a missing row of entries" in faults()["failed ledger"]


@on_both
def test_wrong_tallies_are_mended_by_the_fix_that_is_named(app, faults, outcome, project):
    write_skill(project, "pitch")
    outcome("record", "pitch", "--source", "verify", "--status", "completed")
    with app.ledger.write() as db:
        db.exec_driver_sql("UPDATE tallies SET helped = 9")

    assert "outcome doctor --recount" in faults()["failed ledger"]
    assert faults("--recount") == {}


def test_a_revoked_token_is_told_from_an_outage(faults, telegram):
    telegram.fail("getMe", Fault())
    assert "network" in faults()["failed token"]

    telegram.token = "1:new"
    assert "BotFather" in faults()["failed token"]


@on_both
def test_token_and_hook_may_be_elsewhere_only_if_the_ledger_is_shared(database, faults, home):
    home.env_file.unlink()
    installer.uninstall("claude", home.user)

    grade = "warning" if database == "postgres" else "failed"
    assert list(faults()) == [f"{grade} token", f"{grade} hook"]


def test_nobody_has_paired(faults, home):
    save_setting(home, "allowed_users", "")

    assert "open the link" in faults()["failed chat"]


def test_an_unknown_chat_is_told_from_an_outage(faults, telegram, monkeypatch):
    telegram.fail("getChat", Fault())
    assert "network" in faults()["failed chat"]

    monkeypatch.setenv("OUTCOME_CHAT_ID", "-55")
    assert "Chat not found" in faults()["failed chat"]


def test_a_group_that_became_a_supergroup_is_followed(outcome, telegram):
    telegram.open_chat(-100)
    telegram.fail("getChat", Fault(400, "Bad Request: upgraded", migrate_to=-100))

    assert "Group 100" in outcome("doctor").out


def test_a_blocked_bot_shows_by_its_last_digest(faults, open_app):
    app = open_app()
    delivery.settle(app, delivery.claim(app), delivery.Delivery.REFUSED, "bot was blocked")

    assert "bot was blocked" in faults()["failed chat"]


@on_postgres
def test_a_stopped_bot_is_warned_of_unless_another_sends_the_digests(app, faults, home, clock):
    aged(home.heartbeat, 600)
    assert "outcome serve" in faults()["warning bot"]

    clock.now = utc_now()
    delivery.settle(app, delivery.claim(app), delivery.Delivery.SENT)
    assert faults() == {}


def test_a_hook_whose_python_is_gone(faults, home, project, monkeypatch):
    with monkeypatch.context() as then:
        then.setattr("sys.executable", str(project / "old-venv" / "python"))
        installer.install("codex", project, home.path)

    assert (
        f"cd {project} && outcome hook install --harness codex --project" in faults()["failed hook"]
    )


def test_codex_must_trust_the_very_command(faults, home):
    file = installer.install("codex", home.user, home.path)
    assert "trust" in faults()["warning hook"]

    command = json.dumps(installed_command("codex", home.user))
    hook = f'{{"async":false,"command":{command},"timeout":600,"type":"command"}}'
    digest = sha256(f'{{"event_name":"stop","hooks":[{hook}]}}'.encode()).hexdigest()
    trust = f'[hooks.state."{file}:stop:0:0"]\ntrusted_hash = "sha256:{digest}"\n'
    file.with_name("config.toml").write_text(trust)
    assert faults() == {}

    file.write_text(file.read_text().replace("|| true", "|| :"))
    assert "trust" in faults()["warning hook"]


def test_a_hook_that_a_plugin_brings_counts_while_the_plugin_is_on(faults, home):
    settings, plugin = home.user / ".claude/settings.json", home.user / "sales"
    (plugin / "hooks").mkdir(parents=True)
    settings.rename(plugin / "hooks" / "hooks.json")
    listing = settings.parent / "plugins" / "installed_plugins.json"
    listing.parent.mkdir()
    listing.write_text(json.dumps({"plugins": {"sales@local": [{"installPath": str(plugin)}]}}))
    assert faults() == {}

    settings.write_text(json.dumps({"enabledPlugins": {"sales@local": False}}))
    assert "not installed" in faults()["failed hook"]


def test_codex_with_its_hooks_switched_off(faults, home):
    file = installer.install("codex", home.user, home.path)
    file.with_name("config.toml").write_text("[features]\nhooks = false\n")

    assert "[features]" in faults()["failed hook"]


def test_gemini_in_a_container(faults, home, monkeypatch):
    installer.install("gemini", home.user, home.path)
    monkeypatch.setenv("GEMINI_SANDBOX", "docker")

    assert "outcome backfill" in faults()["warning hook"]


def test_a_projects_hook_that_an_agent_started_here_would_not_see(
    faults, home, project, monkeypatch
):
    for folder in (".git", "sales"):
        (project / folder).mkdir()
    installer.install("gemini", project, home.path)
    assert faults() == {}

    monkeypatch.chdir(project / "sales")
    assert "--harness gemini --project" in faults()["warning hook"]
    installer.install("gemini", project / "sales", home.path)
    assert faults() == {}


@pytest.mark.parametrize(("command", "grade"), [("sh", "warning"), ("/gone/outcome", "failed")])
def test_a_server_that_was_registered_by_hand(faults, outcome, home, command, grade):
    servers = {"mcpServers": {"outcome": {"command": command, "args": ["mcp"]}}}
    (home.user / ".claude.json").write_text(json.dumps(servers))
    assert "outcome mcp install --harness claude" in faults()[f"{grade} mcp"]

    outcome("mcp", "install")
    assert faults() == {}


def test_a_sqlite_that_is_too_old(faults, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 0))

    assert "3.35" in faults()["failed database"]


def test_a_bot_that_telegram_cannot_reach(faults, home):
    heartbeat.beat(home, "Telegram cannot reach the webhook.")

    assert "OUTCOME_WEBHOOK_URL" in faults()["failed bot"]


def test_a_hook_that_feeds_another_ledger(faults, home, tmp_path):
    installer.install("claude", home.user, tmp_path)

    assert "another OUTCOME_HOME" in faults()["failed hook"]


def test_a_hook_that_reads_other_settings(faults, home, tmp_path):
    installer.install("claude", home.user, home.path, tmp_path / "old.env")

    assert "old.env" in faults()["failed hook"]


def test_a_database_that_only_this_shell_knows(faults, tmp_path, monkeypatch):
    monkeypatch.setenv("OUTCOME_DATABASE_URL", f"sqlite:///{tmp_path}/other.sqlite")

    assert "another ledger" in faults()["warning hook"]


@pytest.mark.parametrize(
    ("harness", "settings"),
    [("claude", {"disableAllHooks": True}), ("gemini", {"hooksConfig": {"enabled": False}})],
)
def test_a_harness_that_runs_no_hooks(faults, home, harness, settings):
    file = installer.install(harness, home.user, home.path)
    file.write_text(json.dumps(json.loads(file.read_text()) | settings))

    assert "turns off every hook" in faults()["failed hook"]


@pytest.mark.parametrize(
    "stored", [{"roots": 5}, {"preferences": {"/": 3}}, {"preferences": {"/": {"never": "pay"}}}]
)
def test_project_choices_that_were_edited_into_another_shape(faults, outcome, home, stored):
    home.projects.write_text(json.dumps(stored))

    assert "projects.json is damaged" in faults()["failed hook"]
    assert "projects.json is damaged" in outcome("project").err


def test_a_port_that_is_no_number(faults, monkeypatch):
    monkeypatch.setenv("OUTCOME_DATABASE_URL", "postgres://127.0.0.1/ledger?port=abc")

    assert "host or port" in faults()["failed database"]


def test_a_ledger_that_was_cut_short(faults, home):
    faults()
    os.truncate(home.ledger, 9000)

    assert "outcome restore" in faults()["failed ledger"]


def test_a_machine_whose_zone_is_unknown(faults, monkeypatch):
    monkeypatch.delenv("OUTCOME_TIMEZONE")
    monkeypatch.setenv("TZ", "Nowhere/Else")
    monkeypatch.setattr("tzlocal.unix._cache_tz", None)

    assert "OUTCOME_TIMEZONE" in faults()["failed settings"]


def test_harness_settings_that_cannot_be_read(faults, home):
    (home.user / ".claude" / "settings.json").write_text("{")

    assert "not valid JSON" in faults()["warning hook"]


def test_a_hook_that_has_gone_quiet_or_never_fired(faults, home):
    aged(home.last_fired, 20 * DAY)
    assert "20 days ago" in faults()["warning hook"]

    home.last_fired.unlink()
    assert "never" in faults()["warning hook"]


def test_only_the_hooks_recent_errors_count(faults, home):
    home.errors.write_text('{"ts": "2020-01-01T00:00:00+00:00", "error": "old"}\n{"ts": "20\n')
    assert faults() == {}

    errorlog.log_error(home, "read", "No transcript.")
    assert "1 error in a day. The last: No transcript." in faults()["warning hook"]


def test_a_turn_is_stuck_only_after_a_while(faults, home):
    aged(home.spool / "1-1.claude.entry", 5)
    assert faults() == {}

    aged(home.spool / "1-1.claude.entry", 3600)
    assert "outcome sync" in faults()["failed spool"]


def test_a_rejected_turn(faults, home):
    (home.spool / "1-1.claude.entry.rejected").touch()

    assert "could not be stored" in faults()["failed spool"]


def test_copies_of_a_skill_that_differ(faults, project):
    write_skill(project, "pitch")
    write_skill(project, "pitch", harness=".codex")
    assert faults() == {}

    write_skill(project, "pitch", "Be bold.", harness=".codex")
    assert ".claude/skills/pitch, .codex/skills/pitch" in faults()["warning skills"]


def test_damaged_local_files(faults, home):
    home.model.write_text("{")
    home.projects.write_text("{")

    assert list(faults()) == ["failed hook", "warning classifier"]


def test_drafts_that_are_nobodys_in_a_team_wait_for_join(outcome, faults, open_app, home, tmp_path):
    outcome("add", "Quote for Coho")
    assert "outcome join" not in outcome("status").out

    shared = SecretStr(f"sqlite:///{home.ledger}")
    open_app(Home(tmp_path / "desk").create(), database_url=shared, owner=OWNER)

    assert "1 draft of this machine. Run: outcome join" in outcome("status").out
    assert outcome("status", "--json").json["awaiting_join"] == 1
    assert any("which has 1 draft" in said for said in faults().values())
