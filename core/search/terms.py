"""Text as the words that a search compares, however they were typed."""

import re

from core.words import fold, is_unspaced, runs

LONGEST = 40  # Characters of a word that count.
_THOUSANDS = re.compile(r"\d(?<![\d.,]\d)\d{0,2}(?:(?:,\d\d)*,\d{3}|[.' ]\d{3})+(?!\d)")
_DIGITS = re.compile(r"\d+")


def words(text: str) -> list[str]:
    """In order. A script without spaces gives each two characters that stand side by side."""
    return [word for run in runs(_ungrouped(fold(text))) for word in _pairs(run)]


def spellings(text: str) -> set[str]:
    """Its words, and what else a person may type for them."""
    folded = fold(text)
    if (ungrouped := _ungrouped(folded)) != folded:  # "12 500" may be one figure or two.
        folded += f" {ungrouped}"
    found = set(_DIGITS.findall(folded))  # The 2900 in EUR2900.
    joined = " ".join(part.replace("'", "") for part in folded.split() if "'" in part)
    for run in set(runs(f"{folded} {joined}")):
        if run.isascii() or not is_unspaced(run):
            found.add(run)
        else:  # Any other character is the start of a pair.
            found.update(_pairs(run), run[-1])
    return {word[:LONGEST] for word in found}


def _ungrouped(folded: str) -> str:
    return _THOUSANDS.sub(lambda figure: "".join(_DIGITS.findall(figure[0])), folded)


def _pairs(run: str) -> list[str]:
    if len(run) < 2 or not is_unspaced(run):
        return [run[:LONGEST]]
    return [run[start : start + 2] for start in range(len(run) - 1)]
