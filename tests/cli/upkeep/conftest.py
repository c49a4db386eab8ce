import pytest

from cli.demo.fake_telegram import FakeTelegram


@pytest.fixture(autouse=True)
def telegram(home, monkeypatch):
    """Always on, so that no command here can reach for the real Telegram."""
    with FakeTelegram() as stand_in:
        monkeypatch.setenv("OUTCOME_TELEGRAM_API_URL", stand_in.url)
        yield stand_in
