"""Cutting a text into words in any script, and giving key words in English."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby, pairwise
from pathlib import Path

_FILE = Path(__file__).with_name("glossary.txt")
_SHORTEST_STEM, _LONGEST_STEM = 4, 14
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]{1,2}\b)?")
# Kana, Chinese characters and Hangul. Korean has spaces, but joins particles to its words.
_FIRST_UNSPACED, _AFTER_UNSPACED = "\u3040", "\ud7a4"
_LONGEST_FORM = 9
_PUNCTUATION = "`*()[],.:;?\"'"
_FILE_SUFFIXES = (
    ".csv", ".go", ".html", ".java", ".js", ".json", ".md", ".py", ".rb", ".rs", ".sh", ".sql",
    ".toml", ".ts", ".tsx", ".txt", ".yaml", ".yml",
)  # fmt: skip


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


def cut(text: str) -> list[str]:
    runs = runs_of(text)
    return [word for run in runs for word in (_unspaced_words(run) if is_unspaced(run) else [run])]


def runs_of(text: str) -> list[str]:
    """In lower case: its words, and its stretches of a script that has no spaces."""
    runs: list[str] = _WORD.findall(text.lower().replace("’", "'"))
    if max(text, default="") < _FIRST_UNSPACED:
        return runs
    return ["".join(letters) for run in runs for _, letters in groupby(run, is_unspaced)]


def is_unspaced(run: str) -> bool:
    return _FIRST_UNSPACED <= run < _AFTER_UNSPACED


@lru_cache(maxsize=256)  # The cues and the features read the same texts.
def english(text: str) -> Sequence[str]:
    """The text's words, with the key words of other languages put into English."""
    return in_english(cut(text))


def terms(words: Sequence[str]) -> set[str]:
    """The words and their pairs, as the vocabulary lists them."""
    return {*words, *map("_".join, pairwise(words))}


def bare(token: str) -> str:
    return token.strip(_PUNCTUATION)


def is_file(token: str) -> bool:
    return bare(token).partition(":")[0].endswith(_FILE_SUFFIXES)


def _unspaced_words(run: str) -> Iterator[str]:
    """The glossary's forms, and between them pieces of two characters, a word's usual length."""
    start = 0
    while start < len(run):
        lone = start + 1 == len(run) or _form_at(run, start + 1)
        word = _form_at(run, start) or run[start : start + (1 if lone else 2)]
        yield word
        start += len(word)


def _form_at(run: str, start: int) -> str | None:
    longest_first = (run[start : start + size] for size in range(_LONGEST_FORM, 0, -1))
    return next(filter(forms().__contains__, longest_first), None)
