"""The reply to /explain."""

from collections.abc import Sequence
from datetime import UTC, datetime

from bot.buttons.skills import Explain, Preview
from bot.screens import words
from bot.screens.ranking import evidence, lifetime
from bot.screens.screen import Key, Row, Screen, dotted, inline, label, lines, screen, section
from core.artifacts.fingerprint import short
from core.artifacts.model import Artifact
from core.ratchet.cases import Verdict
from core.ratchet.explain import Explanation
from core.ratchet.model import Action, Execution, Record
from core.ratchet.reasons import CHECKS_PASS_OUTCOMES_FAIL
from core.scoring.model import Signal, SignalKind
from core.text import counted

TRAIL_LENGTH = 8
_MOST = 4  # Decisions, earlier texts or cohorts.


def explanation(found: Explanation, page: int, now: datetime) -> Screen:
    verdict, artifact = found.verdict, found.verdict.artifact
    trail = [_signal(signal, artifact, now) for signal in reversed(found.trail)]
    return screen(
        _standing(verdict),
        _outlook(verdict),
        section(f"Signals ({found.trail_length:,}), newest first", trail),
        _decisions(verdict, now),
        section("Stale signals, not in the score", _stale(verdict)),
        section("Capability cohorts", _cohorts(found)),
        section("The critic", [words.critic_record(record) for record in found.critic]),
        keys=[
            _pager(artifact, page, found.trail_length),
            [None if verdict.decision.action is Action.HOLD else Key("⚖️ Reconcile", Preview())],
        ],
    )


def choices(question: str, artifacts: Sequence[Artifact]) -> Screen:
    keys = [
        [Key(dotted(label(a.name, 30), label(a.scope_name, 20)), Explain(artifact=a.id))]
        for a in artifacts[:20]
    ]
    return screen(inline(question, 500), keys=keys)


def which_project(artifacts: Sequence[Artifact]) -> Screen:
    return choices(f"Several projects have {artifacts[0].name}. Which one?", artifacts)


def _standing(verdict: Verdict) -> str:
    score, artifact = verdict.score, verdict.artifact
    text = f"text <code>{inline(short(artifact.fingerprint), 20)}</code>"
    return lines(
        words.title(artifact),
        dotted(verdict.status.capitalize(), text if artifact.fingerprint else None),
        dotted(
            f"Score <b>{score.current.score:.2f}</b>", "thin evidence" if score.is_thin else None
        ),
        evidence(score),
        lifetime(score),
    )


def _outlook(verdict: Verdict) -> str:
    decision, placement = verdict.decision, verdict.artifact.placement
    differing = inline(", ".join(placement.differing), 150)
    return lines(
        f"<b>{words.ACTIONS[decision.action].capitalize()}:</b> {inline(decision.reason, 150)}",
        f"Threshold: {inline(decision.threshold, 100)}" if decision.threshold else None,
        f"⚠️ {CHECKS_PASS_OUTCOMES_FAIL}" if verdict.score.checks_pass_but_outcomes_fail else None,
        f"⚠️ Copies differ: {differing}" if differing else None,
        *(f"⚠️ {inline(warning, 150)}" for warning in placement.warnings[:2]),
    )


def _signal(signal: Signal, artifact: Artifact, now: datetime) -> str:
    signs = words.LABEL_SIGNS if signal.kind is SignalKind.LABEL else words.CHECK_SIGNS
    sign = "↩️" if signal.withdrawn else signs[signal.value]
    return dotted(
        f"{sign} {_when(signal, now)}",
        inline(signal.source, 16),
        inline(signal.evidence_ref, 36),
        inline(str(signal.extra.get("command", "")), 40),
        "asserted" if signal.kind is SignalKind.ASSERTED else None,
        None if artifact.is_current(signal.fingerprint) else "stale",
        None if signal.counts else "not counted",
    )


def _when(signal: Signal, now: datetime) -> str:
    try:
        return words.day(datetime.fromtimestamp(signal.unix_time or float("nan"), UTC), now)
    except (ValueError, OverflowError):  # An imported row may hold any text for its time.
        return inline(signal.ts, 16)


def _decisions(verdict: Verdict, now: datetime) -> str | None:
    history = verdict.history
    rows = [_decision(record, now) for record in reversed(history.records[-_MOST:])]
    if history.in_force or history.pending:
        rows.append(f"To undo: <code>outcome undo {inline(verdict.artifact.name, 80)}</code>")
    return section("Decisions", rows)


def _decision(record: Record, now: datetime) -> str:
    return dotted(
        f"{words.day(record.at, now)}: {words.ACTIONS[record.action]}",
        None if record.execution is Execution.APPLIED else record.execution,
        inline(record.reason, 80),
        f"<i>{inline(record.threshold, 70)}</i>" if record.threshold else None,
    )


def _stale(verdict: Verdict) -> list[str]:
    rows = [
        f"text <code>{inline(short(text), 20)}</code>: {counted(signals, 'signal')}"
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


def _pager(artifact: Artifact, page: int, trail_length: int) -> Row:
    turns = {"‹ Newer": page - 1, "Older ›": page + 1}
    return [
        Key(text, Explain(artifact=artifact.id, page=other))
        for text, other in turns.items()
        if 0 <= other * TRAIL_LENGTH < trail_length
    ]
