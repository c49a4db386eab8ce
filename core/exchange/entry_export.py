"""Entries as JSON, as a spreadsheet and as a training set."""

import csv
import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any, TextIO

from core.entries.model import Entry, Void
from core.exchange import formula_guard

_COLUMNS = (
    *("ref", "timestamp", "project", "surface", "summary", "request", "output", "prediction"),
    *("window_days", "outcome", "outcome_marked_at", "void", "note", "skills"),
)


def as_json(entry: Entry) -> dict[str, Any]:
    internal = {"key", "revision", "can_undo"}
    return {
        name: value.isoformat() if isinstance(value, datetime) else value
        for name, value in vars(entry).items()
        if name not in internal
    }


def write_csv(entries: Iterable[Entry], out: TextIO) -> int:
    """Returns how many entries it wrote."""
    out.write("\ufeff")  # Without this mark Excel misreads UTF-8.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    written = 0
    for entry in entries:
        row = as_json(entry) | {"note": "\n".join(entry.notes), "skills": "; ".join(entry.skills)}
        writer.writerow(_as_text(row[column]) for column in _COLUMNS)
        written += 1
    return written


def write_training_set(entries: Iterable[Entry], out: TextIO) -> int:
    """One JSON line for each entry that a person has judged. `outcome classify` reads it too."""
    written = 0
    for entry in entries:
        if entry.outcome or entry.void:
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
                "outcome": entry.outcome,
                "void": entry.void,
            }
            out.write(json.dumps(row) + "\n")
            written += 1
    return written


def _as_text(value: object) -> str:
    return formula_guard.add("" if value is None else str(value))
