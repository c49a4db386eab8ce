"""`reconcile`, `fork` and `undo`."""

import errno

import pytest

from core.snapshots import rewriting
from tests.support.files import write_skill
from tests.support.workshop import PASS, Workshop

pytestmark = pytest.mark.usefixtures("database")


@pytest.fixture
def me(app, project):
    (project / ".codex").mkdir()
    write_skill(project, "deploy")
    return Workshop(app, project)


def actions(result):
    return [(row["action"], row["execution"]) for row in result.json["decisions"]]


def test_all_reaches_other_projects_as_their_files_are_now(outcome, me, tmp_path, monkeypatch):
    me.verify("deploy", PASS, PASS)
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path / "other")
    assert outcome("rank", "--json").json["ranking"] == []
    assert outcome("rank", "--all", "--json").json["ranking"][0]["project"] == "acme"
    assert actions(outcome("reconcile", "--all", "--json")) == [("install", "dry-run")]
    me.write("deploy", "Edited.")
    assert actions(outcome("reconcile", "--all", "--json")) == [("hold", "dry-run")]


def test_reconcile_previews_applies_and_is_undone(outcome, me, project):
    copy = project / ".codex/skills/deploy"
    me.results("deploy", 2, 2, days_ago=3_000)
    preview = outcome("reconcile").out
    assert "adds .codex/skills/deploy" in preview
    assert "may be luck" in preview
    assert not copy.exists()
    assert actions(outcome("reconcile", "--apply", "--json")) == [("install", "applied")]
    assert copy.exists()
    assert "removes .codex/skills/deploy" in outcome("undo", "deploy").out
    assert not copy.exists()
    assert actions(outcome("reconcile", "--redo", "--json")) == [("install", "dry-run")]


def test_copies_that_differ_are_reported_until_an_install_levels_them(outcome, me, project):
    write_skill(project, "deploy", "Another text.", ".codex")
    assert ".codex/skills/deploy differs" in outcome("reconcile").out
    me.verify("deploy", PASS, PASS)
    assert "differs" not in outcome("reconcile", "--apply").out


def test_an_install_that_cannot_be_written_fails_the_command(outcome, me, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    me.verify("deploy", PASS, PASS)
    monkeypatch.setattr(rewriting, "carry_out", full_disk)
    result = outcome("reconcile", "--apply")
    assert result.code == 1
    assert "could not be written" in result.err


def test_a_fork_decides_by_other_thresholds_and_can_be_applied_and_undone(outcome, me):
    me.verify("deploy", PASS)
    fork = ("fork", "--install-min-helped", 1, "--install-margin", 1)
    assert "deploy hold install" in " ".join(outcome(*fork).out.split())
    assert actions(outcome("reconcile", "--json")) == [("hold", "dry-run")]
    assert actions(outcome(*fork, "--apply", "--json")) == [("install", "applied")]
    assert actions(outcome("undo", "deploy", "--json")) == [("undo", "applied")]
