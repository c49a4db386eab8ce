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


def answer_lines(verdict: SkillStatus) -> list[str]:
    """Whether the edit helped."""
    lineage = verdict.lineage
    if not (lineage.current and (answer := wording.answer(lineage))):
        return []
    aside = wording.certainty(lineage.current)
    return [f"{answer}.", *filter(None, [aside]), *caveats(verdict)]


def caveats(verdict: SkillStatus) -> list[str]:
    notes = wording.caveats(verdict.lineage, verdict.outlook)
    if decline := verdict.lineage.decline:
        way_back = f"outcome revert {shlex.quote(verdict.artifact.name)} {decline.baseline.number}"
        return [f"{wording.decline(decline)} To go back: {way_back}", *notes]
    return notes


def table_lines(lineage: Lineage) -> list[str]:
    if not (lineage.versions[1:] or wording.answer(lineage)):
        return []
    return table(_row(version, lineage) for version in lineage.versions)


def versions_json(lineage: Lineage, outlook: Caveats | None = None) -> list[dict[str, Any]]:
    return [
        version_json(version)
        | {"current": lineage.fingerprint in version.names}
        | ({"unanswered": outlook.unanswered.get(version.number, 0)} if outlook else {})
        for version in lineage.versions
    ]


def version_json(version: Version) -> dict[str, Any]:
    return {
        "number": version.number,
        "fingerprints": [text.fingerprint for text in version.texts],
        "wins": version.rate.wins,
        "results": version.rate.results,
        "baseline": version.baseline.number if version.baseline else None,
        "chance_better": version.comparison.chance if version.comparison else None,
        "verdict": version.verdict,
        "waiting": version.waiting,
        "rolled_back": version.rolled_back,
    }


def standing_json(lineage: Lineage) -> dict[str, Any]:
    return {"version": version_json(lineage.current) if lineage.current else None}


def outlook_json(verdict: SkillStatus) -> dict[str, Any]:
    weeks, decline = verdict.outlook.weeks, verdict.lineage.decline
    return {
        "weeks_to_verdict": weeks if weeks and math.isfinite(weeks) else None,
        "worse_since": decline.baseline.number if decline else None,
        "notes": caveats(verdict),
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
        f"{name}: its last edit is now {state}: {version.rate}.",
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
    notes = {
        "current": lineage.fingerprint in version.names,
        "rolled back": version.rolled_back,
        f"{version.waiting:,} waiting": version.waiting,
    }
    return (
        version.name,
        str(version.rate),
        f"likely {percent(low)} to {percent(high)}" if version.rate.results else "",
        wording.against(version) or "",
        ", ".join(note for note, applies in notes.items() if applies),
    )
