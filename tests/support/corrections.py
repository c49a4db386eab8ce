"""Emails that the user had reworded."""

from core.entries import queries
from core.intake import drafts
from core.intake.composing import made_safe
from tests.support.drafts import mail, pitch
from tests.support.entries import draft, write_to


def shortened(app, project, skill, names, request="shorter", *, days_ago=0, **fields):
    """One email to each person, and one rewording of it."""
    ids = []
    for name in names:
        credit = {"project": project, "skills": [skill]}
        entry = write_to(app, name, pitch(name, "Coho"), days_ago=days_ago, **credit, **fields)
        short = draft(app, mail(name, "Could we talk?"), days_ago=days_ago, correction=request)
        with app.ledger.write() as db:
            drafts.reword(db, entry.id, made_safe(short))
        ids.append(entry.id)
    return [queries.look_up(app.for_errands(), entry_id) for entry_id in ids]
