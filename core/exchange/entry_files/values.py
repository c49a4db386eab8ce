"""One parser for each kind of cell. Each takes a cell that isn't blank."""

import json
import math
import re
import unicodedata
from enum import StrEnum
from typing import Any, TypeVar

from core.entries.model import Json, Void
from core.exchange.entry_files.columns import fold
from core.exchange.entry_files.rows import BadValueError
from core.stakes.surfaces import MAX_WINDOW_DAYS

Word = TypeVar("Word", bound=StrEnum)

_MAX_DEPTH = 32
_PLACEHOLDERS = {"null", "none", "nan", "n/a", "na", "-", "–", "—"}
# Three zeros would be a thousand, as in 1.000 or 1,000.
_WINDOW = re.compile(
    r"(?i)(?P<number>\d{1,9}([.,]00?)?|\d(\.\d+)?e\+?\d\d?)\s*(d|days?|(?P<weeks>w|weeks?))?"
)


def is_blank(value: object) -> bool:
    if isinstance(value, float):
        return math.isnan(value)  # What pandas writes for a missing value.
    return value is None or (isinstance(value, str) and not value.strip())


def is_placeholder(value: object) -> bool:
    """Whether a cell that isn't free text says that it has no value."""
    return isinstance(value, str) and value.lower() in _PLACEHOLDERS


def text(value: object) -> str:
    if isinstance(value, list | dict):
        raise BadValueError(json_safe(value), "is not text; give one string")
    return str(value).replace("\r\n", "\n").replace("\r", "\n")


def word(value: object, words: type[Word]) -> Word:
    folded = fold(text(value))
    for candidate in words:
        if candidate.replace("_", "") == folded:
            return candidate
    raise BadValueError(value, f"is unknown; use one of {', '.join(words)}")


def void(value: object) -> Void | None:
    return None if text(value).lower() in ("false", "no", "0") else word(value, Void)


def window_days(value: object) -> int:
    if found := _WINDOW.fullmatch(unicodedata.normalize("NFKC", text(value))):
        days = float(found["number"].replace(",", ".")) * (7 if found["weeks"] else 1)
        if days.is_integer() and days <= MAX_WINDOW_DAYS:
            return int(days)
    raise BadValueError(value, f"is not a window; give whole days from 0 to {MAX_WINDOW_DAYS}")


def names(value: object) -> tuple[str, ...]:
    """A list, the JSON for one, or names between commas or semicolons."""
    items = _embedded_json(value)
    if not isinstance(items, list):
        items = re.split(r"[;,\n]", text(value))
    return tuple(dict.fromkeys(text(item).strip() for item in items if not is_blank(item)))


def json_object(value: object) -> Json | None:
    found = json_safe(_embedded_json(value))
    return found if isinstance(found, dict) else None


def json_safe(value: object, depth: int = 0) -> Any:
    """The value without NaN and infinity, which Python writes but a JSON column refuses."""
    if depth > _MAX_DEPTH:
        raise BadValueError("…", f"is nested more than {_MAX_DEPTH} levels deep; flatten it")
    if isinstance(value, dict):
        return {key: json_safe(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [json_safe(item, depth + 1) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def _embedded_json(value: object) -> object:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value
