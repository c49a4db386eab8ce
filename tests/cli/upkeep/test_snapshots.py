from tests.support.files import make_clone, write_skill


def test_a_listed_text_can_be_saved_and_the_skill_stays(outcome, project):
    for text in ("One.", "Two."):
        file = write_skill(project, "deploy", text)
        listed = outcome("snapshots", "list", "deploy", "--json").json
    first = listed[0]["fingerprint"][:7]
    assert first in outcome("snapshots", "list", "deploy").out
    assert outcome("snapshots", "save", "deploy", first, "old").out == "Wrote 1 file to old.\n"
    assert ("One." in (project / "old/SKILL.md").read_text(), "Two." in file.read_text()) == (
        True,
    ) * 2
    refusal = outcome("snapshots", "save", "deploy", "v9", "other")
    assert (refusal.code, first in refusal.err) == (1, True)


def test_a_command_in_a_clone_that_is_behind_says_so(outcome, project, tmp_path, monkeypatch):
    for root, text in [(project, "One."), (tmp_path / "b", "One."), (tmp_path / "b", "Two.")]:
        write_skill(make_clone(root, "git@example.com:acme/site.git"), "deploy", text)
        monkeypatch.chdir(root)
        assert outcome("rank").err == ""
    monkeypatch.chdir(project)
    assert "behind on deploy" in outcome("rank").err
