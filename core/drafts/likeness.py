"""How much two messages have in common."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from core.drafts import vocabulary
from core.drafts.model import COMPARED_CHARS, Message
from core.drafts.people import Addressee
from core.drafts.words import Terms, capitalised, words
from core.words import is_unspaced

# Shares of a text's content. Unrelated messages of one sender have up to a fifth in common.
SOME, MUCH, MOST, NEARLY_ALL = 0.2, 0.35, 0.55, 0.75
_STEM = 5  # Letters, so that "picking" meets "picked" and its like in other languages.
_OPENING_CHARS = 160
_ANSWER_PREFIX = re.compile(r"(re|aw|sv|res|rif|odp|回复|答复|返信|ответ) ?[:：]", re.IGNORECASE)
_NUMBER_IN_A_NAME = re.compile(r"\b[A-Z][a-z]{3,20} (\d{1,4})\b")
_DATES = vocabulary.DAYS | vocabulary.MONTHS


def terms_of(said: Sequence[str]) -> set[str]:
    """The words that carry a text's content. Where there are no spaces, pairs of characters."""
    content = (word for word in said if len(word) > 3 or word.isdigit())
    stems = {word[:_STEM] for word in content if word not in vocabulary.COMMON}
    return stems | {a + b for a, b in pairwise(said) if is_unspaced(a) and is_unspaced(b)}


class Traits:
    """What a message is compared by. Each is worked out once, and only if it is needed."""

    def __init__(self, message: Message) -> None:
        self.message = message
        self._body = message.body[:COMPARED_CHARS]

    @cached_property
    def person(self) -> Addressee:
        return Addressee(self.message)

    @cached_property
    def words(self) -> list[str]:
        return words(self._body)

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(self.words))

    @cached_property
    def terms(self) -> set[str]:
        return terms_of(self.words)

    @cached_property
    def names(self) -> set[str]:
        """With the number in a name such as Beacon 3."""
        numbers = _NUMBER_IN_A_NAME.findall(self._body)
        return {*_DATES.without(" ".join(capitalised(self._titled))), *numbers}

    @cached_property
    def anchors(self) -> set[str]:
        """What a translation leaves as it is: names, numbers and links."""
        return self.names | {word for word in self.words if word.isdigit()}

    @cached_property
    def hashtags(self) -> set[str]:
        return {word for word in self._body.split() if word[0] == "#" and word[1:2].isalpha()}

    @cached_property
    def subject(self) -> list[str]:
        return words(self.message.subject)

    @cached_property
    def follows_up(self) -> bool:
        opening = f"{self.message.subject} {self._body[:_OPENING_CHARS]}"
        is_marked = _ANSWER_PREFIX.match(opening) or vocabulary.FOLLOW_UP.found_in(
            self.message.label
        )
        return bool(is_marked) or vocabulary.LOOKING_BACK.found_in(opening)

    @cached_property
    def paragraphs(self) -> int:
        return self._body.count("\n\n") + 1

    def overlap(self, other: "Traits") -> float:
        """The share of the shorter one's content that the other has too."""
        return len(self.terms & other.terms) / max(4, min(len(self.terms), len(other.terms)))

    def likeness(self, other: "Traits") -> float:
        """The share of all their content that they have in common."""
        return 2 * len(self.terms & other.terms) / max(1, len(self.terms) + len(other.terms))

    def copied_from(self, other: "Traits") -> float:
        """The share of its wording that is the other's."""
        return len(self.pairs & other.pairs) / max(1, len(self.pairs))

    def shared_anchors(self, other: "Traits") -> int:
        return len((self.anchors | other.anchors) & {*self.words} & {*other.words})

    def is_like(self, other: "Traits") -> bool:
        has_its_subject = bool(self.subject) and self.subject == other.subject
        return has_its_subject or self.overlap(other) >= MUCH

    def has_the_words_of(self, other: "Traits") -> bool:
        """Word for word, but for a line that a tool or a signature adds."""
        shorter, longer = sorted((self._wording, other._wording), key=len)
        return shorter in longer and len(shorter) >= NEARLY_ALL * len(longer) > 2

    def is_in_another_language(self, other: "Traits") -> bool:
        """Two texts of one language share its small words, or if they are short, its list."""
        if self._languages & other._languages:
            return False
        anchors = self.anchors | other.anchors
        ours, theirs = set(self.words) - anchors, set(other.words) - anchors
        return len(ours & theirs) < 0.1 * min(len(ours), len(theirs))

    def is_on_another_channel(self, other: "Traits") -> bool:
        channels = {self.message.channel, other.message.channel}
        return len(channels - {""}) > 1

    def swapped_names(self, other: "Traits") -> set[str]:
        """Names of which one stands where the other stood, as in a template filled in twice."""
        ours, theirs = self._slots(other), other._slots(self)
        return {slots[slot] for slots in (ours, theirs) for slot in ours.keys() & theirs.keys()}

    def _slots(self, other: "Traits") -> dict[tuple[str, str], str]:
        """The word before and the word after each name that the other lacks."""
        slots = {}
        if own := self.names - other._vocabulary:
            for before, after in pairwise(self._titled_words):
                if after in own:
                    slots[before, ""] = after
                if before in own:
                    slots["", after] = before
        return slots

    @cached_property
    def _languages(self) -> set[Terms]:
        return {
            small for small in vocabulary.SMALL_WORDS if sum(w in small for w in {*self.words}) > 1
        }

    @cached_property
    def _titled(self) -> str:
        """A subject in title case would pass for a row of names."""
        subject = self.message.subject
        return self._body if subject.istitle() else f"{subject}\n{self._body}"

    @cached_property
    def _titled_words(self) -> list[str]:
        return words(self._titled)

    @cached_property
    def _vocabulary(self) -> set[str]:
        return {*self.words, *self.subject}

    @cached_property
    def _wording(self) -> str:
        return f" {' '.join(self.words)} "
