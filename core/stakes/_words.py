"""Cutting a text into words, also where its script has no spaces."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from core.stakes import _glossary

_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]{1,2}\b)?")
_FIRST_UNSPACED, _AFTER_UNSPACED = "\u3040", "\ua000"  # Kana and Chinese characters.
_LONGEST_FORM = 9
_PUNCTUATION = "`*()[],.:;?\"'"
_FILE_SUFFIXES = (
    ".csv", ".go", ".html", ".java", ".js", ".json", ".md", ".py", ".rb", ".rs", ".sh", ".sql",
    ".toml", ".ts", ".tsx", ".txt", ".yaml", ".yml",
)  # fmt: skip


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
    return _glossary.in_english(cut(text))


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
    return next(filter(_glossary.forms().__contains__, longest_first), None)
