"""Dates as people and spreadsheets spell them.

Nothing is guessed or taken from today, and a zone that is named is honoured or refused.
"""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from core.exchange.entries.rows import BadValueError

_YEARS = range(2000, 2100)
_MAX_CHARS = 100

_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?")
_COMPACT_ISO = re.compile(r"\d{8}(T\d{4}(\d\d)?(Z|[+-]\d{4})?)?")
_UNIX_TIME = re.compile(r"(?P<seconds>\d{9,10}(\.\d+)?)|(?P<milliseconds>\d{12,13}(\.0)?)")
_SPREADSHEET_SERIAL = re.compile(r"\d{5}([.,]\d+)?")
_CLOCK = re.compile(
    r"(?i)(,? (at |@ |- )?|T)(?P<clock>\d\d?(?=:\d\d| ?[ap]\.?m\b)(:\d\d){0,2}([.,]\d+)?"
    r"( ?[ap]\.?m\b\.?)?)(?P<zone>.*)"
)
_ZONE_AFTER_DAY = re.compile(r"(?i)(?P<clock>)(?P<zone> ?[(\[].*| (utc|gmt|z)\b.*)")
_WEEKDAY = re.compile(r"(?i)\A(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
# With dashes and a short year, 26-01-02 could as well start with its year.
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ] ?(\d\d?)(?:[-/. ] ?(?=\d{4})|[/.])(\d{4}|\d\d)\.?")
_YEAR_AFTER_CLOCK = re.compile(r"\A([A-Za-z]{3} \d\d?) (\d\d:\d\d.*) (\d{4})\Z")
# Two defaults that differ in every part show whether dateutil had to fill one in.
_FILLERS = (datetime(2004, 1, 1), datetime(2008, 3, 3))  # noqa: DTZ001
_NOT_A_DATE = "is not a full date; write it like 2026-05-11 or 2026-05-11 14:30"

_BRACKETS = re.compile(r"[()\[\]]")
# People mean GMT+2 as two hours ahead, which is the opposite of what POSIX means by it.
_OFFSET = re.compile(
    r"(?i)(?:[a-z]{3,5} ?)?(?P<sign>[-+−–]) ?(?P<hours>0?\d|1[0-4])(?::?(?P<minutes>[0-5]\d))?"
)
_NAMES_OF_UTC = {"utc", "gmt", "z", "coordinated universal time", "greenwich mean time"}
_ZONE_IN_HEADING = re.compile(
    r"(?P<name>.+?)(?:\s*[(\[](?P<bracketed>(?i:utc|gmt)[^)\]]*|[A-Z]{1,4}T|\w+/\w{3,}|"
    r"[\w ]+ Time)[)\]]|[ _](?P<bare>(?i:utc|gmt)))"
)


def settle_day_first(texts: Iterable[str]) -> bool | None:
    """The order that dates such as 25/01/2026 reveal, unless they disagree or there are none."""
    orders = set()
    for text in texts:
        if not _ISO.fullmatch(text) and (numbers := _YEAR_LAST.fullmatch(_parts(text)[0])):
            first, second = int(numbers[1]), int(numbers[2])
            if 1 <= min(first, second) <= 12 < max(first, second) <= 31:
                orders.add(first > second)
    return orders.pop() if len(orders) == 1 else None


def looks_like_date(text: str) -> bool:
    try:
        parse_time(text, zone=UTC, day_first=settle_day_first([text]) is not False)
    except BadValueError:
        return False
    return True


def parse_time(text: str, *, zone: tzinfo, day_first: bool | None, stated: str = "") -> datetime:
    """The moment in UTC. One with no zone of its own, and none `stated` for it, is in `zone`."""
    if _SPREADSHEET_SERIAL.fullmatch(text):
        # The count starts in 1900 or in 1904, and a CSV file doesn't say which.
        raise BadValueError(text, "is a spreadsheet's day number; format the column as dates")
    try:
        moment = _as_written(text, zone, day_first)
        if moment.tzinfo is None and stated:
            moment = moment.replace(tzinfo=_zone_named(stated, moment, zone))
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=zone)
    except BadValueError:
        raise
    except (ValueError, ArithmeticError) as error:
        raise BadValueError(text, _NOT_A_DATE) from error
    if moment.year not in _YEARS:
        raise BadValueError(text, f"is outside {_YEARS[0]} to {_YEARS[-1]}; correct the year")
    return moment


