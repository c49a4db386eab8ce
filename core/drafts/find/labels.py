"""The headings with which an agent sets several messages apart, such as "Email 2: Lee"."""

import re
from functools import reduce
from operator import or_

from core.drafts import vocabulary
from core.drafts.likeness import Traits
from core.drafts.model import Message
from core.drafts.people import people_at_firms
from core.drafts.words import Terms, capitalised, spelled, words

_ASIDE = re.compile(r"[:：(（|,/·→]|\s[—–-]\s|[—–]")
_KINDS = reduce(or_, vocabulary.CHANNELS.values(), vocabulary.MESSAGES)
_QUANTITIES = reduce(or_, vocabulary.COUNTS, vocabulary.SEVERAL)
_LABEL_WORDS = (
    _KINDS | vocabulary.OPTION | vocabulary.DAYS | vocabulary.LABEL_FILLERS | vocabulary.TITLES
)
_STEP = Terms("send draft")
_REACH = 3  # Words between a number and what it counts.


class Wanted:
    """What the request says about the messages that a turn should hold."""

    def __init__(self, request: str) -> None:
        self.request = request[-2000:]
        self.names = capitalised(self.request)
        self.wants_messages = _KINDS.found_in(self.request) or vocabulary.SEQUENCE.found_in(
            self.request
        )
        self.wants_addressed = (vocabulary.LETTERS | vocabulary.OFFERS).found_in(self.request)
        self.wants_offer = vocabulary.OFFERS.found_in(self.request)
        self.wants_thread = vocabulary.THREAD.found_in(self.request)
        self.wants_sequence = (vocabulary.SEQUENCE | vocabulary.FOLLOW_UP).found_in(self.request)
        self.wants_options = offers_options(self.request)

    def is_label(self, heading: str) -> bool:
        """It names a message and says nothing else, where "Why LinkedIn matters" does."""
        head = _ASIDE.split(heading[:200].strip("[]"))[0]
        rest = [word for word in _LABEL_WORDS.without(head) if not _is_numeral(word)]
        if rest:
            is_title = all(not word[0].islower() for word in spelled(head)[-len(rest) :])
            return self.wants_messages and rest[0] in self.names and len(rest) <= 3 and is_title
        if vocabulary.OPTION.found_in(head) or (names_a_kind(head) and is_numbered(head)):
            return True
        is_a_step = vocabulary.DAYS.found_in(head) or (is_numbered(head) and _STEP.found_in(head))
        return self.wants_messages and (names_a_kind(head) or (is_a_step and not self.wants_offer))

    def name_in(self, label: str) -> str:
        """The first name that the label shares with the request. A firm stands for its person."""
        if vocabulary.POSTS.found_in(label) or not self.wants_addressed:
            return ""
        rest = set(_LABEL_WORDS.without(label)) & self.names
        name = next((word for word in words(label) if word in rest), "")
        as_asked = (word for word in spelled(self.request) if words(word) == [name])
        return people_at_firms(self.request).get(name) or next(as_asked, "")

    def asks_for(self, count: int) -> bool:
        """As "write three posts" does for 3."""
        numbers = Terms(str(count))
        if 2 <= count < 2 + len(vocabulary.COUNTS):
            numbers = vocabulary.COUNTS[count - 2]
        return _counts(self.request, numbers, vocabulary.MESSAGES)


def labelled(message: Message, label: str, wanted: Wanted) -> Message:
    """Its heading may say whom it is for and where it goes."""
    return message._replace(
        label=message.label if _says_more(message.label, label, wanted) else label or message.label,
        name=message.name or ("" if message.address else wanted.name_in(label)),
        channel=message.channel or channel_in(label),
    )


def _says_more(inner: str, outer: str, wanted: Wanted) -> bool:
    """As "Day 3" does under "Follow-ups", and "Option A" does not under "Post 1"."""
    is_an_option = vocabulary.OPTION.found_in(inner) or vocabulary.MANNER.found_in(inner)
    return bool(inner) and not (is_an_option and wanted.is_label(outer))


def channel_in(text: str) -> str:
    """Blank unless it names exactly one."""
    if words(_ASIDE.split(text)[0])[-1:] == ["x"] and len(text.split()) <= 4:
        return "x"
    named = [name for name, terms in vocabulary.CHANNELS.items() if terms.found_in(text)]
    return named[0] if len(named) == 1 else ""


def names_a_kind(label: str) -> bool:
    return _KINDS.found_in(label) or channel_in(label) == "x"


def is_numbered(label: str) -> bool:
    return number_in(label) is not None


def number_in(label: str) -> int | None:
    return next((int(word[:9]) for word in words(label) if word.isdecimal()), None)


def are_headed_apart(first: Traits, second: Traits) -> bool:
    """Each heading has a name that only its own text has, as "Alex (Coho)" and "Alex (Acme)" do."""
    return all(
        set(words(one.message.label)) & one.names - {*other.words}
        for one, other in ((first, second), (second, first))
    )


def offers_options(text: str) -> bool:
    """As "two versions" does, and "our pricing options" does not."""
    return vocabulary.OPTIONS.found_in(text) and _counts(text, _QUANTITIES, vocabulary.OPTIONS)


def _counts(text: str, numbers: Terms, things: Terms) -> bool:
    said = words(text)
    return any(
        things.found_in(" ".join(said[index + 1 : index + 2 + _REACH]))
        for index, word in enumerate(said)
        if numbers.opens(word)
    )


def _is_numeral(word: str) -> bool:
    return word.isdigit() or (len(word) == 1 and word.isascii())
