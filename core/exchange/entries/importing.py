"""Storing entries that were tracked elsewhere."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import islice

import sqlalchemy as sa

from core.app import App
from core.entries import loading
from core.entries.history import Act, Review
from core.entries.model import Entry, Origin
from core.exchange.entries import BadRow, plain
from core.exchange.entries.rows import MAX_ROW_CHARS
from core.exchange.report import ImportReport
from core.intake import storing
from core.intake.composing import MAX_REMARK, made_safe
from core.intake.model import ImportedEntry, NewEntry
from core.redaction import redact
from core.review import answers
from core.review.answers import Answer
from core.search import index
from core.store.tables import entries

_BATCH = 500
_REVIEWER = "import"
_SAME_MOMENT = timedelta(minutes=1)  # A spreadsheet drops the seconds.
_MAX_BATCH_NAME = 200


def import_entries(
    app: App,
    rows: Iterable[ImportedEntry | BadRow],
    scope_id: int | None,
    *,
    progress: Callable[[int], object] = int,
) -> ImportReport:
    """Imported labels earn no signal: nobody knows which text of a skill wrote those outputs."""
    report = ImportReport()
    sound = (_made_safe(row, app.settings.owner) for row in _sound(rows, report))
    while batch := list(islice(sound, _BATCH)):
        with app.ledger.write() as db:
            _store(db, _as_known_here(db, batch), scope_id, report)
        index.catch_up(app)
        progress(len(batch))
    return report


def _sound(rows: Iterable[ImportedEntry | BadRow], report: ImportReport) -> Iterator[ImportedEntry]:
    for row in rows:
        if isinstance(row, BadRow):
            report.leave_out(f"line {row.line}", redact(row.cause, MAX_REMARK))
        else:
            yield row


def _made_safe(row: ImportedEntry, importer: int | None) -> ImportedEntry:
    entry = replace(
        row.entry,
        extra={**row.entry.extra, "skills": row.skills} if row.skills else row.entry.extra,
        batch=row.entry.batch and redact(row.entry.batch, _MAX_BATCH_NAME),
        owner=row.entry.owner or importer,
    )
    notes = [piece for note in row.notes or [row.note or ""] for piece in _as_notes(note)]
    return replace(row, entry=made_safe(entry), notes=tuple(notes))


def _as_notes(text: str) -> list[str]:
    """A text that is too long for one note becomes several."""
    text = text and redact(text.strip(), MAX_ROW_CHARS)
    return [text[at : at + answers.MAX_NOTE] for at in range(0, len(text), answers.MAX_NOTE)]


def _as_known_here(db: sa.Connection, batch: Sequence[ImportedEntry]) -> list[ImportedEntry]:
    """Rows of our own export name their entry by its ref. Give them that entry's key."""
    named = sa.select(entries.c.id).where(entries.c.ref.in_([row.ref for row in batch if row.ref]))
    ours = {entry.ref: entry for entry in loading.load(db, db.scalars(named).all())}
    return [
        replace(row, entry=replace(row.entry, key=twin.key))
        if (twin := ours.get(row.ref or "")) and _is_same(twin, row.entry)
        else row
        for row in batch
    ]


def _is_same(stored: Entry, offered: NewEntry) -> bool:
    """Another ledger gives the same refs to other entries, and those with only a date coincide."""
    same_time = abs(stored.timestamp - offered.timestamp) < _SAME_MOMENT
    return same_time and plain(stored.summary) == plain(offered.summary)


def _store(
    db: sa.Connection, batch: Sequence[ImportedEntry], scope_id: int | None, report: ImportReport
) -> None:
    refs = {row.entry.key: row.ref for row in batch if row.ref}
    added = storing.insert(db, [row.entry for row in batch], scope_id, refs)
    report.added += len(added)
    report.already_there += len(batch) - len(added)
    reviewed = [row for row in batch if row.outcome or row.void or row.notes or row.due_at]
    ids = list(storing.ids_by_key(db, [row.entry.key for row in reviewed]).values())
    stored = {entry.key: entry for entry in loading.load(db, ids)}
    histories = loading.reviews_of(db, ids)
    for row in reviewed:
        entry = stored[row.entry.key]
        _bring_notes(db, row, entry, histories[entry.id])
        if entry.key in added:
            _bring_due_date(db, row, entry)
        _bring_answer(db, row, entry, histories[entry.id], report)


def _bring_notes(
    db: sa.Connection, row: ImportedEntry, entry: Entry, history: Sequence[Review]
) -> None:
    """Those that the entry never had, so that one which was removed here stays removed."""
    had = [plain(said.value) for said in history if said.action is Act.NOTE]
    for note in row.notes:
        if plain(note) not in {*had, " ".join(had)}:
            answers.add_note(
                db, entry.id, note, _REVIEWER, row.outcome_marked_at or entry.timestamp
            )


def _bring_due_date(db: sa.Connection, row: ImportedEntry, entry: Entry) -> None:
    """One that the window does not explain was put off with Later."""
    if row.due_at and abs(row.due_at - entry.due_at) >= _SAME_MOMENT:
        later = Answer(entry.id, Act.LATER, row.due_at.isoformat())
        answers.apply(db, later, _REVIEWER, entry.timestamp)


def _bring_answer(
    db: sa.Connection,
    row: ImportedEntry,
    entry: Entry,
    history: Sequence[Review],
    report: ImportReport,
) -> None:
    """An earlier answer stands, and a file never labels an output that a skill is credited for."""
    said = row.outcome or row.void
    if said is None or said in {entry.outcome, entry.void}:
        return
    untouched = all(one.reviewer == _REVIEWER or one.action is Act.NOTE for one in history)
    if entry.origin is Origin.IMPORT and entry.is_open and untouched:
        answer = Answer(entry.id, Act.LABEL if row.outcome else Act.VOID, said)
        at = row.outcome_marked_at or entry.timestamp
        report.outcomes += answers.apply(db, answer, _REVIEWER, at)
    else:
        here = entry.outcome or entry.void or "unlabelled"
        report.remark(
            entry.ref,
            f"the file says {said}, and it stays {here}. Change it in the chat or with"
            " `outcome label`.",
        )
