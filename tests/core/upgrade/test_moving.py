"""Restoring a backup on a new laptop."""

import pytest
from pydantic import SecretStr

from core import backups
from core.home import Home
from tests.support.files import write_skill
from tests.support.workshop import PASS, Workshop


def with_skills(app):
    someone = Workshop(app, app.home.user / "work/site")
    write_skill(app.home.user, "mail")
    someone.write("quote")
    return someone


@pytest.fixture
def backup(app):
    old = with_skills(app)
    for name in ("mail", "quote"):
        old.verify(name, PASS)
    return backups.save(app).file


@pytest.fixture
def new_home(tmp_path):
    return Home(tmp_path / "laptop/outcome", tmp_path / "laptop").create()


def helped(someone):
    return [score.current.helped for score in someone.rank()]


def test_records_come_back_under_another_home_folder_and_before_the_files_do(
    backup, open_app, new_home
):
    app = open_app(new_home)
    assert backups.restore(app, backup).succeeds
    assert helped(with_skills(app)) == [1, 1]


@pytest.mark.parametrize("has_files", [True, False])
def test_on_a_shared_database_only_a_machine_with_the_files_takes_over(
    backup, open_app, new_home, postgres, has_files
):
    app = open_app(new_home, database_url=SecretStr(postgres.create_database()))
    if has_files:
        with_skills(app)
    backups.restore(app, backup)
    assert helped(with_skills(app)) == [1, 1] * has_files
