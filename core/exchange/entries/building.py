"""From a row's cells to an entry, whichever format they came in."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, tzinfo
from functools import partial
from typing import Any, TypeVar

from core.entries.model import Json, Origin, Outcome, Worth
from core.exchange.entries import values
from core.exchange.entries.columns import AS_NAMED, Chosen, Layout, fold, match_columns
from core.exchange.entries.dates import parse_time, split_heading
from core.exchange.entries.rows import BadRow, BadValueError, ImportedEntry, Row
from core.intake.model import NewEntry
from core.surfaces import Surface, infer_surface
from core.text import clean, one_line

T = TypeVar("T")

_DATE_FIELDS = ("timestamp", "outcome_marked_at", "due_at")
_REF = re.compile(r"rfb-[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])-[0-9]{3,9}")


class _BadRowError(Exception):
    """The message is the row's cause."""


class _Fields:
    """A row's cells by field. Whatever is not read from them is left for `extra`."""

    def __init__(self, cells: Mapping[str, object], chosen: Chosen) -> None:
        self.columns = match_columns(tuple(cells), chosen)
        self._unread = {name: cell for name, cell in cells.items() if not values.is_blank(cell)}
        self.remarks: list[str] = []

    def text(self, field: str) -> str | None:
        return self.take(field, values.text)

    def take(self, field: str, parse: Callable[[object], T]) -> T | None:
        """For free text, in which `n/a` is what somebody wrote."""
        name = self.columns.get(field)
        if name is None or name not in self._unread:
            return None
        return _parsed(name, self._unread.pop(name), parse)

    def read(self, field: str, parse: Callable[[object], T | None]) -> T | None:
        name = self.columns.get(field)
        if name is None or name not in self._unread:
            return None
        cell = self._unread.pop(name)
        if values.is_placeholder(cell):
            return None
        result = _parsed(name, cell, parse)
        if result is None:
            self._unread[name] = cell
        return result

    def read_if_clear(self, field: str, parse: Callable[[object], T]) -> T | None:
        """For a field that the row can do without. A cell that is unclear is kept as text."""

        def or_remark(cell: object) -> T | None:
            try:
                return parse(cell)
            except BadValueError as error:
                self.remarks.append(f"{field} is kept only as text, as {error}")
                return None

        return self.read(field, or_remark)

    def extra(self) -> Json:
        return {name: _parsed(name, cell, values.json_safe) for name, cell in self._unread.items()}


