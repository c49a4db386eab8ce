"""One artifact's score, decisions and trail."""

import shlex
from collections.abc import Iterator, Mapping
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
from core.lessons import wording as lesson_wording
from core.lessons.model import Corrected
from core.reports.explanation import Explanation
from core.scoring.comparison import WinRate
from core.scoring.model import Counts, Signal, SignalKind
from core.scoring.score import Score, figure
from core.skills.clones import Clone
from core.skills.model import Artifact, Kind
from core.snapshots.fingerprint import short
from core.text import counted, one_line
from core.versions.lineage import Lineage

_MAX_CELL = 200


def lines(found: Explanation, corrected: Mapping[int, Corrected], zone: tzinfo) -> list[str]:
    status = found.status
    artifact = status.artifact
    shown = len(found.trail)
    part = f" (the last {shown:,} of {found.trail_length:,})" if shown < found.trail_length else ""
    sections = {
        "Results": versions.answer_lines(status, found.caveats),
        "Versions": versions.table_lines(status.lineage),
        "Lessons": _lessons(status.lineage, corrected),
        "Score": _score(status.score),
        "Warnings": _warnings(status),
        "Next": decisions.described(status.decision, artifact),
        "Decisions": [*_history(status, zone), *decisions.progress(found.progress)],
        "Clones": table(
            (decisions.where(clone.checkout), _holds(clone, status))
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
        f"Signals{part}": table(_trail_row(signal, found, zone) for signal in found.trail),
    }
    text = f"text {short(artifact.fingerprint)} in {artifact.placement.current or 'no folder'}"
    kind = "memory file" if artifact.kind is Kind.CARD else artifact.kind
    output = [f"{artifact.name}: {status.status} {kind} of {artifact.scope_name}, {text}"]
    for title, body in sections.items():
        output += ["", title, *(f"  {line}" for line in body)] if body else []
    return output


def as_json(found: Explanation, corrected: Mapping[int, Corrected], root: Path) -> dict[str, Any]:
    status = found.status
    artifact, score, now = status.artifact, status.score, status.lineage.current
    current = [s for s in found.trail if s.counts and score.covers(s)]
    return {
        "target": str(root),
        "artifact_id": artifact.name,
        "status": status.status,
        "versions": [
            row | _drafts_json(row["number"], found, corrected[row["number"]])
            for row in versions.versions_json(status.lineage)
        ],
        "lessons": [one.as_json() for one in corrected[now.number].lessons] if now else [],
        "score": _score_json(artifact, score.current, score.rate, current),
        "lifetime_score": _score_json(artifact, score.lifetime, score.lifetime_rate, found.trail),
        "current_capability": found.capability,
        **cohort_json(score),
        "stale_fingerprints": score.stale,
        "warnings": _warnings(status),
        "next": decisions.status_json(status, found.caveats),
        "decisions": [decisions.record_json(record) for record in status.history.records],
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


def _drafts_json(number: int, found: Explanation, corrected: Corrected) -> dict[str, int]:
    return {
        "unanswered": found.caveats.unanswered.get(number, 0),
        "entries": corrected.entries,
        "corrected": corrected.corrected,
    }


def _lessons(lineage: Lineage, corrected: Mapping[int, Corrected]) -> list[str]:
    if not lineage.current:
        return []
    now = corrected[lineage.current.number]
    shares = lesson_wording.corrected((v.name, corrected[v.number]) for v in lineage.versions[::-1])
    return [
        *(lesson_wording.lesson(one, now.entries) for one in now.lessons),
        *filter(None, [shares]),
    ]


def _score(score: Score) -> list[str]:
    rate, thin = score.rate, ", on thin evidence" if score.is_thin else ""
    early = f" ({score.early.total:,} early, not scored yet)" * bool(score.early.total)
    rows = [
        ("Wilson", f"{figure(score.value)} to {figure(rate.interval[1])}, from {rate}{thin}"),
        ("Labels", f"{score.labels}{early}"),
        ("Checks", str(score.checks)),
        ("Lifetime", f"{score.lifetime}; Wilson {figure(score.lifetime_rate.score)}"),
    ]
    if score.asserted.total:
        rows.append(("Asserted", f"{score.asserted}; an agent's word, not scored"))
    if score.legacy:
        rows.append(("Legacy", f"{counted(score.legacy, 'signal')} without a fingerprint, scored"))
    rows += [
        ("Stale", f"{counted(number, 'signal')} for text {short(text)}, not scored")
        for text, number in score.stale.items()
    ]
    return table(rows)


def _warnings(status: SkillStatus) -> list[str]:
    misleading = status.score.checks_pass_but_outcomes_fail
    return [reasons.CHECKS_PASS_OUTCOMES_FAIL] * misleading + decisions.warnings(status.artifact)


def _holds(clone: Clone, status: SkillStatus) -> str:
    version = status.lineage.of(clone.fingerprint)
    name = version.name if version else f"text {short(clone.fingerprint)}"
    return f"{name}, behind" if clone.behind else name


def _history(status: SkillStatus, zone: tzinfo) -> Iterator[str]:
    history = status.history
    for record in history.records:
        state = "undone" if history.is_undone(record) else record.execution
        who = f"{record.at.astimezone(zone):%Y-%m-%d %H:%M} by {record.decided_by}"
        yield f"{who}, text {short(record.fingerprint)}, {state}"
        yield from (f"  {line}" for line in decisions.described(record, status.artifact))
        if record.detail:
            yield f"    {record.detail}"
    if latest := history.latest:
        yield f"To take back the {latest.action}: outcome undo {shlex.quote(status.artifact.name)}"


def _trail_row(signal: Signal, found: Explanation, zone: tzinfo) -> tuple[str, ...]:
    entry_id = found.entry_ids.get(signal.evidence_ref)
    evidence = f"#{entry_id}" if entry_id else signal.evidence_ref
    if command := signal.extra.get("command"):
        evidence += f"  exit {signal.extra.get('exit_code')}: {command}"
    return (
        _when(signal, zone),
        "withdrawn" if signal.withdrawn else RESULTS[signal.value],
        one_line(signal.source, 20),
        _standing(signal, found.status.score),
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


def _score_json(
    artifact: Artifact, counts: Counts, rate: WinRate, trail: list[Signal]
) -> dict[str, Any]:
    return {
        "artifact_id": artifact.name,
        **asdict(counts),
        "score": rate.score,
        "last_signal_ts": max((signal.ts for signal in trail), default=None),
    }