def _as_written(text: str, zone: tzinfo, day_first: bool | None) -> datetime:
    if len(text) > _MAX_CHARS:
        raise BadValueError(text, _NOT_A_DATE)
    if _ISO.fullmatch(text) or _COMPACT_ISO.fullmatch(text):
        return datetime.fromisoformat(text)
    if unix := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(float(text) / (1 if unix["seconds"] else 1000), UTC)
    day, clock, named = _parts(text)
    midnight = _day(text, day, day_first)
    local = parser.parse(clock, default=midnight, ignoretz=True) if clock else midnight
    if local.date() != midnight.date():
        raise ValueError("the time is not one of that day")
    return local.replace(tzinfo=_zone_named(named, local, zone)) if named else local


def _parts(text: str) -> tuple[str, str, str]:
    """The day, the time of day, and all that follows, which has to be a zone."""
    text = " ".join(unicodedata.normalize("NFKC", text[:_MAX_CHARS]).split())
    text = _YEAR_AFTER_CLOCK.sub(r"\1 \3 \2", _WEEKDAY.sub("", text.removeprefix("'")))
    found = _CLOCK.search(text) or _ZONE_AFTER_DAY.search(text)
    return (text[: found.start()], found["clock"], found["zone"]) if found else (text, "", "")


def _day(text: str, day: str, day_first: bool | None) -> datetime:
    if numbers := _YEAR_LAST.fullmatch(day):
        month, date = _month_and_day(text, int(numbers[1]), int(numbers[2]), day_first)
        year = int(numbers[3]) + (2000 if len(numbers[3]) == 2 else 0)
        return datetime(year, month, date)  # noqa: DTZ001
    if not re.search(r"\d{4}|[A-Za-z]{3}", day):
        raise ValueError("any of its numbers may be the year")
    one, other = (parser.parse(day, default=filler, ignoretz=True) for filler in _FILLERS)
    if one != other or one.time() != time.min:
        raise ValueError("a part is missing, or left over")
    return one


def _month_and_day(text: str, first: int, second: int, day_first: bool | None) -> tuple[int, int]:
    if day_first is None and first != second and 1 <= first <= 12 and 1 <= second <= 12:
        raise BadValueError(text, "is ambiguous; pass --dates day-first or --dates month-first")
    if day_first is None:
        day_first = first > 12
    month, day = (second, first) if day_first else (first, second)
    if day <= 12 < month <= 31:
        order = "day-first" if day_first else "month-first"
        raise BadValueError(text, f"is not a {order} date; correct it, or change --dates")
    return month, day


def _zone_named(text: str, local: datetime, own: tzinfo) -> tzinfo:
    """The zone that `text` gives to the time `local`. It may say so twice: `+02:00 (CEST)`."""
    parts = [part for piece in _BRACKETS.split(text) if (part := piece.strip(" ,"))]
    zones = [zone for part in parts if (zone := _zone(part, local, own))]
    # Beside an offset, a name that we don't know is only its label.
    is_clear = len(zones) == len(parts) or any(map(_OFFSET.fullmatch, parts))
    if not is_clear or len({zone.utcoffset(local) for zone in zones}) != 1:
        raise BadValueError(text, "names an unclear time zone; write an offset such as -05:00")
    return zones[0]


def split_heading(heading: str) -> tuple[str, str]:
    """`Created (UTC)` as the column's name and its zone, which is blank if it has none."""
    found = _ZONE_IN_HEADING.fullmatch(heading)
    return (found["name"], found["bracketed"] or found["bare"]) if found else (heading, "")


def _zone(name: str, local: datetime, own: tzinfo) -> tzinfo | None:
    if offset := _OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset["hours"]), minutes=int(offset["minutes"] or 0))
        return timezone(ahead if offset["sign"] == "+" else -ahead)
    if name.lower() in _NAMES_OF_UTC:
        return UTC
    if "/" in name:
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(name)
    # An abbreviation such as CST means several zones, so only the user's own is taken.
    readings = (local.replace(tzinfo=own, fold=fold) for fold in (0, 1))
    offsets = (reading.utcoffset() for reading in readings if reading.tzname() == name.upper())
    return next((timezone(offset) for offset in offsets if offset is not None), None)
