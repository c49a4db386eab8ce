import pytest

from core.store.tables import drafts
from tests.support.files import write_skill


@pytest.fixture
def play(agent, project, clock):
    for name in ("pitch", "launch", "nudge", "deploy", "improve-skill"):
        write_skill(project, name, f"How to {name}.")

    def play(*turns, by=agent):
        for request, reply, *options in turns:
            clock.advance(minutes=1)
            by.finish(clock.now, request, reply, **(options[0] if options else {}))

    return play


@pytest.fixture
def asked_of(app):
    """The request of each of an entry's drafts."""

    def asked_of(entry):
        with app.ledger.read() as db:
            rows = db.execute(drafts.select().filter_by(entry_id=entry.id).order_by("id"))
            return [row.request for row in rows]

    return asked_of
