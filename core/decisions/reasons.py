"""The words in which a decision explains itself, in the chat, the terminal and the export."""

import math
from datetime import timedelta
from typing import NamedTuple

from core.decisions.model import Action, Record
from core.scoring.model import Counts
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
