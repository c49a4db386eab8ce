"""When digests come: their slots by real cron rules, and the end of a pause as people type it."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from cronsim import CronSim
from dateutil import parser
from dateutil.relativedelta import relativedelta

from core.errors import OutcomeError

MAX_PAUSE = timedelta(days=367)

_HOW = "Give a date such as 15 Jan, or a length such as 2 weeks."
_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: number for number, word in enumerate(_NUMBER_WORDS.split(), 1)}


def latest_slot(cron: str, zone: tzinfo, now: datetime) -> datetime:
    start = (now + timedelta(seconds=1)).astimezone(zone)
    slots = (slot.astimezone(UTC) for slot in CronSim(cron, start, reverse=True))
    latest = next(slot for slot in slots if slot <= now)
    # In the hour that autumn repeats, a slot can have passed and still be ahead on the wall clock.
    while (following := next_slot(cron, zone, latest)) <= now:
        latest = following
    return latest


def next_slot(cron: str, zone: tzinfo, now: datetime) -> datetime:
    slots = (slot.astimezone(UTC) for slot in CronSim(cron, now.astimezone(zone)))
    return next(slot for slot in slots if slot > now)


def day_after(now: datetime, days: int) -> datetime:
    """The start of that day, so that "a week" from just after one digest makes the next."""
    return datetime.combine(now.date() + timedelta(days=days), time(), now.tzinfo)


_NUMBERS |= {"": 1, "a": 1, "next": 1, "a couple of": 2, "a couple": 2, "a few": 3}
_UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "fortnight": relativedelta(weeks=2),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_UNITS |= {name[0]: span for name, span in _UNITS.items()} | {"wk": _UNITS["week"]}
_LENGTH = re.compile(rf"(\d{{1,3}}|{'|'.join(_NUMBERS)}) ?({'|'.join(_UNITS)})s?")
_FILLER = re.compile(r"^[-–—]*(?:(?:until|till|til|through|thru|to|for)[ =])?(?:the )?|\.$")
_DAY_OF_MONTH = re.compile(r"(?:[-–—]*(?:until|till|til|through|thru|to|the)[ =])+(\d\d?)\.?")
_ORDINAL = re.compile(r"(\d\d?)(?:st|nd|rd|th)")
_TIME_ALONE = re.compile(
    r"(?:[\d.,:]+|an?) ?(?:h|hrs?|hours?|mins?|minutes?|s|secs?|seconds?|[ap]m)|\d+:\d+"
)
_NUMERIC_DATE = re.compile(r"(\d{1,2})[./-](\d{1,2})\b.*")
_JUST_PAST = timedelta(days=92)  # A day this recent is a slip, and does not mean next year's.


def pause_end(text: str, now: datetime) -> datetime:
    """Midnight at the end of the day meant, in the zone of `now`.

    A pause includes its last day: one until Sunday, or for a week from a digest, skips that digest.
    """
    text = " ".join(text.lower().split())
    bare = _FILLER.sub("", text)
    if _TIME_ALONE.fullmatch(bare):
        raise OutcomeError(f"A pause lasts whole days. {_HOW}")
    if numbered := _DAY_OF_MONTH.fullmatch(text) or _ORDINAL.fullmatch(bare):
        last_day = _next_day_numbered(int(numbered[1]), now.date())
    else:
        last_day = _last_day(bare, now.date())
    if last_day < now.date():
        raise OutcomeError(f"{last_day.day} {last_day:%b %Y} has passed. {_HOW}")
    if last_day - now.date() >= MAX_PAUSE:
        raise OutcomeError(f"A pause lasts a year at most. {_HOW}")
    return datetime.combine(last_day + timedelta(days=1), time(), now.tzinfo)


def _next_day_numbered(number: int, today: date) -> date:
    for day in (today + timedelta(days=ahead) for ahead in range(62)):
        if day.day == number:
            return day
    raise OutcomeError(f"No month has a day {number}. {_HOW}")


def _last_day(text: str, today: date) -> date:
    text = {"today": "0", "tomorrow": "1"}.get(text, text)
    if length := _LENGTH.fullmatch(f"{text}d" if text.isdecimal() else text):
        number = int(length[1]) if length[1].isdecimal() else _NUMBERS[length[1]]
        return today + _UNITS[length[2]] * number
    day = _date(text.removeprefix("next "), today)
    if re.search(r"\d{4}", text):
        return day
    return next(one for n in (-1, 0, 1) if (one := day + _UNITS["year"] * n) > today - _JUST_PAST)


def _date(text: str, today: date) -> date:
    if numeric := _NUMERIC_DATE.fullmatch(text):
        one, other = int(numeric[1]), int(numeric[2])
        if one != other and max(one, other) <= 12:
            raise OutcomeError(f"In {text[:20]} either number could be the month. {_HOW}")
    midnight = datetime.combine(today, time())
    try:
        day = parser.parse(text[:60], default=midnight, ignoretz=True).date()
    except (ValueError, OverflowError):
        day = None
    if day is None or day.year > 9000:
        raise OutcomeError(f"I could not read that as a date. {_HOW}")
    return day
