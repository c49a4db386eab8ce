"""Text as words that compare equal whatever their case and accents, in any script."""

import re
from functools import cached_property

from core.words import fold, is_unspaced, runs


def spelled(text: str) -> list[str]:
    """The words as they are written. With no spaces to go by, each character counts as one."""
    found = runs(text)
    if text.isascii():
        return found
    return [
        word for run in found if run[0].isalnum() for word in (run if is_unspaced(run) else [run])
    ]


def words(text: str) -> list[str]:
    return spelled(fold(text))


def capitalised(text: str) -> set[str]:
    """What may be names: the capitalised words that do not open a sentence."""
    sentences = map(spelled, re.split(r"(?<!\b[DM][rs])[.!?]\s|\n", text))
    found = (word for sentence in sentences for word in sentence[1:] if word[0].isupper())
    return {word for word in words(" ".join(found)) if len(word) > 1}


class Terms:
    """A word list. An underscore joins the words of a phrase, and a star stands for any ending."""

    def __init__(self, listed: str) -> None:
        self._listed = listed

    def __or__(self, other: "Terms") -> "Terms":
        return Terms(f"{self._listed} {other._listed}")

    def __contains__(self, word: str) -> bool:
        return word in self._whole_words

    @cached_property
    def _whole_words(self) -> frozenset[str]:
        return frozenset(words(self._listed))

    def found_in(self, text: str) -> bool:
        haystack = _spaced(text)
        return any(needle in haystack for needle in self._needles)

    def opens(self, text: str) -> bool:
        return _spaced(text).startswith(self._needles)

    def without(self, text: str) -> list[str]:
        """The words of `text` that are no part of a term."""
        rest = _spaced(text)
        for needle in self._needles:
            while (start := rest.find(needle)) >= 0:
                rest = rest[:start] + rest[rest.index(" ", start + len(needle) - 1) :]
        return rest.split()

    @cached_property
    def _needles(self) -> tuple[str, ...]:
        """On first use, as most turns need few of the lists. The longest come first."""
        terms = sorted(self._listed.split(), key=len, reverse=True)
        return tuple(_spaced(term)[:-1] if term.endswith("*") else _spaced(term) for term in terms)


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "
