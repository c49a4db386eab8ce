"""Text as the words that a search compares, however they were typed."""

import re
import unicodedata

LONGEST = 40  # Characters of a word that count.
# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, where no space marks the end of a word.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
)
_INDIC = "\u0900-\u0963\u0970-\u0dff"  # `\w` leaves out their vowel signs.
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
# Patterns with these ranges are slow to compile, so that waits for a text that needs them.
_WORD = rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]+|[{_INDIC}])+|[{_EMOJI}]"
_ASCII_WORD = re.compile(r"[a-z0-9]+")  # The same, several times faster, where it applies.
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad\u200b-\u200d]")
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_PLAIN |= dict.fromkeys("’‘ʼ", "'")
_UNPLAIN = re.compile(f"[{''.join(_PLAIN)}]")
_THOUSANDS = re.compile(r"\d(?<![\d.,]\d)\d{0,2}(?:(?:,\d\d)*,\d{3}|[.' ]\d{3})+(?!\d)")
_DIGITS = re.compile(r"\d+")


def words(text: str) -> list[str]:
    """In order. A script without spaces gives each two characters that stand side by side."""
    return [word for run in _runs(_ungrouped(fold(text))) for word in _pairs(run)]


def spellings(text: str) -> set[str]:
    """Its words, and what else a person may type for them."""
    folded = fold(text)
    if (ungrouped := _ungrouped(folded)) != folded:  # "12 500" may be one figure or two.
        folded += f" {ungrouped}"
    found = set(_DIGITS.findall(folded))  # The 2900 in EUR2900.
    joined = " ".join(part.replace("'", "") for part in folded.split() if "'" in part)
    for run in set(_runs(f"{folded} {joined}")):
        if run.isascii() or not is_unspaced(run):
            found.add(run)
        else:  # Any other character is the start of a pair.
            found.update(_pairs(run), run[-1])
    return {word[:LONGEST] for word in found}


def fold(text: str) -> str:
    """Without letter case, accents, wide forms or curly apostrophes."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _UNPLAIN.sub(lambda letter: _PLAIN[letter[0]], unicodedata.normalize("NFC", bare))


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(f"[{_UNSPACED}]", word))


def _ungrouped(folded: str) -> str:
    return _THOUSANDS.sub(lambda figure: "".join(_DIGITS.findall(figure[0])), folded)


def _runs(folded: str) -> list[str]:
    return _ASCII_WORD.findall(folded) if folded.isascii() else re.findall(_WORD, folded)


def _pairs(run: str) -> list[str]:
    if len(run) < 2 or not is_unspaced(run):
        return [run[:LONGEST]]
    return [run[start : start + 2] for start in range(len(run) - 1)]
