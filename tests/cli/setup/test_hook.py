"""`hook`, `sync` and `project`."""

import pytest

from core.classifier.phrases import MAX_PHRASES
from core.harnesses import harness_keys, harness_named
from hook import installer, spool
from tests.support.agent import (
    CODING_REPLY,
    CODING_REQUEST,
    EMAIL,
    EMAIL_REQUEST,
    Agent,
    installed_command,
)
from tests.support.files import write_skill
from tests.support.marks import on_both


@pytest.fixture
def agent(home, project):
    return Agent(home, project)


def is_caught(home, folder, clock, *texts):
    before = len(spool.waiting(home, spool.ENTRY))
    Agent(home, folder).finish(clock.now, *texts)
    return len(spool.waiting(home, spool.ENTRY)) > before


def clone(folder, remote):
    (folder / ".git").mkdir(parents=True)
    (folder / ".git" / "config").write_text(f'[remote "origin"]\n\turl = {remote}\n')
    return folder


@pytest.mark.parametrize("harness", harness_keys())
def test_the_hook_is_installed_and_removed(outcome, home, harness):
    installed = outcome("hook", "install", "--harness", harness)
    assert harness_named(harness).setup.advice in installed.out
    assert str(home.path) in installed_command(harness, home.user)

    assert outcome("hook", "uninstall", "--harness", harness, "--json").json["removed"]
    assert installed_command(harness, home.user) is None
    assert "was not in" in outcome("hook", "uninstall", "--harness", harness).out


def test_the_dry_turn_leaves_no_trace_and_predictions_are_opt_in(outcome, home):
    assert outcome("hook", "install", "--predict", "--json").json["predict"]
    assert not any(path.exists() for path in (home.ledger, home.last_fired, home.projects))


def test_a_hook_that_fails_its_dry_turn_is_not_installed(outcome, home, tmp_path, monkeypatch):
    monkeypatch.setattr(installer, "_FOREGROUND", tmp_path / "gone.py")

    refused = outcome("hook", "install")

    assert (refused.code, "dry turn" in refused.err) == (1, True)
    assert not (home.user / ".claude").exists()


@pytest.mark.parametrize(("harness", "is_here_too"), [("claude", True), ("codex", False)])
def test_a_projects_hook_goes_wherever_the_agent_would_look(
    outcome, home, project, monkeypatch, harness, is_here_too
):
    (clone(project, "") / "src").mkdir()
    monkeypatch.chdir(project / "src")

    def installed():
        return [
            bool(installed_command(harness, one)) for one in (home.user, project, project / "src")
        ]

    outcome("hook", "install", "--harness", harness, "--project")
    assert installed() == [False, True, is_here_too]
    outcome("hook", "uninstall", "--harness", harness, "--project")
    assert not any(installed())


def test_the_hook_is_told_of_a_settings_file_elsewhere(outcome, home, tmp_path, monkeypatch):
    monkeypatch.setenv("OUTCOME_ENV_FILE", str(tmp_path / "work.env"))

    outcome("hook", "install")

    assert str(tmp_path / "work.env") in installed_command("claude", home.user)


@on_both
def test_sync_delivers_once_and_publishes_the_projects_skills(
    outcome, database, agent, project, clock
):
    write_skill(project, "haggle")
    agent.finish(clock.now)

    assert outcome("sync").out == "Delivered 1 entry and carried out 0 decisions.\n"
    assert outcome("sync", "--json").json["delivered"] == 0
    assert outcome("add", "A quote", "--skill", "haggle").code == 0


def test_sync_names_a_turn_that_keeps_failing_and_retries_it(outcome, database, agent, home, clock):
    (home.spool / "1-1.claude.entry").write_text("{")
    failed = outcome("sync")
    assert failed.code == 1
    assert f"1 turn set aside in {home.spool}" in failed.err

    agent.finish(clock.now)
    [sound] = spool.waiting(home, spool.ENTRY)
    sound.replace(*spool.waiting(home, spool.REJECTED))
    assert outcome("sync", "--json").json["delivered"] == 1


def test_sync_masks_turns_even_when_the_ledger_cannot_be_opened(outcome, agent, home, monkeypatch):
    monkeypatch.setenv("OUTCOME_DATABASE_URL", "mysql://unsupported")
    (home.spool / f"{2 * 10**18}-1.claude.turn").write_bytes(agent.turn())

    assert outcome("sync").code == 1
    assert [file.suffix for file in home.spool.iterdir()] == [spool.ENTRY]


def test_a_project_that_opted_out_leaves_no_trace(outcome, agent, home, project, clock):
    assert "Capture  off" in outcome("project", "--no-capture").out
    agent.log("stake_classified", clock.now, stake="high")
    agent.finish(clock.now)
    assert list(home.spool.iterdir()) == []

    outcome("project", "--capture")
    assert is_caught(home, project, clock)


def test_an_opt_out_covers_the_projects_other_clones(outcome, home, project, tmp_path, clock):
    clone(project, "git@example.com:acme/site.git")
    outcome("project", "--no-capture")

    assert not is_caught(home, clone(tmp_path / "b", "https://example.com/acme/site"), clock)
    assert is_caught(home, clone(tmp_path / "c", "https://example.com/acme/shop"), clock)


def test_an_opt_out_reaches_down_until_a_project_opts_in(
    outcome, home, project, clock, monkeypatch
):
    inner = clone(project / "client", "")
    monkeypatch.chdir(inner)
    outcome("project", "--always", "June")
    monkeypatch.chdir(project)
    outcome("project", "--no-capture")
    assert not is_caught(home, inner, clock)

    monkeypatch.chdir(inner)
    assert outcome("project", "--capture", "--json").json["always"] == ["june"]
    assert is_caught(home, inner, clock)


def test_phrases_overrule_the_classifier(outcome, home, project, clock):
    outcome("project", "--always", "Leap  Years", "--never", "june booking")

    assert is_caught(home, project, clock, CODING_REQUEST, CODING_REPLY)
    assert not is_caught(home, project, clock, EMAIL_REQUEST, EMAIL)


def test_a_phrase_can_change_sides_and_be_forgotten(outcome):
    outcome("project", "--always", "rota", "--always", "board", "--always", "ROTA")

    shown = outcome("project", "--never", "Rota", "--forget", "BOARD", "--json").json

    assert (shown["always"], shown["never"]) == ([], ["rota"])


@pytest.mark.parametrize(
    "options",
    [
        ["--always", " "],
        ["--never", "x" * 201],
        ["--forget", "unheard of"],
        [f"--always={number}" for number in range(MAX_PHRASES + 1)],
    ],
)
def test_a_bad_phrase_changes_nothing(outcome, home, options):
    refused = outcome("project", "--no-capture", *options)

    assert (refused.code, refused.err.count("\n")) == (1, 1)
    assert not home.projects.exists()
