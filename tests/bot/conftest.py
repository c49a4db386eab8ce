import pytest

from bot.standin import StandIn
from tests.support.phone import Phone


@pytest.fixture
def telegram():
    """A test fails if the bot asks for anything that Telegram would refuse."""
    with StandIn() as server:
        yield server
    assert server.refusals == []


@pytest.fixture
def phone(telegram, app):
    phone = Phone(telegram, app)
    yield phone
    phone.stop_bot()
