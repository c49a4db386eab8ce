"""When to promote and when to roll back. Pure: the same case always gets the same decision."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from core.decisions import changes, reasons
from core.decisions.model import Action, Decision, History
from core.scoring.comparison import Verdict
from core.scoring.model import Counts
from core.skills.model import Artifact, Kind
from core.thresholds import LabelRule, Thresholds
from core.versions.lineage import Lineage, Version


@dataclass(frozen=True)
class Evidence:
    """The signals that bear on one text: since its promotion or its rollback, else all of them.

    Checks are those of the exact text, and labels those of its whole version.
    """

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
    evidence: Evidence = field(default_factory=Evidence)


@dataclass(frozen=True, kw_only=True)
class Case:
    artifact: Artifact
    history: History
    evidence: Evidence
    earlier: Sequence[EarlierText] = ()  # Newest first.
    vetoed: Collection[Action] = ()  # Undone for this text, and no signal has come since.
    lineage: Lineage = field(default_factory=Lineage)
    weeks: float | None = None  # To a clear answer.

    @property
    def is_promoted(self) -> bool:
        return self.lineage.is_promoted or self.artifact.fingerprint == self.history.promoted


def decide(case: Case, limits: Thresholds, now: datetime) -> Decision:
    if obstacle := _obstacle(case):
        return _hold(case, obstacle)
    decision = _judge_failure(case, limits) or _judge_merit(case, limits, now)
    if decision.action in case.vetoed:
        return replace(_hold(case, reasons.undone(decision.action)), undone=decision.action)
    return decision


def go_back(case: Case, version: Version) -> Decision:
    """A person's choice, which needs no evidence."""
    if obstacle := _obstacle(case):
        return _hold(case, obstacle)
    if case.artifact.kind is Kind.CARD:
        return _hold(case, reasons.CARD)
    if case.artifact.fingerprint in version.names:
        return _hold(case, reasons.in_use(version))
    kept = [t.fingerprint for t in case.earlier if t.restorable and t.fingerprint in version.names]
    if not kept:
        return _hold(case, reasons.no_snapshot(version))
    restored = min(kept, key=case.history.rolled_back.__contains__)
    return _restore(case, Action.REVERT, reasons.chosen(version), restored)


def results_needed(counts: Counts, limits: Thresholds) -> int:
    target = max(limits.install_min_helped, counts.hurt + limits.install_margin)
    return max(0, target - counts.helped)


def labels_are_bad(recent: Counts, limits: Thresholds) -> bool:
    return recent.hurt - recent.helped >= limits.bad_label_margin


def last_good(case: Case, limits: Thresholds) -> str | None:
    """Labels come weeks late, so a text can earn this, or lose it, after it was edited away."""
    good = (t for t in case.earlier if _has_earned(case, t, limits) and _is_sound(case, t, limits))
    return next((text.fingerprint for text in good), None)


def _obstacle(case: Case) -> str | None:
    if case.artifact.kind is Kind.PLUGIN:
        return reasons.PLUGIN
    if case.artifact.missing:
        return reasons.unranked(why) if (why := case.artifact.unranked) else reasons.MISSING
    return reasons.WAITING if case.history.pending else None


def _judge_failure(case: Case, limits: Thresholds) -> Decision | None:
    """None if nothing speaks against the current text."""
    current = case.lineage.current
    if current and _verdict(current, limits) is Verdict.WORSE:
        return _judge_worse(case, current, limits)
    checks = _failed_checks(case.evidence, case.is_promoted, limits)
    why = checks or _bad_labels(case, current, case.evidence, limits)
    restored = last_good(case, limits) if why else None
    if why and (restored or case.is_promoted):
        return replace(_restore(case, Action.ROLLBACK, why, restored), is_thin=not checks)
    return _hold(case, checks.reason) if checks and _verdict(current, limits) else None


def _judge_worse(case: Case, current: Version, limits: Thresholds) -> Decision:
    why = reasons.worse(current, limits)
    restored = _way_back(case, current.baseline, limits) or last_good(case, limits)
    rollback = _restore(case, Action.ROLLBACK, why, restored)
    if rollback.changes or case.is_promoted or (restored and not current.rolled_back):
        return rollback
    return _hold(case, reasons.stays_worse(current, is_rolled_back=bool(restored)))


def _way_back(case: Case, baseline: Version | None, limits: Thresholds) -> str | None:
    """The baseline's newest sound text. Should it have none, its own baseline's, and so on."""
    while baseline:
        for text in case.earlier:
            if text.fingerprint in baseline.names and _is_sound(case, text, limits):
                return text.fingerprint
        baseline = baseline.baseline
    return None


