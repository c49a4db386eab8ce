"""Text as words that compare equal whatever their case and accents, in any script."""

import re
from functools import cached_property
from unicodedata import normalize

# Thai, kana and Chinese characters. With no spaces to go by, each counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3041-\u30fa\u30fc\u4e00-\u9fff"
_WORD = f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+"  # Slow to compile, so that waits until it is needed.
_ASCII_WORD = re.compile("[a-zA-Z0-9]+")
_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def spelled(text: str) -> list[str]:
    """The words as they are written."""
    return _ASCII_WORD.findall(text) if text.isascii() else re.findall(_WORD, text)


def words(text: str) -> list[str]:
    return spelled(_folded(text))


def is_unspaced(word: str) -> bool:
    return "\u0e00" <= word[:1] <= "\u0e7f" or "\u3041" <= word[:1] <= "\u9fff"


def capitalised(text: str) -> set[str]:
    """What may be names: the capitalised words that do not open a sentence."""
    sentences = map(spelled, re.split(r"(?<!\b[DM][rs])[.!?]\s|\n", text))
    found = (word for sentence in sentences for word in sentence[1:] if word[0].isupper())
    return {word for word in words(" ".join(found)) if len(word) > 1}


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return normalize("NFC", normalize("NFKD", text.casefold()).translate(_ACCENTS))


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
