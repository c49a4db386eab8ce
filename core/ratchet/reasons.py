"""The words in which a decision explains itself, in the chat, the terminal and the export."""

import math
from datetime import timedelta
from typing import NamedTuple

from core.ratchet.effects import effects as effects  # Released under this name too.
from core.ratchet.model import Action
from core.scoring.model import Counts
from core.text import counted
from core.thresholds import Thresholds

PLUGIN = "belongs to a plugin: ranked, never written"
MISSING = "its files are missing or have no fingerprint"
WAITING = "an approved decision waits for the machine that holds the files"
STAYS_PROMOTED = "promoted, and no regression since"
CHECKS_PASS_OUTCOMES_FAIL = "Its checks pass, but its outcomes fail: the checks miss what matters."


class Why(NamedTuple):
    reason: str
    threshold: str


def earned(counts: Counts, limits: Thresholds) -> Why:
    return Why(
        f"helped {counts.helped}, hurt {counts.hurt}",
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


def bad_labels(recent: Counts, limits: Thresholds) -> Why:
    return Why(
        f"its latest labels are {recent.hurt} negative, {recent.helped} positive",
        f"negative ≥ positive + {limits.bad_label_margin} in the last {limits.label_window} labels",
    )


def needs_more(needed: int, restarted: bool) -> str:
    since = " (counting from its rollback)" if restarted else ""
    return f"needs {counted(needed, 'more good result')} for promotion{since}"


def cooling_down(left: timedelta) -> str:
    hours = math.ceil(left / timedelta(hours=1))
    return f"has earned promotion; the cooldown ends within {counted(hours, 'hour')}"


def undone(action: Action) -> str:
    return f"you undid this {action}; it waits for a new signal, or for reconcile --redo"
