"""Whom a message is for."""

import re

from core.classifier.cues import is_greeting
from core.drafts import vocabulary
from core.drafts.model import Message
from core.drafts.words import spelled, words
from core.words import fold, is_unspaced

_ADDRESS = re.compile(r"[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_PLACEHOLDER = re.compile(r"\[[^\]]*\]|\{+[^}]*\}+|<[^>]*>")
_PAUSE = re.compile(r"[,!:;，、！：。?—–]| - |(?<=\w{5})\.(?: |$)")
_HELLO = re.compile("尊敬的|亲爱的|敬爱的|您好|你好|拝啓|こんにちは|안녕하세요")
_HONOURED = re.compile(
    r"[\w ・]{1,30}?(?:様|さま|さん|殿|御中|各位|先生|女士|总|经理|老师|님)(?:께|へ)?"
    r"(?=$|[,，、：:！!])"
)
_AT_A_FIRM = re.compile(
    r"\b(?=(\w+) ((?:[^\W\d_a-z]\w+ )?[^\W\d_a-z]\w+),? (?:([a-zа-я]+) |\()(\w+))"
)
_NOT_A_NAME = vocabulary.TITLES | vocabulary.NOBODY
_MOST_NAME_WORDS = 5
_RUN_IN_NAME_CHARS = 6  # More before a title, with the line going on, is a sentence about them.


def greets(line: str) -> bool:
    """By its words. `is_salutation` goes by shape, for other languages."""
    return is_greeting(line) or (not line.isascii() and bool(_unspaced_greeting(line)))


def is_salutation(line: str) -> bool:
    """A line such as "Cześć Anno," or "Dana,"."""
    named = spelled(line)
    return line.endswith(",") and 0 < len(named) <= 4 and named[-1][0].isupper()


def greeted(line: str) -> str:
    """The name in a greeting, with its title. Blank for "Hi there" and for a placeholder."""
    line = _PLACEHOLDER.sub("", line[:200])
    if line.islower() and len(_PAUSE.split(line)[0].split()) == 2:  # As in "hi dana,".
        line = " ".join(word.capitalize() for word in _PAUSE.split(line)[0].split())
    name = _unspaced_greeting(line).strip()
    if not name:
        first, second, *_ = *_PAUSE.split(line), ""
        opens_with_hello = is_greeting(line) or len(first.split()) > 1
        name = _name_in(first.split()[opens_with_hello:])
        if not name and len(second.split()) <= 3 and second.strip()[:1].isupper():
            name = _name_in(second.split())  # As in "Hello, Dana!"
    return name if _NOT_A_NAME.without(name) else ""


def addressed(field: str) -> tuple[str, str]:
    """The name and the addresses in a To field."""
    addresses = ", ".join(_ADDRESS.findall(field[:2000]))
    name = re.split(r"[<(\[,;]| [—–-] ", _ADDRESS.sub("", field[:200]))[0].strip(" \"'`")
    return name if _NOT_A_NAME.without(name) else "", addresses


def people_at_firms(request: str) -> dict[str, str]:
    """Each person whom it names as in "to Dana Whitfield at Acme", by the firm's first word."""
    found = {}
    for before, name, link, firm in _AT_A_FIRM.findall(request):
        is_linked = not link or fold(link) in vocabulary.AT
        if fold(before) in vocabulary.FOR and is_linked and name.istitle() and firm[0].isupper():
            found[fold(firm)] = name
    return found


def names_of(message: Message) -> set[str]:
    """The words by which its recipient may be mentioned."""
    mailboxes = " ".join(address.partition("@")[0] for address in message.address.split(", "))
    return set(_NOT_A_NAME.without(message.name) or words(mailboxes))


class Addressee:
    """A message's recipient, ready to be compared with many."""

    def __init__(self, message: Message) -> None:
        self.names = set(_NOT_A_NAME.without(message.name)) if message.name else set()
        self.addresses = set(message.address.lower().split(", ")) - {""}
        self.has_title = bool(message.name) and vocabulary.TITLES.found_in(message.name)
        self._titles = {
            kind
            for kind in (vocabulary.MISTER, vocabulary.MADAM)
            if self.has_title and kind.found_in(message.name)
        }
        self._mailboxes = " ".join(words(message.address))
        self._script = _script(min(self.names, default=""))

    def is_same(self, other: "Addressee") -> bool | None:
        """None if that cannot be told, as when a name has gone into another script."""
        if self.addresses and other.addresses:
            return self.addresses == other.addresses
        if self.names and other.names:
            if self.names <= other.names or other.names <= self.names:
                return len(self._titles | other._titles) < 2  # Herr Keller is not Frau Keller.
            return None if self.is_spelled_unlike(other) else False
        mailboxes = self._mailboxes or other._mailboxes
        return any(name in mailboxes for name in self.names | other.names) or None

    def is_spelled_unlike(self, other: "Addressee") -> bool:
        return bool(self.names and other.names) and self._script != other._script


def _unspaced_greeting(line: str) -> str:
    """The name in a greeting of Chinese, Japanese or Korean: a space if it has none."""
    opening = line[:60]
    bare = _HELLO.sub("", opening).strip("，、,：:！! ")
    honoured = _HONOURED.match(bare)
    if honoured and (honoured[0] == bare or len(honoured[0]) <= _RUN_IN_NAME_CHARS):
        return honoured[0]
    if (hello := _HELLO.search(opening)) and hello.start() <= 12:
        name = _PAUSE.split(bare)[0]
        return name if 0 < len(name) <= 12 else " "
    return ""


def _name_in(tokens: list[str]) -> str:
    """From the first capitalised word to the last one in its run."""
    name: list[str] = []
    for token in tokens[: _MOST_NAME_WORDS + 2]:
        is_name = not token[0].islower() and (token[0].isalpha() or token[0] == "@")
        if is_name and (name or vocabulary.NOBODY.without(token)):
            name.append(token)
        elif name and token not in ("van", "von", "de", "da", "der", "and", "&", "und", "y", "et"):
            break
    return " ".join(name).rstrip(".")


def _script(word: str) -> str:
    if is_unspaced(word):
        return "unspaced"
    return "latin" if word[:1] < "\u0370" else f"{ord(word[0]) >> 8}"
