"""The ranking. Its JSON has Brigade's fields, and then ours."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cli.edits.versions import standing_json
from cli.output import table
from core.decisions.reasons import CHECKS_PASS_OUTCOMES_FAIL
from core.reports.ranking import Ranking
from core.scoring import words
from core.scoring.context import capability_fingerprint
from core.scoring.model import Counts
from core.scoring.score import THIN_EVIDENCE, Ordering, Score
from core.scoring.words import figure
from core.skills.model import Artifact
from core.text import counted
from core.versions.lineage import Lineage


def lines(ranking: Ranking, lineages: Mapping[int, Lineage], project: str | None) -> list[str]:
    """`project` is None for a ranking of all of them."""
    if not ranking.scores:
        where = f" in {project}. For other projects add --all" if project else ""
        return [
            f"No signals yet{where}.",
            "Label an entry that a skill wrote, or run: outcome verify --skill NAME -- COMMAND",
            *_unranked(ranking),
        ]
    name = namer(score.artifact for score in ranking.scores)
    has_wins = any(lineage.last_record for lineage in lineages.values())
    rows = [
        {"#": place, "Name": name[score.artifact.id]}
        | _cells(score, lineages[score.artifact.id], ranking.ordering, has_wins)
        for place, score in enumerate(ranking.scores, start=1)
    ]
    legend = [f"thin: fewer than {THIN_EVIDENCE} results, so the order may well change."]
    return [
        _heading(ranking),
        "",
        *table([list(rows[0]), *(list(row.values()) for row in rows)], right={0}),
        *(["", *legend] if any(score.is_thin for score in ranking.scores) else []),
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
    return f"+{counts.helped} −{counts.hurt}" if counts.trials else "·"


def as_json(ranking: Ranking, lineages: Mapping[int, Lineage], root: Path) -> dict[str, Any]:
    capability, half_life = capability_fingerprint(ranking.context), ranking.ordering.half_life_days
    return {
        "target": str(root),
        "ranking": [
            _row_json(score, lineages[score.artifact.id], capability, half_life)
            for score in ranking.scores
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
        "thin": score.is_thin,
        "missing": score.artifact.missing,
        "checks_pass_but_outcomes_fail": score.checks_pass_but_outcomes_fail,
    }


def _heading(ranking: Ranking) -> str:
    ordering, order = ranking.ordering, "the Wilson score of the current text"
    if ordering.by_capability:
        order = f"the success rate under {words.capability(ranking.context)}"
    if ordering.half_life_days:
        order += f", with weights that halve every {ordering.half_life_days:g} days"
    return f"Ordered by {order}."


def _cells(score: Score, lineage: Lineage, ordering: Ordering, has_wins: bool) -> dict[str, str]:
    cells = {}
    if ordering.by_capability:
        cells["Here"] = f"{figure(score.capability_score)} of {score.on_capability.trials}"
    elif ordering.half_life_days:
        cells["Recent"] = figure(score.sorting_score)
    return cells | {
        "Score": figure(score.current.score),
        "Labels": tally(score.labels),
        "Checks": tally(score.checks),
        "Lifetime": tally(score.lifetime),
        **({"Wins": _wins(lineage)} if has_wins else {}),
        "Notes": _notes(score, lineage),
    }


def _wins(lineage: Lineage) -> str:
    current, record = lineage.current, lineage.last_record
    if not current:
        return "·"
    if record and record.number != current.number:
        return f"{current.name} is new; {record.name}: {record.rate}"
    return f"{current.name}: {current.rate}" if record else current.name


def _notes(score: Score, lineage: Lineage) -> str:
    comparison = lineage.current.comparison if lineage.current else None
    notes = {
        comparison.words if comparison else "": comparison,
        "its latest edits are worse together": lineage.decline,
        "promoted": lineage.is_promoted,
        "thin": score.is_thin,
        counted(score.stale_total, "stale signal"): score.stale,
        f"{score.asserted.total} asserted": score.asserted.total,
        "no fingerprint" if score.artifact.has_files else "no files": score.artifact.missing,
    }
    return ", ".join(note for note, applies in notes.items() if applies)


def _row_json(
    score: Score, lineage: Lineage, capability: str, half_life: float | None
) -> dict[str, Any]:
    row = {
        "artifact_id": score.artifact.name,
        "score": score.current.score,
        "rank_score": score.rank_score,
        "helped": score.current.helped,
        "hurt": score.current.hurt,
        "lifetime_score": score.lifetime.score,
        "lifetime_helped": score.lifetime.helped,
        "lifetime_hurt": score.lifetime.hurt,
        "capability_fingerprint": capability,
        **cohort_json(score),
        "status": lineage.status,
        **standing_json(lineage),
    }
    if half_life:
        row |= {"recency_score": score.sorting_score, "recency_half_life_days": half_life}
    if score.brief_hit_rate is not None:
        row["brief_hit_rate"] = score.brief_hit_rate
    return row
