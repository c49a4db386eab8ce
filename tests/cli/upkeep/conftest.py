import pytest

from bot.standin import StandIn


@pytest.fixture(autouse=True)
def telegram(home, monkeypatch):
    """Always on, so that no command here can reach for the real Telegram."""
    with StandIn() as stand_in:
        monkeypatch.setenv("OUTCOME_TELEGRAM_API_URL", stand_in.url)
        yield stand_in
