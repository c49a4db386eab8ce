"""Where an output goes, and how long its result takes to show."""

import re
from collections.abc import Collection
from enum import StrEnum

from core.errors import OutcomeError


class Surface(StrEnum):
    POST = "post"
    OUTREACH = "outreach"
    PROPOSAL = "proposal"
    POSITIONING = "positioning"
    RECOMMENDATION = "recommendation"
    OTHER = "other"


TO_A_PERSON = (Surface.OUTREACH, Surface.PROPOSAL)  # These may get a reply.
DEFAULT_WINDOW_DAYS = {
    Surface.POST: 2,
    Surface.OUTREACH: 30,
    Surface.PROPOSAL: 14,
    Surface.POSITIONING: 14,
    Surface.RECOMMENDATION: 30,
    Surface.OTHER: 14,
}
MAX_WINDOW_DAYS = 3650

_THREAD_NUMBER = r"\*\*1/(\d+|N)\*\*"
_EVENT_WORD = r"(?i)\b(event|venue|sponsorship|activation)s?\b"


def check_window(days: int) -> int:
    if not 0 <= days <= MAX_WINDOW_DAYS:
        raise OutcomeError(f"A window is 0 to {MAX_WINDOW_DAYS:,} days.")
    return days


def infer_surface(rules: Collection[str], text: str) -> Surface:
    """The surface for an outside classifier's matched rules. The first match wins."""

    def matched(*names: str) -> bool:
        return any(name in rule.lower() for rule in rules for name in names)

    if matched("external:post", "doc-type:public-output") or re.search(_THREAD_NUMBER, text):
        return Surface.POST
    if matched("draft:email", "draft:dm", "external:counterparty"):
        return Surface.OUTREACH
    if matched("deal:quote", "money:amount"):
        return Surface.PROPOSAL
    if re.search(_EVENT_WORD, text):
        return Surface.POSITIONING
    if matched("domain"):
        return Surface.RECOMMENDATION
    return Surface.OTHER
