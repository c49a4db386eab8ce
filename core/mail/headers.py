"""The few headers that say whether a message concerns an entry.

Every message of the period passes through here, so the fields are cut out by a pattern and decoded
only when asked for. The `email` package takes ten times as long, and fails on some Message-IDs.
"""

import re
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import parsedate_to_datetime
from functools import cached_property

FIELDS = (
    *("From", "To", "Subject", "Date", "Message-ID", "In-Reply-To", "References", "Content-Type"),
    *("X-Microsoft-Original-Message-ID", "X-Failed-Recipients", "X-MS-Exchange-Message-Is-Ndr"),
)
_LONGEST_FIELD = 8_000
_FIELD = re.compile(r"^([\w-]+):(.*(?:\n[ \t].*)*)", re.MULTILINE | re.ASCII)
_ADDRESS = re.compile(r"(?<![\w.+'=-])[\w.+'=-]+@[\w-]+(?:\.[\w-]+)*")
_BRACKETED = re.compile(r"<([^<>]{1,300})>")
_ENCODED_WORD = r"=\?[!->@-~]+\?[bBqQ]\?[ ->@-~]*\?="  # RFC 2047.
_ENCODED_WORDS = re.compile(f"{_ENCODED_WORD}(?: ?{_ENCODED_WORD})*")
_ANSWER = "re|aw|sv|vs|res|rif|r|odp|ynt|antw|ответ|отв|回复|答复|回覆|返信|회신|답장"
_FORWARD = "fwd?|wg|rv|enc|tr|转发|転送|전달"
_PREFIX = r"\s*(?:(?:{})(?:\[\d+\])?\s*[:：]|\[ext\w*\]:?)"
_PREFIXES = re.compile(f"(?:{_PREFIX.format(f'{_ANSWER}|{_FORWARD}')})*", re.IGNORECASE)
_IS_FORWARD = re.compile(rf"(?:{_FORWARD})\s*[:：]", re.IGNORECASE)


class Headers:
    def __init__(self, raw: bytes, number: int = 0) -> None:
        self.number = number  # By which its folder knows it.
        block = raw.replace(b"\r\n", b"\n").partition(b"\n\n")[0].decode(errors="replace")
        block = block.replace("\0", "")
        self._fields = {name.lower(): value for name, value in reversed(_FIELD.findall(block))}
        sender = self["from"]
        self.sender = next(reversed(addresses_in(sender.rpartition("<")[2]) or [""]))

    def __getitem__(self, name: str) -> str:
        """Unfolded. A field that is missing is empty."""
        return " ".join(self._fields.get(name, "")[:_LONGEST_FIELD].split())

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """Outlook's server gives a message a new id, and an answer may name either."""
        return tuple(ids_in(self["message-id"] + self["x-microsoft-original-message-id"]))

    @property
    def identity(self) -> str:
        """The same for its copy in another folder."""
        return self.ids[0] if self.ids else self["from"] + self["date"] + self["subject"]

    @property
    def parents(self) -> list[str]:
        return ids_in(self["in-reply-to"])

    @property
    def ancestors(self) -> list[str]:
        """Nearest first."""
        return ids_in(self["references"])[::-1]

    @cached_property
    def subject(self) -> str:
        return _decoded_field(self["subject"])

    @cached_property
    def topic(self) -> str:
        return topic_of(self.subject)

    @property
    def is_answer(self) -> bool:
        """Or a forward: its subject has a prefix."""
        return self.topic != self.subject.casefold()

    @property
    def is_forward(self) -> bool:
        return bool(_IS_FORWARD.match(self.subject))

    @cached_property
    def recipients(self) -> frozenset[str]:
        return frozenset(addresses_in(self["to"]))

    @cached_property
    def date(self) -> datetime | None:
        try:
            date = parsedate_to_datetime(self["date"])
            return date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC)
        except (ValueError, OverflowError):
            return None

    def people(self, field: str) -> str:
        """As "Dana Whitfield <dana@acme.example>", with commas between."""
        return _decoded_field(self[field]).replace('"', "")


def addresses_in(text: str) -> list[str]:
    return _ADDRESS.findall(text.lower())


def ids_in(text: str) -> list[str]:
    """Some clients fold a line in the middle of an id."""
    return ["".join(found.split()) for found in _BRACKETED.findall(text)]


def topic_of(subject: str) -> str:
    """What a subject and those of its answers have in common."""
    return " ".join(_PREFIXES.sub("", subject, count=1).casefold().split())


def decoded(data: bytes, charset: str | None) -> str:
    """Mail names charsets that do not exist, and an answer in one is still an answer."""
    try:
        return data.decode(charset or "utf-8", "replace")
    except (LookupError, ValueError):
        return data.decode(errors="replace")


def _decoded_field(value: str) -> str:
    return _ENCODED_WORDS.sub(_decoded_words, value)


def _decoded_words(run: re.Match[str]) -> str:
    try:
        return "".join(decoded(data, charset) for data, charset in decode_header(run[0]))
    except HeaderParseError:
        return run[0]
