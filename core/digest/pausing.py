"""Reading the end of a pause as people type it."""

import re
from datetime import datetime, time, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

from core.digest.schedule import day_after
from core.errors import OutcomeError

MAX_PAUSE = timedelta(days=367)
_HOW = "Give a date such as 2027-01-15 or 15 Jan, or a length such as 2 weeks."
_LENGTH = re.compile(r"(\d{1,3}|an?|one|next)\s*(?:(d)(?:ays?)?|(w)(?:eeks?)?|(m)(?:onths?)?)?")
_NUMERIC_DATE = re.compile(r"(\d{1,2})[./-](\d{1,2})\b.*")


def pause_end(text: str, now: datetime) -> datetime:
    """Midnight at the start of the day meant, in the zone of `now`.

    A length includes its last day: a week from one digest must skip the next.
    """
    text = re.sub(r"^[-–—]*(?:(?:until|till|for)[ =])?", "", " ".join(text.lower().split()))
    if text == "tomorrow":
        end = day_after(now, 1)
    elif length := _LENGTH.fullmatch(text):
        number = int(length[1]) if length[1].isdecimal() else 1
        days = number * (7 if length[3] else 1)
        span = relativedelta(months=number) if length[4] else relativedelta(days=days)
        end = day_after(now, 1) + span
    else:
        end = _date(text, day_after(now, 0))
    if not now < end <= now + MAX_PAUSE:
        raise OutcomeError(f"A pause ends between tomorrow and a year from now. {_HOW}")
    return end


def _date(text: str, today: datetime) -> datetime:
    if numeric := _NUMERIC_DATE.fullmatch(text):
        one, other = int(numeric[1]), int(numeric[2])
        if one != other and max(one, other) <= 12:
            raise OutcomeError(f"In {text[:20]} either number could be the month. {_HOW}")
    try:
        day = parser.parse(text[:60], default=today, ignoretz=True).date()
    except (ValueError, OverflowError):
        raise OutcomeError(f"I could not read that as a date. {_HOW}") from None
    end = datetime.combine(day, time(), today.tzinfo)
    names_year = re.search(r"\d{4}", text)
    return end + relativedelta(years=1) if end < today and not names_year else end
