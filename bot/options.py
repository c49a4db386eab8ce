"""Options as a phone types them: bare words, `--flags`, or the long dash that it makes of `--`."""

import re

from bot.overview import guidance
from core.errors import OutcomeError
from core.reports.ranking import choose_ordering
from core.scoring.score import Ordering

_DASHES = r"[-–—]*"
_RANK_OPTION = re.compile(
    rf"\s*{_DASHES}(?:"
    r"(?:recency[- _])?half[- _]?life[\s=]*(?P<days>\d{1,9}(?:\.\d{1,9})?)(?:\s*d(?:ays?)?)?"
    r"|(?:by[- _])?(?P<capability>capability)"
    r"|(?:by[- _])?(?P<recency>recency)"
    r"|all"  # The chat always covers all projects.
    r")(?:\s+|$)"
)


def ordering(text: str) -> Ordering:
    given: dict[str, str] = {}
    rest = text.lower()
    while option := _RANK_OPTION.match(rest):
        given |= {name: value for name, value in option.groupdict().items() if value}
        rest = rest[option.end() :]
    if rest:
        raise OutcomeError(guidance.RANK_HOW)
    days = float(given["days"]) if "days" in given else None
    return choose_ordering("capability" in given, "recency" in given, days)
