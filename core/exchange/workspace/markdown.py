"""The export's page for people. It holds no clock reading, so git sees only real changes."""

import re
from collections.abc import Iterable, Sequence

from core.decisions.cases import SkillStatus
from core.decisions.model import Execution
from core.scoring.model import Counts
from core.scoring.score import Ordering, in_order
from core.snapshots.fingerprint import short

FILE = "summary.md"

_INTRODUCTION = """# Outcomes

Outcome Review writes this page from the append-only files beside it. `records.jsonl` has one
line for each signal (+1 helped, -1 hurt, 0 neutral), `decisions.jsonl` one for each promotion,
rollback and undo, and `texts.jsonl` says how the texts followed each other. The score is the Wilson
lower bound of the current text's wins and passed checks, out of its results and scored checks.
"""


def summary(statuses: Sequence[SkillStatus]) -> str:
    status = {one.artifact.id: one.status for one in statuses}
    scores = in_order((one.score for one in statuses if one.score.lifetime.total), Ordering())
    ranking = [
        (
            score.artifact.name,
            f"{abs(score.value):.2f}",
            *map(_counts, (score.labels, score.checks, score.lifetime)),
            status[score.artifact.id],
            short(score.artifact.fingerprint),
        )
        for score in scores
    ]
    decisions = sorted(
        (f"{r.at:%Y-%m-%d %H:%M}", one.artifact.name, r.action, short(r.fingerprint), r.reason)
        for one in statuses
        for r in one.history.records
        if r.execution is Execution.APPLIED
    )
    return "\n".join(
        [
            _INTRODUCTION,
            "## Ranking\n",
            _table(("Name", "Score", "Labels", "Checks", "Lifetime", "Status", "Text"), ranking),
            "## Decisions\n",
            _table(("When (UTC)", "Name", "Action", "Text", "Reason"), decisions),
        ]
    )


def _counts(counts: Counts) -> str:
    return f"{counts.helped} helped, {counts.hurt} hurt, {counts.neutral} neutral"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([_escape(cell) for cell in row] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~]", r"\\\g<0>", " ".join(text.split()))
