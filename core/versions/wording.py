"""What the chat, the terminal and the report all say about versions."""

import math

from core.scoring.comparison import MOST_WEEKS, percent
from core.text import counted, one_line
from core.versions.caveats import Caveats
from core.versions.lineage import BASELINE_RESULTS, Decline, Lineage, Version

_NO_BASELINE = f"A comparison needs an earlier version with {BASELINE_RESULTS} results."


def answer(lineage: Lineage) -> str | None:
    """Whether the edit helped, in one line. None for a skill that has no labels."""
    current = lineage.current
    if not current or not any(v.rate.results or v.waiting for v in lineage.versions):
        return None
    if current.baseline:
        return compared(current)
    if (record := lineage.last_record) and record.number != current.number:
        return f"{_wins(current)}, {_won(record)}"
    return _wins(current)


def compared(version: Version) -> str:
    """Such as "v3 wins 3 of 100 (3%), v2 won 18 of 150 (12%): worse"."""
    if not (version.baseline and version.comparison):
        return _wins(version)
    return f"{_wins(version)}, {_won(version.baseline)}: {version.comparison.words}"


def against(version: Version) -> str | None:
    """Such as "against v2: worse"."""
    if not (version.baseline and version.comparison):
        return None
    return f"against {version.baseline.name}: {version.comparison.words}"


def certainty(version: Version) -> str | None:
    """How sure its verdict is, or why an edit has none."""
    if not (version.baseline and version.comparison):
        return _NO_BASELINE if version.number > 1 else None
    if not version.rate.results:
        return None
    likely = percent(min(max(version.comparison.chance, 0.001), 0.999))  # Never certain.
    return f"The chance that {version.name} is better than {version.baseline.name} is {likely}."


def wait(weeks: float | None) -> str:
    if weeks is None:
        return "a clear answer needs new drafts, and it has written none lately"
    if math.isinf(weeks):
        return f"a clear answer takes over {MOST_WEEKS} weeks at this pace"
    return f"a clear answer takes about {counted(round(weeks), 'week')} at this pace"


def decline(found: Decline) -> str:
    return (
        f"The {len(found.versions)} versions since {found.baseline.name} together win"
        f" {found.comparison.new}, {_won(found.baseline)}: worse."
    )


def caveats(lineage: Lineage, outlook: Caveats) -> list[str]:
    """Sentences on what the figures for the current version and its baseline leave out."""
    current = lineage.current
    if not current:
        return []
    notes = []
    if current.waiting:
        early = counted(current.waiting, "early answer")
        notes.append(f"{early} for {current.name} will count once the window has passed.")
    for version in filter(None, (current, current.baseline)):
        if outlook.is_patchy(version):
            missing = outlook.unanswered[version.number]
            notes.append(
                f"Over a third of {version.name}'s due entries have no answer"
                f" ({missing:,} of {missing + version.rate.results:,}), so its rate may be off."
            )
    if outlook.model_change and current.baseline:
        old, new = (one_line(model, 40) for model in outlook.model_change)
        notes.append(
            f"The model changed too: {old} wrote for {current.baseline.name},"
            f" and {new} for {current.name}."
        )
    return notes


def _wins(version: Version) -> str:
    return f"{version.name} {'wins' if version.rate.results else 'has'} {version.rate}"


def _won(version: Version) -> str:
    return f"{version.name} won {version.rate}"
