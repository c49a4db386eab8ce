"""Storing entries that were tracked elsewhere."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice

import sqlalchemy as sa

from core.app import App
from core.entries import intake, review
from core.entries.composing import MAX_REMARK, made_safe
from core.entries.history import Act
from core.entries.model import ImportedEntry, NewEntry, Origin
from core.entries.review import Answer
from core.exchange.entry_files import BadRow, plain
from core.exchange.report import ImportReport
from core.redaction import redact
from core.store.columns import Row
from core.store.tables import entries

_BATCH = 500
_REVIEWER = "import"
_SAME_MOMENT = timedelta(minutes=1)  # A spreadsheet drops the seconds.


def import_entries(
    app: App,
    rows: Iterable[ImportedEntry | BadRow],
    scope_id: int | None,
    *,
    progress: Callable[[int], object] = int,
) -> ImportReport:
    """Imported labels earn no signal: nobody knows which text of a skill wrote those outputs."""
    report = ImportReport()
    sound = _sound(rows, report)
    while batch := list(islice(sound, _BATCH)):
        with app.ledger.write() as db:
            _store(db, _as_known_here(db, batch), scope_id, report)
        progress(len(batch))
    return report


def _sound(rows: Iterable[ImportedEntry | BadRow], report: ImportReport) -> Iterator[ImportedEntry]:
    for row in rows:
        if isinstance(row, BadRow):
            report.leave_out(f"line {row.line}", redact(row.cause, MAX_REMARK))
            continue
        extra = {**row.entry.extra, "skills": row.skills} if row.skills else row.entry.extra
        note = row.note and redact(row.note, MAX_REMARK)
        yield replace(row, entry=made_safe(replace(row.entry, extra=extra)), note=note)


def _as_known_here(db: sa.Connection, batch: Sequence[ImportedEntry]) -> list[ImportedEntry]:
    """Rows of our own export name their entry by its ref. Give them that entry's key."""
    refs = [row.ref for row in batch if row.ref]
    columns = entries.c["ref", "timestamp", "summary", "key"]
    ours = {one.ref: one for one in db.execute(sa.select(*columns).where(entries.c.ref.in_(refs)))}
    return [
        replace(row, entry=replace(row.entry, key=twin.key))
        if (twin := ours.get(row.ref)) and _is_same(twin, row.entry)
        else row
        for row in batch
    ]


def _is_same(stored: Row, offered: NewEntry) -> bool:
    """Another ledger gives the same refs to other entries, and those with only a date coincide."""
    same_time = abs(stored.timestamp - offered.timestamp) < _SAME_MOMENT
    return same_time and plain(stored.summary) == plain(offered.summary)


def _store(
    db: sa.Connection, batch: Sequence[ImportedEntry], scope_id: int | None, report: ImportReport
) -> None:
    refs = {row.entry.key: row.ref for row in batch if row.ref}
    added = intake.insert(db, [row.entry for row in batch], scope_id, refs)
    report.added += len(added)
    report.already_there += len(batch) - len(added)
    keys = [row.entry.key for row in batch if row.outcome or row.void]
    query = sa.select(*entries.c["key", "id", "ref", "origin", "revision", "outcome", "void"])
    judged = {found.key: found for found in db.execute(query.where(entries.c.key.in_(keys)))}
    for row in batch:
        key, at = row.entry.key, row.outcome_marked_at or row.entry.timestamp
        if row.note and key in added:
            review.add_note(db, added[key], row.note, _REVIEWER, at)
        if said := row.outcome or row.void:
            act = Act.LABEL if row.outcome else Act.VOID
            _bring_answer(db, judged[key], Answer(judged[key].id, act, said), at, report)


def _bring_answer(
    db: sa.Connection, entry: Row, answer: Answer, at: datetime, report: ImportReport
) -> None:
    """An earlier answer stands, and a file never labels an output that a skill is credited for."""
    if entry.origin == Origin.IMPORT and entry.revision == 0:
        report.outcomes += review.apply(db, answer, _REVIEWER, at)
    elif answer.value not in {entry.outcome, entry.void}:
        here = entry.outcome or entry.void or "unlabelled"
        report.remark(
            entry.ref,
            f"the file says {answer.value}, and it stays {here}. Change it in the chat or with"
            " `outcome label`.",
        )
