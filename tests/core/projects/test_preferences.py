import pytest

from tests.support.files import make_clone


@pytest.fixture
def wish(outcome, monkeypatch):
    def wish(folder, *options):
        folder.mkdir(exist_ok=True)
        monkeypatch.chdir(folder)
        return outcome("project", *options, "--json")

    return wish


def test_the_home_folders_phrases_hold_in_every_project_beside_its_own(wish, home, project):
    for site in (home.user / "site", project):
        wish(site, "--never", "kitchen rota")
        wish(home.user, "--never", "salary")
        assert wish(site).json["never"] == ["salary", "kitchen rota"]
        wish(home.user, "--forget", "salary")
        assert wish(site).json["never"] == ["kitchen rota"]


def test_a_phrase_from_above_can_be_overruled_here_and_is_forgotten_there(wish, home, project):
    wish(home.user, "--never", "salary")
    assert "Forget it there" in wish(project, "--forget", "Salary").err
    shown = wish(project, "--always", "salary").json
    assert (shown["always"], shown["never"]) == (["salary"], [])


def test_a_phrase_that_one_clone_forgets_is_gone_from_the_other(wish, tmp_path):
    one, other = (make_clone(tmp_path / name, "git@example.com:acme/site") for name in "ab")
    wish(one, "--never", "salary")
    wish(other, "--forget", "salary")
    assert wish(one).json["never"] == []
