"""Learning from the reviews how long to wait."""

import pytest

from core.entries.history import Act
from core.review import answers, windows
from core.surfaces import Surface
from tests.support.entries import add
from tests.support.marks import on_both


@on_both
def test_later_taps_propose_a_longer_window(app):
    for _ in range(windows.MIN_HINTS):
        assert windows.overview(app)[1] == []
        entry = add(app, days_ago=14)
        answers.answer(
            app, answers.Answer(entry.id, Act.LATER, "2026-03-18T12:00+00:00"), "someone"
        )
    assert windows.overview(app)[1] == [windows.Proposal(Surface.PROPOSAL, 28, 14, 3)]


@on_both
def test_labels_given_when_asked_propose_nothing(app):
    for _ in range(5):
        add(app, days_ago=60, outcome="positive")
    assert windows.overview(app)[1] == []


@pytest.mark.parametrize(
    ("waits", "days"),
    [
        ([1, 2, 2, 4, 6], 14),
        ([1, 2, 3, 9, 12, 25], 14),
        ([1, 2, 3, 4], None),
        ([1, 2, 3, 4, 5, 20, 25], None),
    ],
)
def test_replies_that_come_early_propose_a_shorter_window_whatever_the_silences(app, waits, days):
    for _ in range(12):
        add(app, surface=Surface.OUTREACH, days_ago=40, outcome="neutral")
    for wait in waits:
        add(app, surface=Surface.OUTREACH, days_ago=wait, outcome="positive")
    with app.ledger.read() as db:
        assert [offer.days for offer in windows.shorter(db, None)] == [days] * bool(days)
