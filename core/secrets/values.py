"""What a piece of text looks like: a word, a stand-in or something random."""

import re
from bisect import bisect_right
from collections.abc import Iterator

Span = tuple[int, int]

# A stand-in for a secret, or code that fetches one.
_PLACEHOLDER = r"""(?x)
    \$[A-Z_][A-Z0-9_]* | \$[a-z_]+ | \$[{(].* | %?[{(\[]+[A-Za-z_ .-]*[})\]]*s? | <.*> | %\w+%
  | [$€£][\d.,]+ | [\W_xX]* | .*(?:\.\.\.|…) | [A-Z]+(?:_[A-Z]+)+
  | \[.*\]\(.* | https?://.* | (?:~|\.\.?)?/[a-z._-]+/.*
  | [A-Za-z_.]++[(\[](?:["'].*|[A-Za-z_.=(\[]*[)\]]*)
  | (?:self|this|os|process|env|config|settings|args|secrets)\.[A-Za-z_.]+
  | (?i: (?:your|my|the|insert|example)[ _-][a-z _-]* | (?:[a-z]+_)*(?:password|token|key|secret)
       | none|null|nil|true|false|str|string|secretstr|bytes|int|await|new|redacted|todo|tbd|n/a )
"""
_READABLE_PIECE = r"(?:[A-Z]?[a-z]+|[A-Z]+)\d{0,4}|\d{0,6}[A-Za-z]{0,4}|[A-Z]\d[A-Z]"
_CLOSING_MARKS = ".,;:)]}\"'`*"
# It ends at a quote, a tag, a table's rule, a sign, or the next parameter of a URL.
_WORD = r"""[^\s"'`“”<>|\\=:：*(\[{&](?:(?![&;]\w{1,40}=|:(?!//))[^\s"'`“”<>|\\=：])*+"""
_LINK = r"""(?:https?://|\.(?:com|org|net|io|co|app)/)[^\s<>"'`)\]]++"""
# An address, a file, a dotted name, a call, the id of a commit or a record, a product or a
# standard, or what is said of one, as in SOC2-ready.
_THING = r"""(?x)
    .*://.* | //.* | [~.]*/.* | .*@[\w-]+\.[\w./-]+ | [\w/-]+(?:\.[A-Za-z_]\w{0,15})+(?:/.*)?
  | \w+[(\[].* | [0-9a-f]{40} | [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}
  | (?i: 1password | [a-z]+365 | argon2[id]* | (?:sha|aes|iso|soc|pbkdf|fido|oauth)-?\d.* )
  | [A-Z\d]+(?:-[a-z]+)+
"""


class Links:
    """Web addresses. The words in one label nothing, and its random parts are ids."""

    def __init__(self, text: str) -> None:
        self._edges = [edge for link in re.finditer(_LINK, text) for edge in link.span()]

    def __contains__(self, position: int) -> bool:
        return bisect_right(self._edges, position) % 2 == 1


def words_in(text: str, start: int = 0) -> Iterator[Span]:
    """Where each candidate for a value stands, without the marks around it."""
    for word in re.compile(_WORD).finditer(text, start):
        yield word.start(), word.start() + len(without_punctuation(word[0]))


def without_punctuation(word: str) -> str:
    """Drop what ends the sentence or the brackets around a word, but not the word's own."""
    own = "".join(close for opener, close in ("()", "[]", "{}") if opener in word)
    return word.rstrip("".join(mark for mark in _CLOSING_MARKS if mark not in own))


def looks_random(text: str, length: int) -> bool:
    has_digit = re.search(r"\d", text) is not None
    has_letter = re.search(r"[a-zA-Z]", text) is not None
    mixes_case = len(re.findall(r"[a-z][A-Z]", text)) > max(2, len(text) // 7)
    return len(text) >= length and " " not in text and has_letter and (has_digit or mixes_case)


def is_jumbled(run: str) -> bool:
    """Small letters, capitals and digits alternate in it more often than in any name."""
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", run)
    return run.lower() != run != run.upper() and len(pieces) > len(run) / 3.2


def is_word(text: str) -> bool:
    """Whether it reads as language: letters, perhaps hyphenated, with no capital inside."""
    letters = text.replace("-", "").replace("'", "").replace("’", "").rstrip("!?")
    return letters.isalpha() and (letters[1:] == letters[1:].lower() or letters.isupper())


def is_readable(text: str) -> bool:
    """Whether it is a price, or words and figures as in `B2B-focused` or `24/7-support`."""
    pieces = re.split(r"[-/.,%]+", text.lstrip("$€£"))
    is_compound = len(pieces) > 1 or text.startswith(("$", "€", "£"))
    return is_compound and all(re.fullmatch(_READABLE_PIECE, piece) for piece in pieces)


def names_a_thing(word: str) -> bool:
    return re.fullmatch(_THING, word[:256]) is not None


def is_placeholder(value: str) -> bool:
    return re.fullmatch(_PLACEHOLDER, value[:256]) is not None
