import pytest

from bot.refusals import PRIVATE
from cli.demo.fake_telegram import FakeTelegram
from tests.support.crawl import has_next_step
from tests.support.phone import Phone


@pytest.fixture
def telegram():
    """A test fails if the bot asks for anything that Telegram would refuse."""
    with FakeTelegram() as server:
        yield server
    assert server.refusals == []


@pytest.fixture
def phone(telegram, app):
    """A test fails if it leaves anyone but a stranger on a screen with no next step."""
    phone = Phone(telegram, app)
    yield phone
    phone.stop_bot()
    screens = (m for m in telegram.sent if not m.file and PRIVATE not in m.text)
    assert [screen.text for screen in screens if not has_next_step(screen)] == []
