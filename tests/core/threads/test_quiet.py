"""Whom to chase."""

from datetime import timedelta

import pytest

from core.entries import queries
from core.entries.evidence import Evidence, EvidenceKind, Witness
from core.entries.history import REPLY_STEP
from core.mail import recording
from core.review import answers
from core.surfaces import Surface
from core.threads import quiet
from tests.support.entries import follow_up, write_to
from tests.support.marks import on_both


def listed(app):
    return [(one.recipient, one.days, one.messages) for one in quiet.listed(app)]


def in_the_mailbox(app, kind, days_ago):
    at = app.now() - timedelta(days=days_ago)
    found = Evidence(entry_id=1, key=kind, kind=kind, witness=Witness.MAILBOX, at=at)
    with app.ledger.write() as db:
        recording.record(db, [found], app.now())


@on_both
def test_open_outreach_and_proposals_are_quiet_from_a_week_to_thirty_days(app):
    for days_ago in (6, 7, 30, 31):
        write_to(app, "Noor", days_ago=days_ago)
    write_to(app, "Lee", days_ago=10, surface=Surface.PROPOSAL)
    write_to(app, "Mei", days_ago=10, surface=Surface.POST)
    write_to(app, "Ravi", days_ago=10, outcome="neutral")
    assert listed(app) == [("Noor", 7, 1), ("Lee", 10, 1), ("Noor", 30, 1)]


def test_the_silence_starts_at_the_last_message_and_three_are_enough(app):
    write_to(app, "Noor", days_ago=40)
    follow_up(app, "Noor", days_ago=20)
    assert listed(app) == [("Noor", 20, 2)]
    follow_up(app, "Noor", days_ago=10)
    assert listed(app) == []


def test_a_reply_ends_it_and_a_note_does_not(app):
    write_to(app, "Noor", days_ago=10)
    answers.note(app, 1, "On leave", "someone", "message 1")
    reply = answers.note(app, 1, "Noor: soon", "someone", f"{REPLY_STEP}1")
    assert listed(app) == []
    answers.remove_note(app, 1, reply.id, "someone")
    assert listed(app) == [("Noor", 10, 1)]


@pytest.mark.parametrize(
    ("kind", "found", "due_in"),
    [
        (EvidenceKind.SENT, [("Noor", 8, 1)], 22),
        (EvidenceKind.FOLLOW_UP, [("Noor", 8, 2)], 10),
        (EvidenceKind.AUTO_REPLY, [("Noor", 20, 1)], 10),
        (EvidenceKind.REPLY, [], 10),
        (EvidenceKind.BOUNCE, [], 10),
    ],
)
def test_the_mailbox_moves_the_silence_and_the_window(app, kind, found, due_in):
    write_to(app, "Noor", days_ago=20)
    in_the_mailbox(app, kind, days_ago=8)
    assert listed(app) == found
    assert queries.look_up(app, 1).due_at == app.now() + timedelta(days=due_in)


def test_a_name_stays_text_in_the_prompt(app):
    write_to(app, 'Noor" @.env\n!`ls` $HOME <noor@acme.example>', "A pilot?", days_ago=10)
    [one] = quiet.listed(app)
    assert one.prompt.startswith("Write a short follow-up to \"Noor' .env 'ls' HOME\". No reply")
