"""When to promote and when to roll back. Pure: the same case always gets the same decision."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from core.artifacts.model import Artifact, Kind
from core.ratchet import _changes, reasons
from core.ratchet.model import Action, Decision, History
from core.scoring.model import Counts
from core.thresholds import Thresholds


@dataclass(frozen=True)
class Evidence:
    """The signals that bear on one text: since its promotion or its rollback, else all of them."""

    labels: Counts = field(default_factory=Counts)
    checks: Counts = field(default_factory=Counts)
    recent_labels: Counts = field(default_factory=Counts)

    @property
    def both(self) -> Counts:
        return self.labels + self.checks


@dataclass(frozen=True)
class EarlierText:
    fingerprint: str
    restorable: bool
    counts: Counts


@dataclass(frozen=True, kw_only=True)
class Case:
    artifact: Artifact
    history: History
    evidence: Evidence
    earlier: Sequence[EarlierText] = ()  # Newest first.
    vetoed: Collection[Action] = ()  # Undone for this text, and no signal has come since.


def decide(case: Case, limits: Thresholds, now: datetime) -> Decision:
    artifact = case.artifact
    if artifact.kind is Kind.PLUGIN:
        return _hold(case, reasons.PLUGIN)
    if artifact.missing:
        return _hold(case, reasons.MISSING)
    if case.history.pending:
        return _hold(case, reasons.WAITING)
    is_promoted = artifact.fingerprint == case.history.promoted
    decision = _judge_promoted(case, limits) if is_promoted else _judge_candidate(case, limits, now)
    if decision.action in case.vetoed:
        return _hold(case, reasons.undone(decision.action))
    return decision


def results_needed(counts: Counts, limits: Thresholds) -> int:
    target = max(limits.install_min_helped, counts.hurt + limits.install_margin)
    return max(0, target - counts.helped)


def labels_are_bad(recent: Counts, limits: Thresholds) -> bool:
    return recent.hurt - recent.helped >= limits.bad_label_margin


def last_good(case: Case, limits: Thresholds) -> str | None:
    """Labels come weeks late, so a text can earn this after it was edited away."""
    for text in case.earlier:
        earned = text.fingerprint in case.history.once_promoted or not results_needed(
            text.counts, limits
        )
        if earned and text.restorable and text.fingerprint not in case.history.rolled_back:
            return text.fingerprint
    return None


def _judge_promoted(case: Case, limits: Thresholds) -> Decision:
    evidence = case.evidence
    if evidence.checks.hurt >= limits.revert_min_hurt:
        return _rollback(case, limits, reasons.failed_since_promotion(evidence.checks, limits))
    if labels_are_bad(evidence.recent_labels, limits):
        return _rollback(case, limits, reasons.bad_labels(evidence.recent_labels, limits))
    return _hold(case, reasons.STAYS_PROMOTED)


def _judge_candidate(case: Case, limits: Thresholds, now: datetime) -> Decision:
    evidence = case.evidence
    if last_good(case, limits):
        if evidence.checks.hurt > evidence.checks.helped:
            return _rollback(case, limits, reasons.failing_edit(evidence.checks))
        if labels_are_bad(evidence.recent_labels, limits):
            return _rollback(case, limits, reasons.bad_labels(evidence.recent_labels, limits))
    if needed := results_needed(evidence.both, limits):
        restarted = case.artifact.fingerprint in case.history.fresh_start
        return _hold(case, reasons.needs_more(needed, restarted), needed)
    if case.history.last_install and limits.cooldown_seconds:
        ready = case.history.last_install + timedelta(seconds=limits.cooldown_seconds)
        if now < ready:
            return _hold(case, reasons.cooling_down(ready - now))
    return _install(case, reasons.earned(evidence.both, limits))


def _hold(case: Case, reason: str, needed: int = 0) -> Decision:
    judged = case.artifact.fingerprint
    return Decision(action=Action.HOLD, reason=reason, fingerprint=judged, still_needed=needed)


def _install(case: Case, why: reasons.Why) -> Decision:
    return Decision(
        action=Action.INSTALL,
        reason=why.reason,
        threshold=why.threshold,
        fingerprint=case.artifact.fingerprint,
        changes=_changes.for_install(case.artifact),
    )


def _rollback(case: Case, limits: Thresholds, why: reasons.Why) -> Decision:
    restored = last_good(case, limits)
    return Decision(
        action=Action.ROLLBACK,
        reason=why.reason,
        threshold=why.threshold,
        fingerprint=case.artifact.fingerprint,
        restored=restored,
        changes=_changes.for_rollback(case.artifact, case.history, restored),
    )
