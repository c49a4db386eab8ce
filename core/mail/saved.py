"""Drafts that the agent saved to a file, which the person then edited."""

from datetime import timedelta
from pathlib import Path

import sqlalchemy as sa

from core.app import App
from core.drafts.find.files import in_files
from core.drafts.find.labels import Wanted
from core.drafts.find.splitting import message_in
from core.drafts.likeness import Traits
from core.entries import loading
from core.entries.evidence import EvidenceKind
from core.entries.model import Entry
from core.mail import recording
from core.mail.matching import LEAST_KEPT, Tie, kept_share
from core.redaction import redact
from core.store.tables import entries, evidence

_WATCHED_FOR = timedelta(days=14)  # After that, an edit is more likely a new use of the text.
_MAX_FILE_BYTES = 1_000_000
_SAVED_TO = entries.c.extra["saved_to"].as_string()


def note_edits(app: App) -> None:
    """For this machine's sweep. It reads only the files that changed after their drafts."""
    recent = sa.select(entries.c.id).where(
        entries.c.timestamp >= app.now() - _WATCHED_FOR,
        entries.c.machine_id == app.home.machine_id,
        _SAVED_TO.is_not(None),
    )
    with app.ledger.read() as db:
        saved = loading.load(db, db.scalars(recent).all())
    for path in {entry.extra["saved_to"] for entry in saved}:
        sharing = [entry for entry in saved if entry.extra["saved_to"] == path]
        edits = _edits(Path(path), sharing)
        for entry in sharing:
            _note(app, entry, edits.get(entry.id))


def _note(app: App, entry: Entry, text: str | None) -> None:
    known = entry.mail.latest(EvidenceKind.EDIT)
    if text:
        recording.file_was_edited(app, entry.id, text)
    elif known and known.at <= entry.timestamp:  # It was an edit of an earlier draft.
        with app.ledger.write() as db:
            db.execute(evidence.delete().filter_by(entry_id=entry.id, kind=EvidenceKind.EDIT))


def _edits(file: Path, saved: list[Entry]) -> dict[int, str]:
    """Each message of the file is taken for the draft that it is most like, if for its person."""
    try:
        status = file.stat()
        stale = {entry.id for entry in saved if entry.timestamp.timestamp() < status.st_mtime}
        if not (stale and file.is_file()) or status.st_size > _MAX_FILE_BYTES:
            return {}
        content = redact(file.read_text("utf-8-sig"), _MAX_FILE_BYTES)  # As the drafts were.
    except (OSError, UnicodeDecodeError):
        return {}
    drafts = {entry.id: Traits(message_in(entry.output, entry.recipient)) for entry in saved}
    edits = {}
    for found in map(Traits, in_files([(file.name, content)], Wanted(saved[0].request))):
        entry_id = max(drafts, key=lambda one: _fit(drafts[one], found))
        draft = drafts[entry_id]
        is_it = _fit(draft, found) >= (True, LEAST_KEPT[Tie.PERSON])
        if is_it and entry_id in stale and draft.words != found.words:
            edits[entry_id] = found.message.text
    return edits


def _fit(draft: Traits, found: Traits) -> tuple[bool, float]:
    return draft.person.is_same(found.person) is not False, kept_share(draft, found)
