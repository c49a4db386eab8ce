"""What the chat, the terminal and the report all say about versions."""

import math

from core.scoring.comparison import Advice, Verdict
from core.text import counted, one_line
from core.versions.caveats import Caveats
from core.versions.lineage import Decline, Lineage, Version


def answer(lineage: Lineage) -> str | None:
    """Whether the edit helped, in one line. None for a skill that has no labels."""
    current = lineage.current
    if not current or not any(v.rate.results or v.early.results for v in lineage.versions):
        return None
    if current.baseline or not (other := lineage.other_record):
        return compared(current)
    return f"{_wins(current)}, {_won(other)}"


def compared(version: Version) -> str:
    """Such as "v3 wins 3 of 100 (3%), v2 won 18 of 150 (12%): not clear yet"."""
    if not (version.baseline and version.comparison):
        return _wins(version)
    return f"{_wins(version)}, {_won(version.baseline)}: {version.comparison.words}"


def record(version: Version) -> str:
    """Such as "5 of 20 (25%) plus 2 early wins"."""
    if not version.early.wins:
        return str(version.rate)
    early = counted(version.early.wins, "early win")
    return f"{version.rate} plus {early}" if version.rate.results else f"{early} and {version.rate}"


def against(version: Version) -> str | None:
    """Such as "against v2: worse"."""
    if not (version.baseline and version.comparison):
        return None
    return f"against {version.baseline.name}: {version.comparison.words}"


def certainty(version: Version) -> str | None:
    """Rounded towards a half, so that it never seems to reach a threshold that it has not."""
    if not (version.baseline and version.comparison and version.rate.results):
        return None
    likely = 50 + min(max(math.trunc(100 * version.comparison.chance - 50), -49), 49)
    return f"The chance that {version.name} is better than {version.baseline.name} is {likely}%."


def advice(version: Version) -> str | None:
    if not (version.advice and version.baseline):
        return None
    act = "keep it" if version.advice is Advice.KEEP else f"go back to {version.baseline.name}"
    is_sure = version.verdict is not Verdict.UNCLEAR
    return f"I would {act}." if is_sure else f"I would {act}. That is a judgement, not a verdict."


def prospect(lineage: Lineage, found: Caveats) -> str | None:
    """Whether a verdict is to be expected, while there is none. It promises none in vain."""
    current = lineage.current
    if not (current and current.baseline and current.comparison):
        return None
    if current.verdict is not Verdict.UNCLEAR:
        return None
    if current.is_young:
        return "It is too early to tell whether a difference will show."
    if current.comparison.is_within_drift:
        return "A difference this small will not show: season and audience move results as much."
    if not current.comparison.can_become_clear:
        return f"{current.baseline.name} has too few results for a clear answer to come."
    if found.weeks is None:
        return "A clear answer needs new drafts, and it has written none lately."
    if math.isinf(found.weeks):
        return "At this pace no clear answer comes within a year."
    return f"If these rates hold, a clear answer takes about {counted(round(found.weeks), 'week')}."


def decline(found: Decline) -> str:
    return (
        f"The {len(found.versions)} versions since {found.baseline.name} together win"
        f" {found.comparison.new}, {found.baseline.name} won {found.baseline.rate}: worse."
    )


def caveats(lineage: Lineage, found: Caveats) -> list[str]:
    """Sentences on what the figures for the current version and its baseline leave out."""
    current = lineage.current
    if not current:
        return []
    notes = []
    if current.early.results:
        early = counted(current.early.results, "early answer")
        notes.append(f"{early} for {current.name} will count once the window has passed.")
    for version in filter(None, (current, current.baseline)):
        if found.is_patchy(version):
            missing = found.unanswered[version.number]
            notes.append(
                f"Over a third of {version.name}'s due entries have no answer"
                f" ({missing:,} of {missing + version.rate.results:,}), so its rate may be off."
            )
    if found.model_change and current.baseline:
        old, new = (one_line(model, 40) for model in found.model_change)
        notes.append(
            f"The model changed too: {old} wrote for {current.baseline.name},"
            f" and {new} for {current.name}."
        )
    return notes


def _wins(version: Version) -> str:
    return f"{version.name} {'wins' if version.rate.results else 'has'} {record(version)}"


def _won(version: Version) -> str:
    return f"{version.name} {'won' if version.rate.results else 'has'} {record(version)}"
