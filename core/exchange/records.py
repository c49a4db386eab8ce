"""Signals and decisions as rows of `memory/outcome/`. Brigade reads the first kind as its own."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from core.artifacts.clock import microseconds
from core.artifacts.fingerprint import json_digest
from core.artifacts.model import Artifact, Kind, check_name
from core.errors import OutcomeError
from core.exchange.chain import Row
from core.ratchet.model import IMPORTED, Action, Execution, Record
from core.scoring.model import Signal, SignalKind, unix_time
from core.scoring.signals import evidence_key
from core.text import clean

FOLDER = Path("memory", "outcome")
RECORDS, DECISIONS, LOCK = "records.jsonl", "decisions.jsonl", ".records.lock"

_CHAIN = {"digest", "prev_digest"}
_MODELLED = _CHAIN | {
    *("schema_version", "artifact_id", "artifact_kind", "task_id", "source", "signal_value"),
    *("evidence_ref", "ts", "content_fingerprint", "capability_fingerprint", "context"),
    *("signal_id", "signal_kind", "written", "supersedes", "withdrawn", "asserted_value"),
}
_MAX_FIELD = 200  # For those that the database indexes.
_YEARS = range(1970, 3000)
_RECORD = TypeAdapter(Record)


class RowKeys:
    """Names each row of one file in a way that survives re-chaining it. Feed it in file order."""

    def __init__(self) -> None:
        self._seen: Counter[int] = Counter()

    def of(self, row: Row) -> str:
        if "signal_id" in row:
            return _text(row, "signal_id")[:_MAX_FIELD]
        content = json_digest({name: row[name] for name in row.keys() - _CHAIN})[:32]
        self._seen[brief := int(content[:15], 16)] += 1  # Identical rows are separate results.
        return f"{content}:{self._seen[brief]}"


def artifact_of(row: Row) -> tuple[str, Kind]:
    if not isinstance(row.get("artifact_id"), str):
        raise OutcomeError("It has no artifact_id.")
    kind = Kind.CARD if row.get("artifact_kind") == Kind.CARD else Kind.SKILL
    return check_name(row["artifact_id"]), kind


def to_signal(row: Row, key: str, canonical: Mapping[str, str], now: float) -> Signal:
    """The signal is not yet tied to an artifact."""
    ours = row if "signal_id" in row else {}
    source, reference, task, ts = (
        _text(row, n) for n in ("source", "evidence_ref", "task_id", "ts")
    )
    original = canonical.get(reference) or _text(ours, "canonical_ref") or reference
    kind = next((k for k in SignalKind if k == ours.get("signal_kind")), SignalKind.CHECK)
    extra = {name: value for name, value in row.items() if name not in _MODELLED}
    written = ours.get("written")
    if not (isinstance(written, int) and 0 <= written < 2**62):
        written = microseconds(min(unix_time(ts) or 0, now))
    return Signal(
        artifact_id=0,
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
        extra=extra | ({"canonical_ref": original} if original != reference else {}),
        written=written,
    )


def from_signal(signal: Signal, artifact: Artifact) -> Row:
    """An agent's assertion goes out as neutral, so that Brigade does not score it either."""
    asserted = signal.kind is SignalKind.ASSERTED
    optional = {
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
    local = {"checkout_id", "execution", "detail", "batch"}
    row: Row = _RECORD.dump_python(record, mode="json", exclude=local)
    return row | _naming(artifact)


def to_decision(row: Row, artifact_id: int, checkout_id: int) -> Record:
    local = {"artifact_id": artifact_id, "checkout_id": checkout_id, "batch": IMPORTED}
    try:
        record = _RECORD.validate_python(row | local | {"execution": Execution.APPLIED})
    except ValidationError as error:
        raise OutcomeError(f"Its {error.errors()[0]['loc'][0]} is missing or wrong.") from None
    if record.action is Action.HOLD:
        raise OutcomeError("Its action is missing or wrong.")
    if not (0 <= record.written < 2**62 and record.at.year in _YEARS and record.at.tzinfo):
        raise OutcomeError("Its time is out of range or has no zone.")
    texts: Row = {name: clean(text) for name, text in vars(record).items() if type(text) is str}
    texts["key"] = texts["key"][:_MAX_FIELD]
    return replace(record, **texts)


def _naming(artifact: Artifact) -> Row:
    kind = Kind.CARD if artifact.kind is Kind.CARD else Kind.SKILL
    return {"schema_version": 1, "artifact_id": artifact.name, "artifact_kind": kind}


def _text(row: Row, name: str) -> str:
    value = row.get(name)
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
