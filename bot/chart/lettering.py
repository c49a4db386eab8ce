"""Which names a picture can show, and how they break into lines."""

import unicodedata
from functools import cache

from matplotlib import font_manager

# Matplotlib brings the first. The others are where macOS and Linux keep Chinese and Japanese.
_WANTED = (
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Hiragino Sans",
    "Hiragino Sans GB",
    "Arial Unicode MS",
    "WenQuanYi Micro Hei",
    "Droid Sans Fallback",
)
_RIGHT_TO_LEFT = {"R", "AL"}  # Older matplotlib draws these backwards, though it has the letters.


def families() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [family for family in _WANTED if family in installed]


def can_draw(name: str) -> bool:
    return all(
        ord(letter) in _letters() and unicodedata.bidirectional(letter) not in _RIGHT_TO_LEFT
        for letter in name
    )


def wrapped(name: str, columns: int) -> list[str]:
    """All of the name: two that are cut short may look alike."""
    lines, used = [""], 0
    for letter in name:
        width = 2 if unicodedata.east_asian_width(letter) in "WF" else 1
        if used + width > columns:
            lines.append("")
            used = 0
        lines[-1] += letter
        used += width
    return lines


@cache
def _letters() -> set[int]:
    files = (font_manager.findfont(family) for family in families())
    return {code for file in files for code in font_manager.get_font(file).get_charmap()}
