"""Text as words, in any script. The stored search index depends on what these give."""

import re
import unicodedata

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, where no space marks the end of a word.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
)
_INDIC = "\u0900-\u0963\u0970-\u0dff"  # `\w` leaves out their vowel signs.
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
# Patterns with these ranges are slow to compile, so that waits for a text that needs them.
_WORD = rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]+|[{_INDIC}])+|[{_EMOJI}]"
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")  # The same, several times faster, where it applies.
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad\u200b-\u200d]")
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_PLAIN |= dict.fromkeys("’‘ʼ", "'")
_UNPLAIN = re.compile(f"[{''.join(_PLAIN)}]")


def runs(text: str) -> list[str]:
    """The words as they are written. A script without spaces gives each stretch of it whole."""
    return _ASCII_WORD.findall(text) if text.isascii() else re.findall(_WORD, text)


def fold(text: str) -> str:
    """Without letter case, accents, wide forms or curly apostrophes."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _UNPLAIN.sub(lambda letter: _PLAIN[letter[0]], unicodedata.normalize("NFC", bare))


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(f"[{_UNSPACED}]", word))
