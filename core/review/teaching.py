"""Teaching this machine's classifier from what people kept and what they voided."""

from pathlib import Path

import sqlalchemy as sa

from core.app import App
from core.classifier import track_record
from core.classifier.examples import Example
from core.classifier.learning import Challenge, challenge
from core.classifier.model import is_outdated, load_model, model_text
from core.entries import queries
from core.entries.model import Entry, Origin, Outcome, Void
from core.errors import OutcomeError
from core.files import write_atomically
from core.home import Home
from core.store.tables import artifacts, entries, entry_skills

_RECENT_CREDITS = 2_000


def train(app: App) -> Challenge:
    examples = [example for entry in queries.every(app) if (example := example_from(entry))]
    result = challenge(examples, load_model(app.home.model)[0])
    if result.winner:
        if app.home.model.exists():
            write_atomically(_previous(app.home), app.home.model.read_bytes())
        else:
            _previous(app.home).unlink(missing_ok=True)
        write_atomically(app.home.model, model_text(result.winner).encode())
    return result


def train_again_if_outdated(app: App) -> None:
    """The answers that taught it are still in the ledger, so nothing that it knew is lost."""
    if is_outdated(app.home.model):
        app.home.model.unlink()
        train(app)


def revert(home: Home) -> bool:
    """Go back one model. True if that is an earlier trained one, False if the shipped one."""
    if not home.model.exists():
        raise OutcomeError("The shipped classifier is in use, so there is nothing to revert.")
    if _previous(home).exists():
        _previous(home).replace(home.model)
        return True
    home.model.unlink()
    return False


def example_from(entry: Entry) -> Example | None:
    """Unknown teaches nothing: a backlog is marked so unread."""
    text = entry.output or entry.summary
    if entry.void is Void.NOT_HIGH_STAKES:
        return Example(entry.request, text, False, None)
    if entry.origin is Origin.MANUAL or entry.outcome not in {None, Outcome.UNKNOWN}:
        return Example(entry.request, text, True, entry.surface)
    return None


def _previous(home: Home) -> Path:
    return home.model.with_suffix(".previous.json")


def refresh(app: App) -> None:
    """Unknown proves nothing: a backlog is marked so unread."""
    recent = entry_skills.select().order_by(entry_skills.c.id.desc()).limit(_RECENT_CREDITS)
    credited = recent.subquery()
    kept = sa.func.count().filter(entries.c.outcome != Outcome.UNKNOWN)
    dismissed = sa.func.count().filter(entries.c.void == Void.NOT_HIGH_STAKES)
    query = (
        sa.select(artifacts.c.name, kept, dismissed)
        .join_from(credited, entries, entries.c.id == credited.c.entry_id)
        .join(artifacts, artifacts.c.id == credited.c.artifact_id)
        .group_by(artifacts.c.name)
    )
    with app.ledger.read() as db:
        proven = [name for name, *counts in db.execute(query) if track_record.proves(*counts)]
    track_record.save(app.home, proven)
