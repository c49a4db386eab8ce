"""Entries for tests that start after the capture."""

import uuid
from datetime import timedelta

from core.entries import queries
from core.entries.history import Act
from core.entries.model import Origin
from core.intake import drafts, storing
from core.intake.composing import made_safe
from core.intake.model import NewEntry
from core.review import answers
from core.skills.publish import visit
from core.surfaces import Surface
from core.threads import joining


def draft(app, text="Quote for Contoso", *, days_ago=20, **fields):
    """A proposal, so it is due after 14 days."""
    usual = {
        "key": uuid.uuid4().hex,
        "origin": Origin.HOOK,
        "timestamp": app.now() - timedelta(days=days_ago),
        "surface": Surface.PROPOSAL,
        "summary": "",
        "output": text,
    }
    return NewEntry(**usual | fields)


def add(app, *text, project=None, skills=(), outcome=None, **fields):
    entry = made_safe(draft(app, *text, **fields))
    stored = storing.add(app, entry, project and visit(app, project), skills)
    if outcome:
        answers.answer(app, answers.Answer(stored.id, Act.LABEL, outcome), "someone")
    return queries.look_up(app, stored.id)


def add_many(app, number, **fields):
    new = [draft(app, summary=f"Quote number {n}.", **fields) for n in range(1, number + 1)]
    with app.ledger.write() as db:
        storing.insert(db, new, None)


def add_merge(app, firms=None, **fields):
    """One turn's emails, from one template."""
    firms = firms or {"Dana": "Acme", "Lee": "Globex", "Priya": "Initech"}
    template = "Subject: A short pilot\n\nHi {},\n\nI saw that {} is growing. Thursday?\n\nSam"
    return [
        add(app, template.format(name, firm), recipient=name, batch="merge", **fields)
        for name, firm in firms.items()
    ]


def write_to(app, person, text="Shall we talk about a pilot?", *, follows_up=False, **fields):
    """An email, put into its thread as the hook does. `person` may be "Dana at Acme"."""
    usual = {"surface": Surface.OUTREACH, "request": f"Write to {person}."}
    entry = add(app, text, **usual | {"recipient": person.partition(" at ")[0]} | fields)
    with app.ledger.write() as db:
        joining.place(db, app, [joining.Arrival(entry.id, follows_up)])
    return queries.look_up(app, entry.id)


def follow_up(app, person, text="Any thoughts on my note?", **fields):
    return write_to(app, person, text, follows_up=True, **fields)


def threads(app):
    return [entry.thread for entry in queries.every(app)]


def reword(app, entry, text):
    """As the hook does, once it has taken a draft for a revision of the entry."""
    new = made_safe(draft(app, text, days_ago=0))
    with app.ledger.write() as db:
        drafts.reword(db, entry.id, new)
    return queries.look_up(app, entry.id)


def outcomes(app):
    return [entry.outcome for entry in queries.every(app)]
