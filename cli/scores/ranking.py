"""The ranking. Its JSON has Brigade's fields, and then ours."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cli.edits.versions import standing_json
from cli.output import table
from core.decisions.reasons import CHECKS_PASS_OUTCOMES_FAIL
from core.decisions.rules import Case
from core.reports.ranking import Ranking
from core.scoring.context import capability_fingerprint, capability_words
from core.scoring.model import Counts
from core.scoring.score import THIN_EVIDENCE, Ordering, Score, figure
from core.skills.model import Artifact
from core.text import counted
from core.versions import wording
from core.versions.lineage import Lineage


def lines(ranking: Ranking, cases: Sequence[Case], project: str | None) -> list[str]:
    """`cases` are in the order of the scores. `project` is None for a ranking of all of them."""
    if not ranking.scores:
        where = f" in {project}. For other projects add --all" if project else ""
        return [
            f"No signals yet{where}.",
            "Label an entry that a skill wrote, or run: outcome verify --skill NAME -- COMMAND",
            *_unranked(ranking),
        ]
    name = namer(score.artifact for score in ranking.scores)
    has_wins = any(wording.answer(case.lineage) for case in cases)
    rows = [
        {"#": place, "Name": name[score.artifact.id]}
        | _cells(score, case, ranking.ordering, has_wins)
        for place, (score, case) in enumerate(zip(ranking.scores, cases, strict=True), start=1)
    ]
    legend = [f"thin: fewer than {THIN_EVIDENCE} results, so the order may well change."]
    return [
        _heading(ranking),
        "",
        *table([list(rows[0]), *(list(row.values()) for row in rows)], right={0}),
        "",
        "+ helped, − hurt, = neutral. A Neutral answer is a miss.",
        *(legend if any(score.is_thin for score in ranking.scores) else []),
        *(
            f"{name[score.artifact.id]}: {CHECKS_PASS_OUTCOMES_FAIL}"
            for score in ranking.scores
            if score.checks_pass_but_outcomes_fail
        ),
        *_unranked(ranking),
    ]


def _unranked(ranking: Ranking) -> list[str]:
    return [f"{artifact.name} is unranked: {artifact.unranked}." for artifact in ranking.unranked]


def namer(artifacts: Iterable[Artifact]) -> dict[int, str]:
    """Names by id, each with its project if they are not all from one."""
    listed = list(artifacts)
    is_mixed = len({artifact.scope_id for artifact in listed}) > 1
    return {a.id: f"{a.name} ({a.scope_name})" if is_mixed else a.name for a in listed}


def tally(counts: Counts) -> str:
    neutral = f" ={counts.neutral}" if counts.neutral else ""
    return f"+{counts.helped} −{counts.hurt}{neutral}" if counts.total else "·"


def as_json(ranking: Ranking, cases: Sequence[Case], root: Path) -> dict[str, Any]:
    capability, half_life = capability_fingerprint(ranking.context), ranking.ordering.half_life_days
    return {
        "target": str(root),
        "ranking": [
            _row_json(score, case, capability, half_life)
            for score, case in zip(ranking.scores, cases, strict=True)
        ],
        "unranked": [
            {"artifact_id": artifact.name, "project": artifact.scope_name, "why": artifact.unranked}
            for artifact in ranking.unranked
        ],
    }


def cohort_json(score: Score) -> dict[str, Any]:
    """What the current text's signals are, by capability and by kind."""
    return {
        "content_fingerprint": score.artifact.stamp,
        "stale_records": score.stale_total,
        "legacy_records": score.legacy,
        "capability_score": score.capability_score,
        "capability_helped": score.on_capability.helped,
        "capability_hurt": score.on_capability.hurt,
        "off_capability_records": score.current.total - score.on_capability.total,
        "capability_legacy_records": score.capability_legacy,
        "kind": score.artifact.kind,
        "project": score.artifact.scope_name,
        "labels": asdict(score.labels),
        "checks": asdict(score.checks),
        "asserted": asdict(score.asserted),
        "wins": score.rate.wins,
        "results": score.rate.results,
        "early_wins": score.early.helped,
        "thin": score.is_thin,
        "missing": score.artifact.missing,
        "checks_pass_but_outcomes_fail": score.checks_pass_but_outcomes_fail,
    }


def _heading(ranking: Ranking) -> str:
    ordering, order = ranking.ordering, "the Wilson score of the current text"
    if ordering.by_capability:
        order = f"the success rate under {capability_words(ranking.context)}"
    if ordering.half_life_days:
        order += f", with weights that halve every {ordering.half_life_days:g} days"
    return f"Ordered by {order}."


def _cells(score: Score, case: Case, ordering: Ordering, has_wins: bool) -> dict[str, str]:
    cells = {"Wins": _wins(case.lineage)} if has_wins else {}
    if ordering.by_capability:
        cells["Here"] = f"{figure(score.capability_score)} of {score.capability_rate.results}"
    elif ordering.half_life_days:
        cells["Recent"] = figure(score.sorting_score)
    return cells | {
        "Score": figure(score.value),
        "Labels": tally(score.labels),
        "Checks": tally(score.checks),
        "Lifetime": tally(score.lifetime),
        "Notes": _notes(case),
    }


def _wins(lineage: Lineage) -> str:
    current, record = lineage.current, lineage.last_record
    if not (current and wording.answer(lineage)):
        return "·"
    shown = [current, record] if record and record is not current else [current]
    return "; ".join(f"{version.name}: {wording.record(version)}" for version in shown)


def _notes(case: Case) -> str:
    score, lineage = case.score, case.lineage
    comparison = lineage.current.comparison if lineage.current else None
    notes = {
        comparison.words if comparison else "": comparison,
        "its latest edits are worse together": lineage.decline,
        "promoted": case.is_promoted,
        "thin": score.is_thin,
        f"{counted(score.early.total, 'early answer')} not scored yet": score.early.total,
        counted(score.stale_total, "stale signal"): score.stale,
        f"{score.asserted.total} asserted": score.asserted.total,
        "no fingerprint" if score.artifact.has_files else "no files": score.artifact.missing,
    }
    return ", ".join(note for note, applies in notes.items() if applies)


def _row_json(score: Score, case: Case, capability: str, half_life: float | None) -> dict[str, Any]:
    row = {
        "artifact_id": score.artifact.name,
        "score": score.value,
        "rank_score": score.rank_score,
        "helped": score.current.helped,
        "hurt": score.current.hurt,
        "lifetime_score": score.lifetime_rate.score,
        "lifetime_helped": score.lifetime.helped,
        "lifetime_hurt": score.lifetime.hurt,
        "capability_fingerprint": capability,
        **cohort_json(score),
        "status": case.status,
        **standing_json(case.lineage),
    }
    if half_life:
        row |= {"recency_score": score.sorting_score, "recency_half_life_days": half_life}
    if score.brief_hit_rate is not None:
        row["brief_hit_rate"] = score.brief_hit_rate
    return row