def _judge_merit(case: Case, limits: Thresholds, now: datetime) -> Decision:
    current, evidence = case.lineage.current, case.evidence
    verdict = _verdict(current, limits)
    restarted = case.artifact.fingerprint in case.history.fresh_start
    if case.is_promoted:
        return _keep_promoted(case, verdict)
    if not (current and verdict):
        if needed := results_needed(evidence.both, limits):
            return _hold(case, reasons.needs_more(needed, restarted), needed)
        install = _install(case, reasons.earned(evidence.both, limits))
        install = replace(install, is_thin=results_needed(evidence.checks, limits) > 0)
    elif verdict is Verdict.BETTER:
        if restarted and not evidence.both.helped:
            return _hold(case, reasons.needs_more(1, restarted), 1)
        install = _install(case, reasons.better(current, limits))
    elif results_needed(evidence.checks, limits):
        return _hold(case, reasons.unclear(current, case.weeks))
    else:
        install = _install(case, reasons.earned(evidence.checks, limits))
    return _cooling_down(case, limits, now) or install


def _keep_promoted(case: Case, verdict: Verdict | None) -> Decision:
    """Copies that lack a minor edit of the promoted text get it."""
    promoted, current = case.history.promoted, case.lineage.current
    placement = case.artifact.placement
    if current and promoted in {placement.copies[folder] for folder in placement.differing}:
        return _install(case, reasons.minor_edit(current))
    if current and verdict is Verdict.UNCLEAR:
        return _hold(case, reasons.unclear(current, case.weeks))
    return _hold(case, reasons.STAYS_PROMOTED)


def _cooling_down(case: Case, limits: Thresholds, now: datetime) -> Decision | None:
    if not (case.history.last_install and limits.cooldown_seconds):
        return None
    ready = case.history.last_install + timedelta(seconds=limits.cooldown_seconds)
    return _hold(case, reasons.cooling_down(ready - now)) if now < ready else None


def _verdict(version: Version | None, limits: Thresholds) -> Verdict | None:
    """None where labels are counted and not compared."""
    return version.verdict if version and limits.label_rule is LabelRule.COMPARE else None


def _is_proven(case: Case, version: Version | None, limits: Thresholds) -> bool:
    compares = limits.label_rule is LabelRule.COMPARE
    return bool(compares and version and case.lineage.has_beaten_an_edit(version))


def _failed_checks(
    evidence: Evidence, was_promoted: bool, limits: Thresholds
) -> reasons.Why | None:
    checks = evidence.checks
    if was_promoted:
        has_failed = checks.hurt >= limits.revert_min_hurt
        return reasons.failed_since_promotion(checks, limits) if has_failed else None
    return reasons.failing_edit(checks) if checks.hurt > checks.helped else None


def _bad_labels(
    case: Case, version: Version | None, evidence: Evidence, limits: Thresholds
) -> reasons.Why | None:
    """By the count rule, which yields wherever a comparison has something to say."""
    if not labels_are_bad(evidence.recent_labels, limits):
        return None
    if _verdict(version, limits) or _is_proven(case, version, limits):
        return None
    return reasons.bad_labels(evidence.recent_labels, limits)


def _has_earned(case: Case, text: EarlierText, limits: Thresholds) -> bool:
    version = case.lineage.of(text.fingerprint)
    return (
        text.fingerprint in case.history.once_promoted
        or not results_needed(text.counts, limits)
        or _verdict(version, limits) is Verdict.BETTER
        or _is_proven(case, version, limits)
    )


def _is_sound(case: Case, text: EarlierText, limits: Thresholds) -> bool:
    """Whether it can be restored, and would not deserve a rollback of its own if it were."""
    history, version = case.history, case.lineage.of(text.fingerprint)
    return text.restorable and not (
        (text.fingerprint in history.rolled_back and not _is_proven(case, version, limits))
        or (version and version.rolled_back)
        or _verdict(version, limits) is Verdict.WORSE
        or _failed_checks(text.evidence, text.fingerprint in history.once_promoted, limits)
        or _bad_labels(case, version, text.evidence, limits)
    )


def _hold(case: Case, reason: str, needed: int = 0) -> Decision:
    judged = case.artifact.fingerprint
    return Decision(action=Action.HOLD, reason=reason, fingerprint=judged, still_needed=needed)


def _install(case: Case, why: reasons.Why) -> Decision:
    return Decision(
        action=Action.INSTALL,
        reason=why.reason,
        threshold=why.threshold,
        fingerprint=case.artifact.fingerprint,
        changes=changes.for_install(case.artifact),
    )


def _restore(case: Case, action: Action, why: reasons.Why, restored: str | None) -> Decision:
    version = case.lineage.of(restored)
    return Decision(
        action=action,
        reason=why.reason,
        threshold=why.threshold,
        fingerprint=case.artifact.fingerprint,
        restored=restored,
        changes=changes.for_rollback(case.artifact, case.history, restored),
        restored_version=version.number if version else None,
    )
