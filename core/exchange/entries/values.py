"""One parser for each kind of cell. Each takes a cell that isn't blank."""

import json
import math
import re
import unicodedata
from collections.abc import Mapping
from enum import StrEnum
from itertools import islice
from typing import Any, TypeVar

from core.entries.model import Json, Outcome, Void, Worth
from core.errors import OutcomeError
from core.exchange.entries.columns import fold
from core.exchange.entries.rows import BadValueError
from core.surfaces import MAX_WINDOW_DAYS
from core.threads import worth

Word = TypeVar("Word", bound=StrEnum)

_MAX_DEPTH = 32
_PLACEHOLDERS = {"null", "none", "nan", "n/a", "na", "-", "–", "—"}
_OUTCOME_WORDS = {
    **{outcome.value: outcome for outcome in Outcome},
    **dict.fromkeys(("won", "closedwon"), Outcome.POSITIVE),
    **dict.fromkeys(("lost", "closedlost"), Outcome.NEGATIVE),
}
_STILL_OPEN = {"open", "pending"}
_SHARE = re.compile(r"(?i)\+?(?P<number>(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d\d?)?) ?(?P<percent>%)?")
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


def outcome(value: object, own_words: Mapping[str, Outcome]) -> Outcome | None:
    """`own_words` are folded."""
    folded = fold(text(value))
    found = own_words.get(folded) or _OUTCOME_WORDS.get(folded)
    if found or own_words or folded in _STILL_OPEN:
        return found
    raise BadValueError(
        value, f"is unknown; use one of {', '.join(Outcome)}, or pass --outcome positive=WORD"
    )


def probability(value: object, *, is_percent: bool = False) -> float:
    if found := _SHARE.fullmatch(unicodedata.normalize("NFKC", text(value))):
        whole = 100 if found["percent"] or is_percent else 1
        if (share := float(found["number"].replace(",", ".")) / whole) <= 1:
            return share
    raise BadValueError(value, "is not a probability; write it like 0.2 or 20%")


def amount(value: object, currency: str | None) -> Worth:
    """As `list --json` writes it, or as a person does."""
    if isinstance(value, dict):
        return amount(text(value.get("amount")), text(value.get("currency") or ""))
    try:
        return worth.read(text(value), currency and currency.upper())
    except OutcomeError:
        raise BadValueError(value, f"is not an amount of a currency, {worth.EXAMPLES}") from None


def user_id(value: object) -> int:
    if not (found := re.fullmatch(r"([1-9]\d{0,17})(?:[.,]0+)?", text(value))):
        raise BadValueError(value, "is not a Telegram user id; format the column as whole numbers")
    return int(found[1])


def notes(value: object, line_counts: str | None) -> tuple[str, ...]:
    """A list, or one text. Our export says how many of its lines each note has."""
    if isinstance(value, list):
        return tuple(text(item) for item in value if not is_blank(item))
    lines = text(value).split("\n")
    counts = [int(count) for count in re.findall(r"\d{1,9}", line_counts or "")]
    if sum(counts) != len(lines):
        counts = [len(lines)]
    unread = iter(lines)
    return tuple("\n".join(islice(unread, count)) for count in counts)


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
