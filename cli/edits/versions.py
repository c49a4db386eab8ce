"""A skill's versions, and what changed between them."""

import math
import shlex
from typing import Any

from cli.output import table
from core.decisions.cases import SkillStatus
from core.scoring.comparison import percent
from core.versions import wording
from core.versions.caveats import Caveats
from core.versions.diffs import Diff
from core.versions.lineage import Lineage, Version
from core.versions.minor import Marked

_LONG_DIFF = 40_000  # Characters.
_EXCERPT = 4_000


def answer_lines(status: SkillStatus, found: Caveats) -> list[str]:
    """Whether the edit helped."""
    lineage = status.lineage
    if not (lineage.current and (answer := wording.answer(lineage))):
        return []
    return [
        f"{answer}.",
        *filter(None, [wording.certainty(lineage.current)]),
        *notes(status, found),
    ]


def notes(status: SkillStatus, found: Caveats) -> list[str]:
    """What to expect, what to do meanwhile, and what the figures leave out."""
    lineage, current = status.lineage, status.lineage.current
    said = [
        wording.prospect(lineage, found),
        wording.advice(current) if current else None,
        wording.decline(lineage.decline) if lineage.decline else None,
    ]
    if back := status.way_back:
        said.append(f"To go back: outcome revert {shlex.quote(status.artifact.name)} {back.number}")
    return [*filter(None, said), *wording.caveats(lineage, found)]


def table_lines(lineage: Lineage) -> list[str]:
    if not (lineage.versions[1:] or wording.answer(lineage)):
        return []
    return table(_row(version, lineage) for version in lineage.versions)


def versions_json(lineage: Lineage) -> list[dict[str, Any]]:
    return [version_json(v) | {"current": v is lineage.current} for v in lineage.versions]


def version_json(version: Version) -> dict[str, Any]:
    return {
        "number": version.number,
        "fingerprints": [text.fingerprint for text in version.texts],
        "wins": version.rate.wins,
        "results": version.rate.results,
        "baseline": version.baseline.number if version.baseline else None,
        "chance_better": version.comparison.chance if version.comparison else None,
        "verdict": version.verdict,
        "advice": version.advice,
        "waiting": version.early.results,
        "early_wins": version.early.wins,
        "rolled_back": version.rolled_back,
    }


def standing_json(lineage: Lineage) -> dict[str, Any]:
    return {"version": version_json(lineage.current) if lineage.current else None}


def caveats_json(status: SkillStatus, found: Caveats) -> dict[str, Any]:
    weeks, decline = found.weeks, status.lineage.decline
    return {
        "weeks_to_verdict": weeks if weeks and math.isfinite(weeks) else None,
        "worse_since": decline.baseline.number if decline else None,
        "notes": notes(status, found),
    }


def diff_lines(found: Diff, *, full: bool) -> list[str]:
    heading = f"{found.artifact.name}: {found.title}"
    if not found.files:
        return [heading, "Nothing differs."]
    whole = found.whole.expandtabs(4)
    if full or len(whole) <= _LONG_DIFF:
        return [heading, *whole.splitlines()]
    ending = "That is a summary. For all of it: add --full > changes.diff"
    return [heading, *found.excerpt(_EXCERPT)[0], ending]


def diff_json(found: Diff) -> dict[str, Any]:
    return {
        "artifact_id": found.artifact.name,
        "from": found.old.number,
        "to": found.new.number,
        "files": [
            {"path": f.path, "change": f.change, "added": f.added, "removed": f.removed}
            for f in found.files
        ],
        "diff": found.whole,
    }


def marked_lines(marked: Marked) -> list[str]:
    name, version = marked.artifact.name, marked.version
    state = (
        f"part of {version.name}" if marked.is_minor else f"a version of its own, {version.name}"
    )
    if not marked.changed:
        return [f"{name}: its last edit is already {state}."]
    way_back = f"outcome minor {shlex.quote(name)}{' --undo' * marked.is_minor}"
    return [
        f"{name}: its last edit is now {state}: {wording.record(version)}.",
        f"To take it back: {way_back}",
    ]


def marked_json(marked: Marked) -> dict[str, Any]:
    return {
        "artifact_id": marked.artifact.name,
        "minor": marked.is_minor,
        "changed": marked.changed,
        "versions": versions_json(marked.lineage),
    }


def _row(version: Version, lineage: Lineage) -> tuple[str, ...]:
    low, high = version.rate.interval
    remarks = {
        "current": lineage.fingerprint in version.names,
        "rolled back": version.rolled_back,
        f"{version.early.results:,} waiting": version.early.results,
    }
    return (
        version.name,
        wording.record(version),
        f"likely {percent(low)} to {percent(high)}" if version.rate.results else "",
        wording.against(version) or "",
        ", ".join(note for note, applies in remarks.items() if applies),
    )
