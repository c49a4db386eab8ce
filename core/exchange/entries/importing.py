"""Storing entries that were tracked elsewhere."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from typing import TypeVar

import sqlalchemy as sa

from core.app import App
from core.entries import loading
from core.entries.history import Act, Review
from core.entries.model import Entry, Origin, Outcome
from core.exchange.entries.building import plain
from core.exchange.entries.rows import MAX_ROW_CHARS, BadRow, Footer, ImportedEntry
from core.exchange.report import ImportReport
from core.intake import storing
from core.intake.composing import MAX_REMARK, made_safe
from core.intake.model import NewEntry
from core.redaction import redact
from core.review import answers
from core.review.answers import Answer
from core.search import index
from core.snapshots.fingerprint import sha256
from core.store.tables import entries
from core.text import ELLIPSIS
from core.threads import joining

T = TypeVar("T")

_BATCH = 500
_REVIEWER = "import"
_SAME_MOMENT = timedelta(minutes=1)  # A spreadsheet drops the seconds.
_MAX_BATCH_NAME = 200
_TEXTS = ("summary", "request", "output", "prediction", "recipient")


def import_entries(
    app: App,
    rows: Iterable[ImportedEntry | BadRow | Footer],
    scope_id: int | None,
    *,
    progress: Callable[[int], object] = int,
) -> ImportReport:
    """Imported labels earn no signal: nobody knows which text of a skill wrote those outputs."""
    run = _EntryImport(app, scope_id)
    for batch in _batched(run.sound(rows)):
        with app.ledger.write() as db:
            run.store(db, _as_known_here(db, batch))
        index.catch_up(app)
        progress(len(batch))
    for threads in _batched(run.threads.values()):
        with app.ledger.write() as db:
            for members in threads:
                run.restore_thread(db, members)
    return run.report


class _EntryImport:
    def __init__(self, app: App, scope_id: int | None) -> None:
        self._app, self._scope_id = app, scope_id
        self._added: set[int] = set()
        self.report = ImportReport()
        # A thread's rows may be far apart, so it gets its answer once all are stored.
        self.threads: dict[str, dict[int, ImportedEntry]] = defaultdict(dict)

    def sound(self, rows: Iterable[ImportedEntry | BadRow | Footer]) -> Iterator[ImportedEntry]:
        for row in rows:
            where = f"line {row.line}"
            if isinstance(row, BadRow):
                self.report.leave_out(where, redact(row.cause, MAX_REMARK))
            elif isinstance(row, Footer):
                self.report.remark(where, "from here on it is a footer, and was passed over")
            else:
                safe = self._made_safe(row)
                for remark in (*row.remarks, *_cuts(row.entry, safe.entry)):
                    self.report.remark(where, redact(remark, MAX_REMARK))
                yield safe

    def store(self, db: sa.Connection, batch: Sequence[ImportedEntry]) -> None:
        refs = {row.entry.key: row.ref for row in batch if row.ref}
        added = storing.insert(db, [row.entry for row in batch], self._scope_id, refs)
        self._added.update(added.values())
        self.report.added += len(added)
        self.report.already_there += len(batch) - len(added)
        reviewed = {row.entry.key: row for row in batch if _says_more(row)}
        ids = storing.ids_by_key(db, list(reviewed)).values()
        # A file changes no earlier entry of a colleague's, and brings no forgotten word back.
        earlier = loading.load(db, [one for one in ids if one not in self._added], self._app.viewer)
        histories = loading.reviews_of(db, [entry.id for entry in earlier])
        for entry in (*loading.load(db, [one for one in ids if one in self._added]), *earlier):
            row = reviewed[entry.key]
            if not entry.forgotten_at:
                _bring_notes(db, row, entry, histories[entry.id])
            if row.thread:
                self.threads[row.thread][entry.id] = row
            else:
                self._bring_state(db, row, entry, histories[entry.id])

    def restore_thread(self, db: sa.Connection, members: dict[int, ImportedEntry]) -> None:
        """Entries that were never imported, or were since given a thread here, stay as they are."""
        first = min(members, key=lambda one: members[one].is_follow_up)
        for entry in loading.load(db, list(members)):
            if entry.origin is Origin.IMPORT and entry.revision == 0 and entry.id != first:
                joining.restore(db, entry.id, first, entry.timestamp)
        thread = loading.thread(db, first)
        self._bring_state(db, members[first], thread.first, thread.history)

    def _made_safe(self, row: ImportedEntry) -> ImportedEntry:
        owner, machine_id = self._app.author
        entry = replace(
            row.entry,
            extra={**row.entry.extra, "skills": row.skills} if row.skills else row.entry.extra,
            batch=row.entry.batch and redact(row.entry.batch, _MAX_BATCH_NAME),
            owner=row.entry.owner or owner,
            machine_id=machine_id,
        )
        notes = tuple(piece for note in row.notes for piece in _as_notes(note))
        return replace(row, entry=made_safe(entry), notes=notes)

    def _bring_state(
        self, db: sa.Connection, row: ImportedEntry, entry: Entry, history: Sequence[Review]
    ) -> None:
        """An earlier answer stands, and a file never labels what a skill is credited for."""
        said, at = row.outcome or row.void, row.outcome_marked_at or entry.timestamp
        untouched = all(one.reviewer == _REVIEWER or one.action is Act.NOTE for one in history)
        is_the_files = entry.origin is Origin.IMPORT and untouched
        # A due date that the window does not explain was put off with Later.
        if (
            entry.id in self._added
            and row.due_at
            and abs(row.due_at - entry.due_at) >= _SAME_MOMENT
        ):
            later = Answer(entry.id, Act.LATER, row.due_at.isoformat())
            answers.apply(db, later, _REVIEWER, entry.timestamp)
        if said and is_the_files and entry.is_open:
            answer = Answer(entry.id, Act.LABEL if row.outcome else Act.VOID, said)
            self.report.outcomes += answers.apply(db, answer, _REVIEWER, at)
        elif said and said != entry.answer:
            self.report.remark(
                entry.ref,
                f"the file says {said}, and it stays {entry.answer or 'unlabelled'}. Change it in"
                " the chat or with `outcome label`.",
            )
            return
        if row.worth and said is Outcome.POSITIVE and is_the_files and not entry.worth:
            answers.apply(db, Answer(entry.id, Act.WORTH, row.worth.stored), _REVIEWER, at)


def _batched(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, _BATCH)), [])


def _says_more(row: ImportedEntry) -> bool:
    return bool(row.outcome or row.void or row.notes or row.due_at or row.thread)


def _cuts(offered: NewEntry, kept: NewEntry) -> Iterator[str]:
    texts = {name: (getattr(offered, name), getattr(kept, name)) for name in _TEXTS}
    others = {name: (value, kept.extra.get(name)) for name, value in offered.extra.items()}
    for name, (whole, left) in (others | texts).items():
        if whole != left and str(left).endswith(ELLIPSIS) and len(str(whole)) > len(str(left)):
            yield f"{name} has {len(str(whole)):,} characters, and was cut to {len(str(left)):,}"


def _as_notes(text: str) -> list[str]:
    """A text that is too long for one note becomes several."""
    text = text and redact(text.strip(), MAX_ROW_CHARS)
    return [text[at : at + answers.MAX_NOTE] for at in range(0, len(text), answers.MAX_NOTE)]


def _as_known_here(db: sa.Connection, batch: Sequence[ImportedEntry]) -> list[ImportedEntry]:
    """Give each row the key of its entry, if that is here. Our own export names it by its ref."""
    named = sa.select(entries.c.id).where(entries.c.ref.in_([row.ref for row in batch if row.ref]))
    ours = {entry.ref: entry for entry in loading.load(db, db.scalars(named).all())}
    known = storing.ids_by_key(db, [row.other_key for row in batch])

    def as_known(row: ImportedEntry) -> ImportedEntry:
        if (twin := ours.get(row.ref or "")) and _is_same(twin, row.entry):
            return replace(row, entry=replace(row.entry, key=twin.key))
        if row.other_key in known:
            return replace(row, entry=replace(row.entry, key=row.other_key))
        return row

    return [as_known(row) for row in batch]


def _is_same(stored: Entry, offered: NewEntry) -> bool:
    """Another ledger gives the same refs to other entries, and those with only a date coincide."""
    same_time = abs(stored.timestamp - offered.timestamp) < _SAME_MOMENT
    same_words = stored.forgotten_at or plain(stored.summary) == plain(offered.summary)
    return same_time and bool(same_words)


def _bring_notes(
    db: sa.Connection, row: ImportedEntry, entry: Entry, history: Sequence[Review]
) -> None:
    """Those that the entry never had. One that was removed and erased is known by its step."""
    had = [plain(said.value) for said in history if said.action is Act.NOTE]
    known = {*had, " ".join(had), *(said.step for said in history)}
    for note in row.notes:
        step = f"import:{sha256(entry.key + plain(note))[:16]}"
        if known.isdisjoint({plain(note), step}):
            at = row.outcome_marked_at or entry.timestamp
            answers.add_note(db, entry.id, note, _REVIEWER, at, step)