class EntryBuilder:
    """Builds one file's entries. It remembers them, to tell identical rows apart."""

    def __init__(self, zone: tzinfo, day_first: bool | None, layout: Layout = AS_NAMED) -> None:
        self._zone, self._layout = zone, layout
        self._parse_time = partial(parse_time, zone=zone, day_first=day_first)
        own_words = {fold(word): outcome for word, outcome in layout.outcomes.items()}
        self._parse_outcome = partial(values.outcome, own_words=own_words)
        self._seen: Counter[str] = Counter()

    def build(self, row: Row) -> ImportedEntry | BadRow:
        try:
            return self._imported(row, _Fields(row.cells, self._layout.columns))
        except _BadRowError as error:
            return BadRow(row.line, str(error))

    def _imported(self, row: Row, fields: _Fields) -> ImportedEntry:
        read_time = partial(self._time, fields, fields.read("timezone", values.text))
        timestamp = read_time("timestamp")
        if timestamp is None:
            raise _BadRowError("the timestamp is missing; give one like 2026-05-11")
        ref, outcome = fields.read("ref", _ref), fields.read("outcome", self._parse_outcome)
        notes = fields.take("note", partial(values.notes, line_counts=fields.text("note_lines")))
        thread = _thread(fields) if ref else None
        known: dict[str, Any] = {
            "outcome_marked_at": read_time("outcome_marked_at"),
            "due_at": read_time("due_at"),
            "void": fields.read("void", values.void),
            "skills": fields.read("skills", values.names) or (),
            "worth": _worth(fields) if outcome is Outcome.POSITIVE else None,
        }
        entry, other_key = self._entry(fields, timestamp, ref)  # Last, as it takes what is left.
        return ImportedEntry(
            line=row.line,
            entry=entry,
            other_key=other_key,
            ref=ref,
            outcome=outcome,
            notes=notes or (),
            thread=thread,
            is_follow_up=thread not in {None, str(row.cells.get("id"))},
            remarks=tuple(fields.remarks),
            **known,
        )

    def _entry(self, fields: _Fields, timestamp: datetime, ref: str | None) -> tuple[NewEntry, str]:
        metadata = fields.read("classifier_metadata", values.json_object)
        signals = fields.read("stake_signals", values.names) or _matched_rules(metadata)
        surface, summary, prediction = _subject(fields, ref, signals)
        request, output = fields.text("request") or "", fields.text("output") or ""
        # In another tool's file these names mean something else, such as a sales rep.
        ours = {"batch", "owner"} if ref else dict(self._layout.columns)
        is_percent = "%" in fields.columns.get("probability", "")
        texts = (ref or "", surface or Surface.OTHER, summary, request, output)
        key, other_key = self._keys(timestamp, "\n".join(map(plain, texts)))
        return NewEntry(
            key=key,
            origin=Origin.IMPORT,
            timestamp=timestamp.astimezone(UTC),
            surface=surface or self._layout.surface or Surface.OTHER,
            summary=summary,
            request=request,
            output=output,
            recipient=fields.read("recipient", values.text),
            prediction=prediction,
            probability=fields.read_if_clear(
                "probability", partial(values.probability, is_percent=is_percent)
            ),
            window_days=fields.read("window_days", values.window_days),
            batch=fields.text("batch") if "batch" in ours else None,
            owner=fields.read("owner", values.user_id) if "owner" in ours else None,
            session_id=fields.text("session_id"),
            stake_signals=signals,
            classifier_metadata=metadata,
            critic_verdict=fields.read("critic_verdict", values.json_object),
            extra=fields.extra(),
        ), other_key

    def _time(self, fields: _Fields, zone_of_row: str | None, field: str) -> datetime | None:
        stated = split_heading(fields.columns.get(field, ""))[1] or zone_of_row or ""
        return fields.read(field, lambda cell: self._parse_time(values.text(cell), stated=stated))

    def _keys(self, timestamp: datetime, text: str) -> tuple[str, str]:
        """By its time as written, which is the same in every zone, and by its other reading.

        They go by the minute, because spreadsheets drop the seconds.
        """
        in_utc = self._key(f"{timestamp.astimezone(UTC):%Y-%m-%dT%H:%M}\n{text}")
        local = self._key(f"{timestamp.astimezone(self._zone):%Y-%m-%dT%H:%M} local\n{text}")
        return (in_utc, local) if timestamp.tzinfo is UTC else (local, in_utc)

    def _key(self, identity: str) -> str:
        digest = hashlib.sha256(identity.encode()).hexdigest()[:32]
        self._seen[digest] += 1
        return f"import:{digest}:{self._seen[digest]}"


def date_cells(row: Row, chosen: Chosen = ()) -> list[str]:
    columns = match_columns(tuple(row.cells), chosen)
    names = (columns[field] for field in _DATE_FIELDS if field in columns)
    return [cell for name in names if isinstance(cell := row.cells[name], str)]


def _subject(
    fields: _Fields, ref: str | None, signals: tuple[str, ...]
) -> tuple[Surface | None, str, str | None]:
    """The surface, the summary and the prediction."""
    surface = fields.read("surface", partial(values.word, words=Surface))
    summary = fields.text("summary")
    prediction = fields.text("prediction") or fields.text("predicted_surface")
    if "predicted_surface" in fields.columns:  # The `outcomes` schema has neither of the others.
        surface = surface or infer_surface(signals, prediction or "")
        summary = summary or prediction or f"High-stakes output {ref or 'without a prediction'}"
    if summary is None:
        raise _BadRowError("the summary is missing; say in a few words what this entry is")
    return surface, summary, prediction


def _thread(fields: _Fields) -> str | None:
    """In our own export, the number of its first entry. A message that is alone needs none."""
    thread, messages = fields.text("thread"), fields.text("messages")
    return None if messages == "1" else thread


def _worth(fields: _Fields) -> Worth | None:
    currency = fields.text("currency") if "worth" in fields.columns else None
    return fields.read_if_clear("worth", partial(values.amount, currency=currency))


def _parsed(name: str, cell: object, parse: Callable[[object], T]) -> T:
    try:
        return parse(cell)
    except BadValueError as error:
        raise _BadRowError(f"{one_line(name, 40)}: {error}") from error


def plain(text: str) -> str:
    """Without what saving a file again can change: case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", clean(text)).casefold().split())


def _ref(cell: object) -> str | None:
    return cell.lower() if isinstance(cell, str) and _REF.fullmatch(cell.lower()) else None


def _matched_rules(metadata: Json | None) -> tuple[str, ...]:
    rules = (metadata or {}).get("matched_rules")
    return tuple(rule for rule in rules if isinstance(rule, str)) if isinstance(rules, list) else ()
