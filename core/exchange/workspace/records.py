"""Signals and decisions as rows of `memory/outcome/`. Brigade reads the first kind as its own."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from core.decisions.model import IMPORTED, Action, Execution, Record
from core.errors import OutcomeError
from core.exchange.workspace.chain import Row
from core.exchange.workspace.lineage import TextPlace
from core.scoring.model import Signal, SignalKind, unix_time
from core.scoring.signals import evidence_key
from core.secrets import mask
from core.skills.clock import microseconds
from core.skills.model import Artifact, Kind, check_name
from core.snapshots.fingerprint import json_digest
from core.text import clean

T = TypeVar("T")

FOLDER = Path("memory", "outcome")
RECORDS, DECISIONS, LOCK = "records.jsonl", "decisions.jsonl", ".records.lock"
TEXTS = "texts.jsonl"

_CHAIN = {"digest", "prev_digest"}
_INSTRUCTIONS = "is_instructions"  # Brigade knows no such kind, and takes it for a skill.
_MODELLED = _CHAIN | {
    _INSTRUCTIONS,
    *("schema_version", "artifact_id", "artifact_kind", "task_id", "source", "signal_value"),
    *("evidence_ref", "ts", "content_fingerprint", "capability_fingerprint", "context"),
    *("signal_id", "signal_kind", "written", "supersedes", "withdrawn", "asserted_value"),
}
_MAX_FIELD = 200  # For those that the database indexes.
_YEARS = range(1970, 3000)
_KINDS = {kind.value: kind for kind in SignalKind}
_FINGERPRINT = r"[0-9a-f]{64}"
_RECORD, _LINEAGE = TypeAdapter(Record), TypeAdapter(TextPlace)


class RowKeys:
    """Names each row of one file in a way that survives re-chaining it. Feed it in file order."""

    def __init__(self) -> None:
        self._seen: dict[int, int] = {}

    def of(self, row: Row, content: str | None = None) -> str:
        """`content` is the digest of the row without its links, if that is known."""
        if "signal_id" in row:
            return _text(row, "signal_id")[:_MAX_FIELD]
        content = content or json_digest({name: row[name] for name in row.keys() - _CHAIN})
        brief = int(content[:15], 16)
        # Identical rows are separate results.
        self._seen[brief] = times = self._seen.get(brief, 0) + 1
        return f"{content[:32]}:{times}"


def artifact_of(row: Row) -> tuple[str, Kind]:
    if not isinstance(row.get("artifact_id"), str):
        raise OutcomeError("It has no artifact_id.")
    kind = Kind.CARD if row.get("artifact_kind") == Kind.CARD else Kind.SKILL
    return check_name(row["artifact_id"]), Kind.INSTRUCTIONS if row.get(_INSTRUCTIONS) else kind


def to_signal(
    row: Row, key: str, canonical: Mapping[str, str], now: float, artifact_id: int = 0
) -> Signal:
    ours = row if "signal_id" in row else {}
    source, task, ts = _text(row, "source"), _text(row, "task_id"), _text(row, "ts")
    reference = _text(row, "evidence_ref")
    original = canonical.get(reference) or _text(ours, "canonical_ref") or reference
    kind = _KINDS.get(str(ours.get("signal_kind")), SignalKind.CHECK)
    extra = {} if row.keys() <= _MODELLED else {n: row[n] for n in row if n not in _MODELLED}
    if original != reference:
        extra["canonical_ref"] = original
    written = ours.get("written")
    if not (isinstance(written, int) and 0 <= written < 2**62):
        written = microseconds(min(unix_time(ts) or 0, now))
    return Signal(
        artifact_id=artifact_id,
        key=key,
        kind=kind,
        value=_sign(ours.get("asserted_value", row.get("signal_value", 0))),
        source=source,
        ts=ts,
        evidence_ref=reference,
        task_id=task,
        evidence_key=None if kind is SignalKind.ASSERTED else evidence_key(source, original, task),
        supersedes=_text(ours, "supersedes") or None,
        withdrawn=ours.get("withdrawn") is True,
        fingerprint=_text(row, "content_fingerprint")[:_MAX_FIELD] or None,
        capability=_text(row, "capability_fingerprint")[:_MAX_FIELD] or None,
        context=row["context"] if isinstance(row.get("context"), dict) else None,
        brief_hit_rate=_hit_rate(row),
        extra=extra,
        written=written,
    )


def from_signal(signal: Signal, artifact: Artifact) -> Row:
    """An agent's assertion goes out as neutral, so that Brigade does not score it either."""
    asserted = signal.kind is SignalKind.ASSERTED
    command = signal.extra.get("command")
    optional = {
        "command": isinstance(command, str) and _masked(command),
        "content_fingerprint": signal.fingerprint,
        "capability_fingerprint": signal.capability,
        "context": signal.context,
        "supersedes": signal.supersedes,
        "withdrawn": signal.withdrawn,
        "asserted_value": asserted and signal.value,
    }
    return {
        **signal.extra,
        **_naming(artifact),
        "task_id": signal.task_id,
        "source": signal.source,
        "signal_value": 0 if asserted else signal.value,
        "evidence_ref": signal.evidence_ref,
        "ts": signal.ts,
        "signal_id": signal.key,
        "signal_kind": signal.kind,
        "written": signal.written,
        **{name: value for name, value in optional.items() if value},
    }


