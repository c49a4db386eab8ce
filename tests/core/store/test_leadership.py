import subprocess
import sys
import time

import pytest

from core.errors import LedgerUnavailableError
from core.store.leadership import Leadership
from tests.support.marks import on_both, on_postgres

LEAD_UNTIL_KILLED = """
from core.app import App
from core.home import Home
from core.store.leadership import Leadership
lead = Leadership(App.open(Home.locate()).ledger)
print(lead.hold(), flush=True)
input()
"""


@pytest.fixture
def bots(database, open_app):
    both = [Leadership(open_app().ledger) for _ in range(2)]
    yield both
    for bot in both:
        bot.release()


def takes_over(bot):
    """Postgres frees a lock a moment after its connection has closed."""
    for _ in range(500):
        if bot.hold():
            return True
        time.sleep(0.02)
    return False


@on_both
def test_one_leads_and_the_other_takes_over_when_it_lets_go(bots):
    first, second = bots
    assert [first.hold(), second.hold(), first.hold(), second.hold()] == [True, False] * 2

    first.release()

    assert takes_over(second)
    assert not first.hold()


@on_both
def test_a_killed_leader_frees_the_lead(bots):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", LEAD_UNTIL_KILLED], **pipes) as leader:
        assert leader.stdout.readline() == b"True\n"
        assert not bots[0].hold()
        leader.kill()

    assert takes_over(bots[0])


@on_postgres
def test_a_leader_that_lost_its_connection_knows_it_and_stands_by(bots, postgres):
    first, second = bots
    assert first.hold()
    postgres.stop()
    postgres.start()

    assert second.hold()
    with pytest.raises(LedgerUnavailableError):
        first.hold()
    assert not first.hold()
