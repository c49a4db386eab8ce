"""Options as a phone types them: bare words, `--flags`, or the long dash that it makes of `--`."""

import re
from contextlib import suppress

from bot.overview import guidance
from core.errors import OutcomeError
from core.reports.ranking import choose_ordering
from core.scoring.score import Ordering
from core.surfaces import Surface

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


def window(text: str) -> tuple[Surface, int]:
    if match := re.fullmatch(rf"{_DASHES}(\w+)[\s=:]+(\d{{1,9}})\s*(?:d|days?)?", text.lower()):
        with suppress(ValueError):
            return Surface(match[1]), int(match[2])
    raise OutcomeError(guidance.WINDOWS_HOW)


def means_resume(text: str) -> bool:
    return bool(re.fullmatch(rf"{_DASHES}(off|resume|stop|end|cancel|0)", text.lower()))
