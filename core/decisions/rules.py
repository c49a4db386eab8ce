"""When to promote and when to roll back. Pure: the same case always gets the same decision."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from core.decisions import changes, reasons
from core.decisions.model import Action, Decision, History
from core.scoring.comparison import Verdict
from core.scoring.model import Counts
from core.scoring.score import Score
from core.skills.model import Artifact, Kind
from core.thresholds import Thresholds
from core.versions import wording
from core.versions.lineage import Lineage, Version

_NEVER_WRITTEN = {Kind.PLUGIN: reasons.PLUGIN, Kind.INSTRUCTIONS: reasons.INSTRUCTIONS}


class EarlierText(NamedTuple):
    fingerprint: str
    restorable: bool
    counts: Counts  # All its version's results, and its own checks.
    checks: Counts = Counts()  # Since its promotion, if it had one.


@dataclass(frozen=True, kw_only=True)
class Case:
    """All that the ledger says of one skill."""

    score: Score
    lineage: Lineage
    history: History
    is_promoted: bool = False  # Its text is, or is a minor edit of one that labels promoted.
    # What can still move the current text: all since its promotion or its rollback, if it had one.
    labels: Counts = field(default_factory=Counts)  # A candidate's results, for its whole version.
    checks: Counts = field(default_factory=Counts)
    earlier: Sequence[EarlierText] = ()  # Newest first.
    vetoed: Collection[Action] = ()  # Undone for this text, and no result has come since.

    @property
    def artifact(self) -> Artifact:
        return self.score.artifact

    @property
    def status(self) -> str:
        return "promoted" if self.is_promoted else "candidate"


def decide(case: Case, limits: Thresholds, now: datetime, *, redo: bool = False) -> Decision:
    """With `redo`, what the user took back may be proposed again."""
    if obstacle := _obstacle(case):
        return _hold(case, obstacle)
    decision = _judge_failure(case, limits) or _judge_merit(case, limits, now)
    if decision.action in case.vetoed and not redo:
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


def _last_good(case: Case, limits: Thresholds) -> str | None:
    """Labels come weeks late, so a text can earn this, or lose it, after it was edited away."""
    good = (t for t in case.earlier if _has_earned(case, t, limits) and _is_sound(case, t, limits))
    return next((text.fingerprint for text in good), None)


def _obstacle(case: Case) -> str | None:
    if case.artifact.kind in _NEVER_WRITTEN:
        return _NEVER_WRITTEN[case.artifact.kind]
    if case.artifact.missing:
        return reasons.unranked(why) if (why := case.artifact.unranked) else reasons.MISSING
    return reasons.WAITING if case.history.pending else None


def _judge_failure(case: Case, limits: Thresholds) -> Decision | None:
    """None if nothing speaks against the current text."""
    current = case.lineage.current
    if current and current.verdict is Verdict.WORSE:
        return _judge_worse(case, current, limits)
    if not (why := _failed_checks(case.checks, case.is_promoted, limits)):
        return None
    if (restored := _last_good(case, limits)) or case.is_promoted:
        return _restore(case, Action.ROLLBACK, why, restored)
    return _hold(case, why.reason) if case.lineage.verdict else None


def _judge_worse(case: Case, current: Version, limits: Thresholds) -> Decision:
    why = reasons.worse(current, limits)
    restored = _way_back(case, current.baseline, limits) or _last_good(case, limits)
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
    """Checks can promote any version. Labels promote one with a baseline only if it is better."""
    if case.is_promoted:
        return _keep_promoted(case)
    current, both = case.lineage.current, case.labels + case.checks
    restarted = case.artifact.fingerprint in case.history.fresh_start
    if not (current and current.verdict):
        if needed := results_needed(both, limits):
            return _hold(case, reasons.needs_more(needed, restarted), needed)
        install = _install(case, reasons.earned(both, limits))
        install = replace(install, is_thin=results_needed(case.checks, limits) > 0)
    elif current.verdict is Verdict.BETTER:
        if restarted and not both.helped:
            return _hold(case, reasons.needs_more(1, restarted), 1)
        install = _install(case, reasons.better(current, limits))
    elif results_needed(case.checks, limits):
        return _hold(case, wording.compared(current))
    else:
        install = _install(case, reasons.earned(case.checks, limits))
    return _cooling_down(case, limits, now) or install


def _keep_promoted(case: Case) -> Decision:
    """Copies that lack a minor edit of the promoted text get it."""
    promoted, current = case.history.promoted, case.lineage.current
    placement = case.artifact.placement
    if current and promoted in {placement.copies[folder] for folder in placement.differing}:
        return _install(case, reasons.minor_edit(current))
    if current and current.verdict is Verdict.UNCLEAR:
        return _hold(case, wording.compared(current))
    return _hold(case, reasons.STAYS_PROMOTED)


def _cooling_down(case: Case, limits: Thresholds, now: datetime) -> Decision | None:
    if not (case.history.last_install and limits.cooldown_seconds):
        return None
    ready = case.history.last_install + timedelta(seconds=limits.cooldown_seconds)
    return _hold(case, reasons.cooling_down(ready - now)) if now < ready else None


def _failed_checks(checks: Counts, was_promoted: bool, limits: Thresholds) -> reasons.Why | None:
    if was_promoted:
        has_failed = checks.hurt >= limits.revert_min_hurt
        return reasons.failed_since_promotion(checks, limits) if has_failed else None
    return reasons.failing_edit(checks) if checks.hurt > checks.helped else None


def _is_proven(case: Case, version: Version | None) -> bool:
    return bool(version and case.lineage.has_beaten_an_edit(version))


def _has_earned(case: Case, text: EarlierText, limits: Thresholds) -> bool:
    version = case.lineage.of(text.fingerprint)
    return (
        text.fingerprint in case.history.once_promoted
        or not results_needed(text.counts, limits)
        or bool(version and version.verdict is Verdict.BETTER)
        or _is_proven(case, version)
    )


def _is_sound(case: Case, text: EarlierText, limits: Thresholds) -> bool:
    """Whether it can be restored, and would not deserve a rollback of its own if it were."""
    history, version = case.history, case.lineage.of(text.fingerprint)
    return text.restorable and not (
        (text.fingerprint in history.rolled_back and not _is_proven(case, version))
        or (version and (version.rolled_back or version.verdict is Verdict.WORSE))
        or _failed_checks(text.checks, text.fingerprint in history.once_promoted, limits)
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
