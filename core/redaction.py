"""The one way in for outside text: cleaned, with secrets masked, and cut to a limit."""

import math
from collections.abc import Mapping
from typing import Any

from core.secrets import MASK, mask
from core.text import clean, clip

_LONGEST_SECRET = 10_000  # Masking sees this far past the cut, so that it sees secrets whole.
_MAX_JSON_TEXT = 4_000
_MAX_JSON_ITEMS = 200
_MAX_JSON_DEPTH = 8


def redact(text: str, limit: int, beside: str = "") -> str:
    """A secret that only `beside` labels as one is masked too."""
    text, beside = (clean(clip(one, limit + _LONGEST_SECRET)) for one in (text, beside))
    return clip(mask(text, beside), limit)


def redact_json(value: Any, depth: int = _MAX_JSON_DEPTH) -> Any:
    """The same for every string in a JSON value. The result is one that Postgres accepts."""
    if isinstance(value, str):
        return redact(value, _MAX_JSON_TEXT)
    if isinstance(value, Mapping | list | tuple) and depth == 0:
        return "…"
    if isinstance(value, Mapping):
        items = list(value.items())[:_MAX_JSON_ITEMS]
        return {clean(name): _redact_field(name, item, depth - 1) for name, item in items}
    if isinstance(value, list | tuple):
        return [redact_json(item, depth - 1) for item in value[:_MAX_JSON_ITEMS]]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _redact_field(name: str, value: Any, depth: int) -> Any:
    """Only its field's name shows that `hunter2` is a password."""
    if isinstance(value, str) and len(value) < 200:
        line = clean(f"{name}: {value}")
        if mask(line) != line and mask(clean(value)) == clean(value):
            return MASK
    return redact_json(value, depth)
