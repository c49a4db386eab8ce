"""One artifact's score, decisions and trail."""

import shlex
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any

from cli.edits import decisions, versions
from cli.output import table
from cli.scores.check_wording import RESULTS, signal_json
from cli.scores.ranking import cohort_json, tally
from core.decisions import reasons
from core.decisions.cases import SkillStatus
from core.decisions.explain import Explanation
from core.scoring.formulas import wilson_upper
from core.scoring.model import Counts, Signal, SignalKind
from core.scoring.score import Score
from core.scoring.words import figure
from core.skills.clones import Clone
from core.skills.model import Artifact
from core.snapshots.fingerprint import short
from core.text import counted, one_line

_MAX_CELL = 200


def lines(found: Explanation, zone: tzinfo) -> list[str]:
    verdict = found.verdict
    artifact = verdict.artifact
    shown = len(found.trail)
    part = f" (the last {shown:,} of {found.trail_length:,})" if shown < found.trail_length else ""
    sections = {
        "Results": versions.answer_lines(verdict),
        "Versions": versions.table_lines(verdict.lineage),
        "Score": _score(verdict.score),
        "Warnings": _warnings(verdict),
        "Next": decisions.described(verdict.decision, artifact),
        "Decisions": [*_history(verdict, zone), *decisions.progress(found.progress)],
        "Clones": table(
            (decisions.where(clone.checkout), _holds(clone, verdict))
            for clone in (found.clones if found.clones[1:] else ())
        ),
        "The critic": [
            f"{record.verdict} came true for {record.positive} of {record.judged}"
            for record in found.critic
        ],
        "Capabilities (lifetime)": table(
            (c.full_label, tally(c.counts), "this shell" * (c.capability == found.capability))
            for c in found.cohorts
        ),
        f"Signals{part}": table(_trail_row(signal, verdict.score, zone) for signal in found.trail),
    }
    text = f"text {short(artifact.fingerprint)} in {artifact.placement.current or 'no folder'}"
    output = [f"{artifact.name}: {verdict.status} {artifact.kind} of {artifact.scope_name}, {text}"]
    for title, body in sections.items():
        output += ["", title, *(f"  {line}" for line in body)] if body else []
    return output


def as_json(found: Explanation, root: Path) -> dict[str, Any]:
    verdict = found.verdict
    artifact, score = verdict.artifact, verdict.score
    current = [s for s in found.trail if s.counts and score.covers(s)]
    return {
        "target": str(root),
        "artifact_id": artifact.name,
        "status": verdict.status,
        "versions": versions.versions_json(verdict.lineage, verdict.outlook),
        "score": _score_json(artifact, score.current, current),
        "lifetime_score": _score_json(artifact, score.lifetime, found.trail),
        "current_capability": found.capability,
        **cohort_json(score),
        "stale_fingerprints": score.stale,
        "warnings": _warnings(verdict),
        "next": decisions.verdict_json(verdict),
        "decisions": [decisions.record_json(record) for record in verdict.history.records],
        "clones": [
            {"machine": c.checkout.machine_name, "root": c.checkout.root, "behind": c.behind}
            for c in found.clones
        ],
        "critic": [asdict(record) for record in found.critic],
        "capability_breakdown": [
            {"capability_fingerprint": c.capability, "label": c.label, **asdict(c.counts)}
            for c in found.cohorts
        ],
        "trail": [
            signal_json(s) | {"cohort": _cohort(s, score), "counts": _is_counted(s)}
            for s in found.trail
        ],
    }


def _score(score: Score) -> list[str]:
    current = score.current
    upper = figure(wilson_upper(current.helped, current.trials))
    thin = ", on thin evidence" if score.is_thin else ""
    rows = [
        ("Wilson", f"{figure(current.score)} (the true rate may be up to {upper}){thin}"),
        ("Labels", _in_words(score.labels)),
        ("Checks", _in_words(score.checks)),
        ("Lifetime", f"{_in_words(score.lifetime)}; Wilson {figure(score.lifetime.score)}"),
    ]
    if score.asserted.total:
        rows.append(("Asserted", f"{_in_words(score.asserted)}; an agent's word, not scored"))
    if score.legacy:
        rows.append(("Legacy", f"{counted(score.legacy, 'signal')} without a fingerprint, scored"))
    rows += [
        ("Stale", f"{counted(number, 'signal')} for text {short(text)}, not scored")
        for text, number in score.stale.items()
    ]
    return table(rows)


def _in_words(counts: Counts) -> str:
    neutral = f", {counts.neutral:,} neutral" if counts.neutral else ""
    return f"{counts.helped:,} helped, {counts.hurt:,} hurt{neutral}"


def _warnings(verdict: SkillStatus) -> list[str]:
    misleading = verdict.score.checks_pass_but_outcomes_fail
    return [reasons.CHECKS_PASS_OUTCOMES_FAIL] * misleading + decisions.warnings(verdict.artifact)


def _holds(clone: Clone, verdict: SkillStatus) -> str:
    version = verdict.lineage.of(clone.fingerprint)
    name = version.name if version else f"text {short(clone.fingerprint)}"
    return f"{name}, behind" if clone.behind else name


def _history(verdict: SkillStatus, zone: tzinfo) -> Iterator[str]:
    history = verdict.history
    for record in history.records:
        state = "undone" if history.is_undone(record) else record.execution
        who = f"{record.at.astimezone(zone):%Y-%m-%d %H:%M} by {record.decided_by}"
        yield f"{who}, text {short(record.fingerprint)}, {state}"
        yield from (f"  {line}" for line in decisions.described(record, verdict.artifact))
        if record.detail:
            yield f"    {record.detail}"
    if latest := history.latest:
        yield f"To take back the {latest.action}: outcome undo {shlex.quote(verdict.artifact.name)}"


def _trail_row(signal: Signal, score: Score, zone: tzinfo) -> tuple[str, ...]:
    evidence = signal.evidence_ref
    if command := signal.extra.get("command"):
        evidence += f"  exit {signal.extra.get('exit_code')}: {command}"
    return (
        _when(signal, zone),
        "withdrawn" if signal.withdrawn else RESULTS[signal.value],
        one_line(signal.source, 20),
        _standing(signal, score),
        one_line(evidence, _MAX_CELL),
    )


def _when(signal: Signal, zone: tzinfo) -> str:
    """An imported time is any text at all."""
    try:
        if signal.unix_time is not None:
            return f"{datetime.fromtimestamp(signal.unix_time, zone):%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError):
        pass
    return one_line(signal.ts, 16)


def _standing(signal: Signal, score: Score) -> str:
    if signal.kind is SignalKind.ASSERTED:
        return "asserted"
    if not signal.counts:
        return "replaced" if signal.kind is SignalKind.LABEL else "repeat"
    cohort = _cohort(signal, score)
    return f"stale ({short(signal.fingerprint)})" if cohort == "stale" else cohort


def _cohort(signal: Signal, score: Score) -> str:
    if not score.covers(signal):
        return "stale"
    return "current" if signal.fingerprint else "legacy"


def _is_counted(signal: Signal) -> bool:
    return signal.counts and signal.kind is not SignalKind.ASSERTED


def _score_json(artifact: Artifact, counts: Counts, trail: list[Signal]) -> dict[str, Any]:
    return {
        "artifact_id": artifact.name,
        **asdict(counts),
        "score": counts.score,
        "last_signal_ts": max((signal.ts for signal in trail), default=None),
    }