def from_decision(record: Record, artifact: Artifact) -> Row:
    local = {"checkout_id", "execution", "detail", "batch", "duties"}
    row: Row = _RECORD.dump_python(record, mode="json", exclude=local)
    return row | _naming(artifact)


def to_decision(row: Row, artifact_id: int, checkout_id: int) -> Record:
    local = {"artifact_id": artifact_id, "checkout_id": checkout_id, "batch": IMPORTED}
    record = _validated(_RECORD, row | local | {"execution": Execution.APPLIED, "duties": ()})
    if record.action is Action.HOLD:
        raise OutcomeError("Its action is missing or wrong.")
    if not (0 <= record.written < 2**62 and record.at.year in _YEARS and record.at.tzinfo):
        raise OutcomeError("Its time is out of range or has no zone.")
    texts: Row = {name: clean(text) for name, text in vars(record).items() if type(text) is str}
    texts["key"] = texts["key"][:_MAX_FIELD]
    return replace(record, **texts)


def from_lineage(text: TextPlace, artifact: Artifact) -> Row:
    row: Row = _LINEAGE.dump_python(text, mode="json")
    return row | _naming(artifact)


def to_lineage(row: Row) -> TextPlace:
    text = _validated(_LINEAGE, row)
    names = (text.fingerprint, text.registry_fingerprint, text.parent, text.same_as)
    if not all(name is None or re.fullmatch(_FINGERPRINT, name) for name in names):
        raise OutcomeError("One of its fingerprints is wrong.")
    if text.first_seen and not (text.first_seen.year in _YEARS and text.first_seen.tzinfo):
        raise OutcomeError("Its time is out of range or has no zone.")
    return text


def _validated(shape: TypeAdapter[T], row: Row) -> T:
    try:
        return shape.validate_python(row)
    except ValidationError as error:
        raise OutcomeError(f"Its {error.errors()[0]['loc'][0]} is missing or wrong.") from None


@lru_cache(maxsize=1_000)
def _masked(command: str) -> str:
    """Again, as these files go into git and an earlier release knew fewer secrets."""
    return mask(command)


def _naming(artifact: Artifact) -> Row:
    kind = Kind.CARD if artifact.kind is Kind.CARD else Kind.SKILL
    own = {_INSTRUCTIONS: True} if artifact.kind is Kind.INSTRUCTIONS else {}
    return {"schema_version": 1, "artifact_id": artifact.name, "artifact_kind": kind, **own}


def _text(row: Row, name: str) -> str:
    value = row.get(name)
    if type(value) is str and value.isascii() and "\0" not in value:  # As nearly all are.
        return value
    return "" if value is None else clean(str(value))


def _sign(value: Any) -> int:
    try:
        number = int(value)
    except (TypeError, ValueError, OverflowError):
        raise OutcomeError("Its signal_value is not a whole number.") from None
    return (number > 0) - (number < 0)


def _hit_rate(row: Row) -> float | None:
    evaluation = row.get("context_eval")
    rate = evaluation.get("brief_hit_rate") if isinstance(evaluation, dict) else None
    if isinstance(rate, bool) or not isinstance(rate, int | float):
        return None
    return float(rate) if 0 <= rate <= 1 else None
