"""The details under /explain: every signal and decision behind a score."""

from datetime import UTC, datetime

from bot.screens import words
from bot.screens.screen import Key, Screen, dotted, inline, lines, screen, section
from bot.skills import standing
from bot.skills.buttons import BackToAnswer, Explain
from core.decisions.cases import SkillStatus
from core.decisions.explain import Explanation
from core.decisions.model import Execution, Record
from core.scoring.model import Signal, SignalKind
from core.scoring.words import figure
from core.snapshots.fingerprint import short
from core.text import counted

PAGE_LENGTH = 8
_MOST = 4  # Decisions, earlier texts or cohorts.


def trail(found: Explanation, page: int, now: datetime) -> Screen:
    verdict, artifact = found.verdict, found.verdict.artifact
    signals = [_signal(signal, verdict, now) for signal in reversed(found.trail)]
    decisions = [_decision(record, now) for record in reversed(verdict.history.records)]
    pages = standing.page_count(found.trail_length, PAGE_LENGTH)
    return screen(
        _score(verdict),
        section(f"Signals ({found.trail_length:,}), newest first", signals),
        section("Decisions", _at_most(decisions)),
        section("Stale signals, not in the score", _stale(verdict)),
        section("Capability cohorts", _cohorts(found)),
        section("The critic", [words.critic_record(record) for record in found.critic]),
        keys=[
            standing.pager(Explain(artifact=artifact.id), page, pages, "Newer", "Older"),
            [Key("‹ Back", BackToAnswer(artifact=artifact.id)), standing.undo_key(verdict)],
        ],
    )


def _score(verdict: SkillStatus) -> str:
    score, threshold = verdict.score, verdict.decision.threshold
    ever = f"Lifetime: helped {score.lifetime.helped:,}, hurt {score.lifetime.hurt:,}"
    return lines(
        words.title(verdict.artifact),
        dotted(verdict.status.capitalize(), _text(verdict, verdict.artifact.fingerprint)),
        dotted(
            f"Score <b>{figure(score.current.score)}</b>",
            standing.evidence(score),
            "thin evidence" if score.is_thin else None,
        ),
        ever if score.lifetime != score.current else None,
        f"Threshold: {inline(threshold, 100)}" if threshold else None,
    )


def _text(verdict: SkillStatus, fingerprint: str | None) -> str | None:
    version = verdict.lineage.of(fingerprint)
    text = f"text <code>{inline(short(fingerprint), 20)}</code>"
    return fingerprint and (f"{version.name}, {text}" if version else text)


def _signal(signal: Signal, verdict: SkillStatus, now: datetime) -> str:
    signs = words.LABEL_SIGNS if signal.kind is SignalKind.LABEL else words.CHECK_SIGNS
    sign = "↩️" if signal.withdrawn else signs[signal.value]
    return dotted(
        f"{sign} {_when(signal, now)}",
        inline(signal.source, 16),
        inline(signal.evidence_ref, 36),
        inline(str(signal.extra.get("command", "")), 40),
        "asserted" if signal.kind is SignalKind.ASSERTED else None,
        None if verdict.score.covers(signal) else "stale",
        None if signal.counts else "not counted",
    )


def _decision(record: Record, now: datetime) -> str:
    return dotted(
        f"{words.day(record.at, now)}: {standing.ACTIONS.get(record.action, record.action)}",
        None if record.execution is Execution.APPLIED else record.execution,
        inline(record.reason, 100),
        f"<i>{inline(record.threshold, 70)}</i>" if record.threshold else None,
    )


def _when(signal: Signal, now: datetime) -> str:
    try:
        return words.day(datetime.fromtimestamp(signal.unix_time or float("nan"), UTC), now)
    except (ValueError, OverflowError):  # An imported row may hold any text for its time.
        return inline(signal.ts, 16)


def _stale(verdict: SkillStatus) -> list[str]:
    rows = [
        f"{_text(verdict, text)}: {counted(signals, 'signal')}"
        for text, signals in verdict.score.stale.items()
    ]
    return _at_most(rows)


def _cohorts(found: Explanation) -> list[str]:
    cohorts = sorted(found.cohorts, key=lambda cohort: -cohort.counts.total)
    return _at_most(
        [
            f"{inline(c.full_label, 50)}: helped {c.counts.helped:,}, hurt {c.counts.hurt:,}"
            + (" (current)" if c.capability == found.capability else "")
            for c in cohorts
        ]
    )


def _at_most(rows: list[str]) -> list[str]:
    return rows if len(rows) <= _MOST else [*rows[:_MOST], f"… and {len(rows) - _MOST:,} more"]
