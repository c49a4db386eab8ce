"""Key words of other languages as the English terms that the cues know.

No language is detected: every form is looked up alike, so a text may mix them.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

_FILE = Path(__file__).with_name("glossary.txt")
_SHORTEST_STEM, _LONGEST_STEM = 4, 14


def in_english(words: Sequence[str]) -> list[str]:
    """The words, with those that the glossary has replaced."""
    known, english, index = forms(), [], 0
    while index < len(words):
        paired = index + 1 < len(words) and known.get(f"{words[index]}_{words[index + 1]}")
        english.append(paired or _term(words[index]))
        index += 2 if paired else 1
    return english


@cache
def forms() -> Mapping[str, str]:
    """The English term for each form."""
    known: dict[str, str] = {}
    for line in _FILE.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            term, _, listed = line.partition(":")
            known |= dict.fromkeys(listed.split(), term)
    return known


@lru_cache(maxsize=4096)
def _term(word: str) -> str:
    known = forms()
    if word in known:
        return known[word]
    starts, ends = _stem_edges()
    if word[:_SHORTEST_STEM] in starts or word[-_SHORTEST_STEM:] in ends:
        for size in range(min(len(word), _LONGEST_STEM), _SHORTEST_STEM - 1, -1):
            if term := known.get(f"*{word[-size:]}") or known.get(f"{word[:size]}*"):
                return term
    return word


@cache
def _stem_edges() -> tuple[set[str], set[str]]:
    """How stems start and heads end, which rules out most words at one look."""
    starts = {form[:_SHORTEST_STEM] for form in forms() if form[-1] == "*"}
    return starts, {form[-_SHORTEST_STEM:] for form in forms() if form[0] == "*"}
