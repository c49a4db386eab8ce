"""Time zones as files name them. One that is named is honoured or refused, never dropped."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from core.exchange.entries.rows import BadValueError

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


def zone_named(text: str, local: datetime, own: tzinfo) -> tzinfo:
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
