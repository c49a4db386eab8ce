"""Past turns go through the hook's own pipeline, and add nothing that it has stored."""

from core.skills.publish import visit_project
from hook.capture.pipeline import replay
from hook.capture.spooled_turn import store, unstored
from hook.reading import read_turn
from tests.support.drafts import ASK, BRIEF, MARTA, OMAR

TURNS = [(ASK, MARTA), ("shorter", BRIEF), ("Write a cold email to Omar at Tailspin.", OMAR)]


def played(agent, clock, hooked=()):
    """Each turn and its time. The hook fires only for those whose places are `hooked`."""
    past = []
    for place, texts in enumerate(TURNS):
        clock.advance(minutes=5)
        payload, at = agent.turn(*texts, asked_at=clock.now), clock.now.timestamp()
        past.append((read_turn("claude", payload, at), at))
        if place in hooked:
            agent.stop(payload, clock.now)
    return past


def backfill(app, past):
    for turn in unstored(app, replay(app.home, past, preview=False)):
        store(app, turn, visit_project(app, turn.project))


def test_a_preview_writes_nothing(agent, clock, home):
    past, before = played(agent, clock), set(home.path.rglob("*"))

    turns = replay(home, past, preview=True)

    assert [entry.output for turn in turns for entry in turn.entries] == [MARTA, BRIEF, OMAR]
    assert set(home.path.rglob("*")) == before


def test_a_second_run_adds_nothing_and_the_session_can_go_on(agent, app, clock, play, synced):
    past = played(agent, clock)
    backfill(app, past)
    backfill(app, past)
    play(("Offer Omar Friday.", OMAR.replace("Tuesday", "Friday")))

    assert [(entry.recipient, entry.drafts) for entry in synced()] == [("Marta", 2), ("Omar", 2)]


def test_a_draft_whose_rewording_the_hook_caught_is_not_added(agent, app, clock, synced):
    past = played(agent, clock, hooked=[1])
    synced()
    backfill(app, past)

    assert [entry.output for entry in synced()] == [BRIEF, OMAR]
