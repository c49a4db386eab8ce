import pytest

from core.entries import queries
from hook import delivery
from tests.support.agent import Agent, wait_for_workers


@pytest.fixture
def agent(home, project):
    yield Agent(home, project)
    wait_for_workers(home)


@pytest.fixture
def synced(app):
    """Syncs, and returns all the entries."""

    def synced():
        assert delivery.sync(app).problems == []
        return list(queries.every(app))

    return synced
