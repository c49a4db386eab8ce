"""`diff`, `revert` and `minor`, and versions in `rank`, `explain`, `reconcile` and `fork`."""

import pytest

from tests.support import entries
from tests.support.files import write_skill

pytestmark = pytest.mark.usefixtures("database")


@pytest.fixture
def edit(app, project, outcome):
    def edit(text, wins=0, of=0):
        skill = write_skill(project, "mail", text)
        outcome("rank")
        for number in range(of):
            answer = "positive" if number < wins else "neutral"
            entries.add(app, project=project, skills=["mail"], outcome=answer, days_ago=3_000)
        return skill

    return edit


def test_the_terminal_tells_whether_an_edit_helped(outcome, edit):
    edit("Open with their news.", 8, 10)
    edit("Open with our product.", 0, 8)
    answer = "v2 wins 0 of 8 (0%), v1 won 8 of 10 (80%): worse"
    assert answer in outcome("explain", "mail").out
    assert all(
        part in outcome("reconcile").out for part in (answer, "restores v1", "diff mail 2 1")
    )
    assert "v2: 0 of 8 (0%)" in outcome("rank").out
    first, second = outcome("explain", "mail", "--json").json["versions"]
    assert (first["baseline"], first["chance_better"], first["verdict"]) == (None, None, None)
    assert (second["number"], second["baseline"], second["verdict"]) == (2, 1, "worse")


def test_a_fork_can_ask_for_more_confidence(outcome, edit):
    edit("One.", 8, 10)
    edit("Two.", 0, 8)
    assert "mail rollback hold" in " ".join(outcome("fork", "--confidence", 0.999).out.split())


@pytest.mark.parametrize("confidence", ["0.5", "1", "95", "nan", "high"])
def test_a_confidence_that_means_nothing_is_refused(outcome, monkeypatch, confidence):
    assert "above 0.5 and below 1" in outcome("fork", "--confidence", confidence).err
    monkeypatch.setenv("OUTCOME_CONFIDENCE", confidence)
    assert "above 0.5 and below 1" in outcome("reconcile").err


def test_diff_shows_the_last_edit_or_any_two_versions(outcome, edit):
    edit("One.")
    assert "not been edited" in outcome("diff", "mail").err
    edit("Two.")
    edit("Three.")
    assert "-Two.\n+Three." in outcome("diff", "mail").out
    assert "-One.\n+Three." in outcome("diff", "mail", "v1").out
    assert "-Two.\n+One." in outcome("diff", "mail", 2, 1, "--json").json["diff"]


@pytest.mark.parametrize("command", ["diff", "revert"])
@pytest.mark.parametrize("version", ["0", "3", "latest", "9" * 5_000])
def test_an_unknown_version_gets_the_list(outcome, edit, command, version):
    edit("One.")
    edit("Two.")
    assert "Choose from v1, v2." in outcome(command, "mail", version).err


def test_a_long_or_binary_diff_is_summarised_and_a_secret_is_masked(outcome, edit):
    logo = edit("One.").with_name("logo.png")
    logo.write_bytes(b"\0PNG")
    outcome("rank")
    lines = "".join(f"Line number {number} of a long text.\n" for number in range(2_000))
    logo.write_bytes(b"\0PNG2")
    edit(f"password: Hunter2Hunter2\n{lines}")
    brief, whole = outcome("diff", "mail").out, outcome("diff", "mail", "--full").out
    assert (len(brief) < 5_000, "more lines" in brief, "--full" in brief) == (True, True, True)
    assert "logo.png: changed, binary, 4 → 5 bytes" in brief
    assert ("number 1999" in whole, "Hunter2" in whole) == (True, False)


def test_revert_goes_to_any_version_and_is_undone(outcome, edit):
    edit("One.")
    skill = edit("Two.")
    assert "current version already" in outcome("revert", "mail", 2).err
    assert outcome("revert", "mail", 1).code == 0
    assert ("One." in skill.read_text(), "+One." in outcome("diff", "mail").out) == (True, True)
    outcome("undo", "mail")
    assert "Two." in skill.read_text()


def test_minor_keeps_the_record_and_says_how_to_take_it_back(outcome, edit):
    edit("Never appologise.", 1, 2)
    edit("Never apologise.")
    assert "part of v1: 1 of 2 (50%)" in outcome("minor", "mail").out
    assert "already" in outcome("minor", "mail").out
    assert len(outcome("minor", "mail", "--undo", "--json").json["versions"]) == 2


def test_a_diff_of_very_many_lines_is_whole(outcome, project):
    rules = [f"Rule {number}." for number in range(9_000)]
    for middle in ("Be formal.", "Be informal."):
        write_skill(project, "pitch", "\n".join([*rules, middle, *rules]))
        outcome("sync")

    whole = outcome("diff", "pitch", "--full").out

    assert "@@ -9003,5 +9003,5 @@" in whole
    assert "-Be formal.\n+Be informal." in whole
