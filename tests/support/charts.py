"""For tests that read the chat's words. Import `no_charts` into a test module to use it."""

import pytest


@pytest.fixture
def no_charts(monkeypatch):
    """A chart takes seconds, and may arrive between any two messages."""
    monkeypatch.setattr("bot.skills.score_handlers.is_worth_drawing", lambda _: False)
