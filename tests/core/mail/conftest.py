import pytest

from tests.support.mail_desk import Desk, Maildir


@pytest.fixture
def desk(app, tmp_path):
    return Desk(app, Maildir(tmp_path / "Maildir"))
