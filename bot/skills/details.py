"""The details under /explain: every signal and decision behind a score."""

from datetime import UTC, datetime

from bot.dialogue import Request
from bot.screens import words
from bot.screens.screen import (
    Key,
    Screen,
    dotted,
    inline,
    lines,
    page_count,
    pager,
    screen,
    section,
)
from bot.skills import standing
from bot.skills.buttons import BackToAnswer, Explain
from core.decisions.cases import SkillStatus
from core.decisions.model import Execution, Record
from core.reports.explanation import Explanation, explain
from core.scoring.model import Signal, SignalKind
from core.scoring.score import figure
from core.snapshots.fingerprint import short
from core.text import counted

_PAGE_LENGTH = 8
_MOST = 4  # Decisions, earlier texts or cohorts.


def page_of(request: Request, artifact_id: int, page: int) -> Screen:
    found = explain(request.app, artifact_id, limit=_PAGE_LENGTH, skip=page * _PAGE_LENGTH)
    status, artifact, now = found.status, found.status.artifact, request.now
    signals = [_signal(signal, found, now) for signal in reversed(found.trail)]
    decisions = [_decision(record, status, now) for record in reversed(status.history.records)]
    pages = page_count(found.trail_length, _PAGE_LENGTH)
    return screen(
        _score(status),
        section(f"Signals ({found.trail_length:,}), newest first", signals),
        section("Decisions", _at_most(decisions)),
        section("Stale signals, not in the score", _stale(status)),
        section("Capability cohorts", _cohorts(found)),
        section("The critic", [words.critic_record(record) for record in found.critic]),
        keys=[
            pager(Explain(artifact=artifact.id), page, pages, "Newer", "Older"),
            [Key("‹ Back", BackToAnswer(artifact=artifact.id)), standing.undo_key(status)],
        ],
    )


def _score(status: SkillStatus) -> str:
    score, threshold = status.score, status.decision.threshold
    early = f" ({score.early.total:,} early, not scored yet)" if score.early.total else ""
    return lines(
        words.title(status.artifact),
        dotted(status.status.capitalize(), _text(status, status.artifact.fingerprint)),
        dotted(f"Score <b>{figure(score.value)}</b>", str(score.rate), "thin" * score.is_thin),
        f"Labels {words.labels(score.labels)}{early}" if score.labels.total else None,
        f"Checks {words.checks(score.checks)}" if score.checks.total else None,
        f"Asserted {words.checks(score.asserted)}, not scored" if score.asserted.total else None,
        f"Lifetime: {score.lifetime}" if score.lifetime != score.current else None,
        f"Threshold: {inline(threshold, 100)}" if threshold else None,
    )


def _text(status: SkillStatus, fingerprint: str | None) -> str | None:
    version = status.lineage.of(fingerprint)
    text = f"text <code>{inline(short(fingerprint), 20)}</code>"
    return fingerprint and (f"{version.name}, {text}" if version else text)


def _signal(signal: Signal, found: Explanation, now: datetime) -> str:
    signs = words.LABEL_SIGNS if signal.kind is SignalKind.LABEL else words.CHECK_SIGNS
    sign = "↩️" if signal.withdrawn else signs[signal.value]
    entry_id = found.entry_ids.get(signal.evidence_ref)
    return dotted(
        f"{sign} {_when(signal, now)}",
        inline(signal.source, 16),
        f"#{entry_id}" if entry_id else inline(signal.evidence_ref, 36),
        inline(str(signal.extra.get("command", "")), 40),
        "asserted" if signal.kind is SignalKind.ASSERTED else None,
        None if found.status.score.covers(signal) else "stale",
        None if signal.counts else "not counted",
    )


def _decision(record: Record, status: SkillStatus, now: datetime) -> str:
    return dotted(
        f"{words.day(record.at, now)}: {standing.ACTIONS.get(record.action, record.action)}",
        None if record.execution is Execution.APPLIED else record.execution,
        "undone" if status.history.is_undone(record) else None,
        inline(record.reason, 100),
        f"<i>{inline(record.threshold, 70)}</i>" if record.threshold else None,
    )


def _when(signal: Signal, now: datetime) -> str:
    try:
        return words.day(datetime.fromtimestamp(signal.unix_time or float("nan"), UTC), now)
    except (ValueError, OverflowError):  # An imported row may hold any text for its time.
        return inline(signal.ts, 16)


def _stale(status: SkillStatus) -> list[str]:
    rows = [
        f"{_text(status, text)}: {counted(signals, 'signal')}"
        for text, signals in status.score.stale.items()
    ]
    return _at_most(rows)


def _cohorts(found: Explanation) -> list[str]:
    cohorts = sorted(found.cohorts, key=lambda cohort: -cohort.counts.total)
    return _at_most(
        [
            f"{inline(c.full_label, 50)}: {c.counts}"
            + (" (current)" if c.capability == found.capability else "")
            for c in cohorts
        ]
    )


def _at_most(rows: list[str]) -> list[str]:
    return rows if len(rows) <= _MOST else [*rows[:_MOST], f"… and {len(rows) - _MOST:,} more"]
