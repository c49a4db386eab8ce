"""The words for a decision: why it was made, and what it does to the files."""

import math
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

from core.decisions.model import Action, Decision, Record
from core.scoring.model import Counts
from core.skills.model import Kind
from core.snapshots.fingerprint import short
from core.text import counted
from core.thresholds import Thresholds
from core.versions import wording
from core.versions.lineage import Version

PLUGIN = "belongs to a plugin: ranked, never written"
MISSING = "its files are missing or have no fingerprint"
WAITING = "an approved decision waits for the machine that holds the files"
CARD = "a memory file is never written"
INSTRUCTIONS = "an instruction file is yours alone to edit"
STAYS_PROMOTED = "promoted, and no regression since"
THIN = "This is a count of wins, with no earlier version to compare it with. It may be luck."
CHECKS_PASS_OUTCOMES_FAIL = "Its checks pass, but its outcomes fail: the checks miss what matters."

_MOST_NAMED = 20


class Why(NamedTuple):
    reason: str
    threshold: str


def unranked(why: str) -> str:
    return f"unranked: {why}"


def earned(counts: Counts, limits: Thresholds) -> Why:
    return Why(
        str(counts),
        f"helped ≥ {limits.install_min_helped} and helped ≥ hurt + {limits.install_margin}",
    )


def failed_since_promotion(checks: Counts, limits: Thresholds) -> Why:
    return Why(
        f"{counted(checks.hurt, 'check')} failed since its promotion",
        f"failures since promotion ≥ {limits.revert_min_hurt}",
    )


def failing_edit(checks: Counts) -> Why:
    return Why(
        f"the edit failed {counted(checks.hurt, 'check')} and passed {checks.helped}",
        "more failures than passes",
    )


def needs_more(needed: int, restarted: bool) -> str:
    since = " (counting from its rollback)" if restarted else ""
    return f"needs {counted(needed, 'more good result')} for promotion{since}"


def cooling_down(left: timedelta) -> str:
    hours = math.ceil(left / timedelta(hours=1))
    return f"has earned promotion; the cooldown ends within {counted(hours, 'hour')}"


def undone(action: Action) -> str:
    what = "promotion" if action is Action.INSTALL else action
    return f"you decided against this {what}, so it waits for a new result"


def better(version: Version, limits: Thresholds) -> Why:
    return Why(wording.compared(version), f"chance of being better ≥ {limits.confidence:g}")


def worse(version: Version, limits: Thresholds) -> Why:
    return Why(wording.compared(version), f"chance of being worse ≥ {limits.confidence:g}")


def took_back(record: Record, judged: Version | None) -> str:
    what = f"took back the {record.action} of {record.at:%Y-%m-%d}"
    if not judged:
        return what
    return f"{what}, which {'had replaced' if record.restored else 'judged'} {judged.name}"


def stays_worse(version: Version, *, is_rolled_back: bool) -> str:
    why = "it is rolled back already" if is_rolled_back else "no sound text can be restored"
    return f"{wording.compared(version)}; {why}, so the failing text stays"


def minor_edit(version: Version) -> Why:
    return Why(f"a minor edit of {version.name}, which its labels promoted", "")


def chosen(version: Version) -> Why:
    return Why(f"you chose {version.name}: {wording.record(version)}", "")


def in_use(version: Version) -> str:
    return f"{version.name} is the current version already"


def no_snapshot(version: Version) -> str:
    return f"the machine with the files has no snapshot of {version.name}"


def effects(decision: Decision | Record, kind: Kind) -> list[str]:
    """What the decision does to the files, one line for each sort of change."""
    if decision.action is Action.HOLD:
        return []
    if kind is Kind.CARD:
        return ["changes its status only; a memory file is never written"]
    changes = decision.changes
    lines = [
        _listed("adds", (c.folder for c in changes if c.before is None)),
        _listed(_replacing(decision), (c.folder for c in changes if c.before and c.after)),
        _listed("removes", (c.folder for c in changes if c.after is None)),
        _listed("leaves in place", _clipped(decision.stays)),
    ]
    return [line for line in lines if line] or ["changes its status only; no file needs to change"]


def _replacing(decision: Decision | Record) -> str:
    if decision.restored_version:
        return f"restores v{decision.restored_version} in"
    return f"restores text {short(decision.restored)} in" if decision.restored else "replaces"


def _clipped(paths: Sequence[str]) -> Sequence[str]:
    more = len(paths) - _MOST_NAMED
    return [*paths[:_MOST_NAMED], f"and {more:,} more"] if more > 1 else paths


def _listed(verb: str, folders: Iterable[str]) -> str:
    names = ", ".join(folders)
    return names and f"{verb} {names}"
