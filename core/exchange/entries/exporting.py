"""Entries as JSON, as a spreadsheet and as a training set."""

import csv
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from core.entries.model import Entry, Void
from core.errors import OutcomeError
from core.exchange.entries import values
from core.exchange.entries.rows import guarded
from core.files import real_path

_INTERNAL = {"key", "revision", "machine_id", "started_at", "last_message_at"}
_COLUMNS = (
    *("ref", "timestamp", "project", "surface", "summary", "request", "output", "prediction"),
    *("window_days", "outcome", "outcome_marked_at", "void", "note", "skills"),
    *("id", "due_at", "recipient", "batch", "drafts", "probability", "owner", "note_lines"),
    *("thread", "messages", "worth", "currency", "instructions", "mail", "sent_at", "their_reply"),
)


def as_json(entry: Entry) -> dict[str, Any]:
    fields = vars(entry) | {
        "mail": entry.mail.as_json(),
        "worth": entry.worth and entry.worth.as_json(),
    }
    return {
        name: value.isoformat() if isinstance(value, datetime) else value
        for name, value in fields.items()
        if name not in _INTERNAL
    }


def write_csv(entries: Iterable[Entry], out: TextIO) -> int:
    """Returns how many entries it wrote."""
    out.write("\ufeff")  # Without this mark Excel misreads UTF-8.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    written = 0
    for entry in entries:
        row = as_json(entry) | _notes(entry) | _flattened(entry)
        writer.writerow(_as_text(row[column]) for column in _COLUMNS)
        written += 1
    return written


def write_training_set(entries: Iterable[Entry], out: TextIO) -> int:
    """One JSON line for each entry that a person has judged. `outcome classify` reads it too."""
    written = 0
    for entry in entries:
        if entry.answer and not entry.forgotten_at:
            row = {
                "id": entry.ref,
                "timestamp": entry.timestamp.isoformat(),
                "request": entry.request,
                "output": entry.output or entry.summary,
                "high": entry.void is not Void.NOT_HIGH_STAKES,
                "surface": entry.surface,
                "signals": entry.stake_signals,
                "skills": entry.skills,
                "verdict": entry.verdict,
                "prediction": entry.prediction,
                "probability": entry.probability,
                "recipient": entry.recipient,
                "batch": entry.batch,
                "thread": entry.thread,
                "instructions": entry.instructions,
                "worth": entry.worth and entry.worth.as_json(),
                "outcome": entry.outcome,
                "void": entry.void,
            }
            out.write(json.dumps(row) + "\n")
            written += 1
    return written


@contextmanager
def private_file(path: Path) -> Iterator[TextIO]:
    """A file that only this user can read. It replaces an earlier one only once it is whole."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device.
            with path.open("w", encoding="utf-8", newline="") as out:
                yield out
            return
        target = real_path(path)
        with TemporaryDirectory(prefix=".outcome-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.touch(0o600)
            with draft.open("w", encoding="utf-8", newline="") as out:
                yield out
            draft.replace(target)
    except OSError as error:
        raise OutcomeError(f"Can't write {path}: {error.strerror}.") from error


def _flattened(entry: Entry) -> dict[str, object]:
    """A thread's worth stands only in its first row, so that a spreadsheet's sum is right."""
    worth, mail = entry.worth if entry.thread == entry.id else None, entry.mail
    return {
        "skills": "; ".join(entry.skills),
        "worth": worth and worth.as_json()["amount"],
        "currency": worth and worth.currency,
        "mail": mail.state,
        "sent_at": mail.sent_at and mail.sent_at.isoformat(),
        "their_reply": mail.reply and mail.reply.text,
    }


def _notes(entry: Entry) -> dict[str, str]:
    """They share a cell, so their counts of lines are what lets an import part them again."""
    notes = [values.text(note) for note in entry.notes]
    counts = (str(note.count("\n") + 1) for note in notes)
    return {"note": "\n".join(notes), "note_lines": "; ".join(counts)}


def _as_text(value: object) -> str:
    return guarded("" if value is None else str(value))
