"""What came after a sent draft: the user's follow-ups, replies, auto-replies and bounces."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import timedelta
from email.message import Message
from itertools import pairwise
from typing import NamedTuple

from core.drafts.words import words
from core.entries.evidence import Evidence, EvidenceKind
from core.mail.account import firm_of
from core.mail.headers import Headers, addresses_in, ids_in, topic_of
from core.mail.machines import Provenance, Sender, may_be_a_notice, provenance
from core.mail.text import content, own_text, whole_text

USERS_OWN = {EvidenceKind.SENT, EvidenceKind.FOLLOW_UP}
_CLOCK_SKEW = timedelta(hours=1)
_LONGEST_RETRY = timedelta(days=6)  # Servers give a message up after five days.
_PROMPT = timedelta(days=1)  # An auto-reply comes at once.
_QUOTED_WORDS, _LEAST_QUOTED = 80, 0.7


class Sequel(NamedTuple):
    """What a message is to the one that it follows."""

    parent: Evidence
    kind: EvidenceKind
    text: str
    is_guess: bool = False


class Trails:
    """The messages known to belong to threads. `threads` gives each entry's."""

    def __init__(self, threads: Mapping[int, int], is_own_firm: Callable[[str], bool]) -> None:
        self._threads, self._is_own_firm = threads, is_own_firm
        self._keys: set[str] = set()
        self._by_id: dict[str, Evidence] = {}
        self._by_thread: dict[int, list[Evidence]] = defaultdict(list)
        self._sent_to: dict[str, list[Evidence]] = defaultdict(list)
        self._sent_about: dict[str, list[Evidence]] = defaultdict(list)

    def add(self, found: Evidence) -> None:
        self._keys.add(found.key)
        self._by_id |= dict.fromkeys(found.message_ids, found)
        self._by_thread[self._threads[found.entry_id]].append(found)
        if found.kind in USERS_OWN:
            for address in addresses_in(found.person):
                self._sent_to[address].append(found)
            if topic := topic_of(found.subject):
                self._sent_about[topic].append(found)

    def threads_to(self, addresses: Iterable[str]) -> set[int]:
        sent = (one for address in addresses for one in self._sent_to.get(address, ()))
        return {self._threads[one.entry_id] for one in sent}

    def has_been_written_to(self, address: str) -> bool:
        """Alone, since some people send themselves a copy."""
        return any(addresses_in(one.person) == [address] for one in self._sent_to.get(address, ()))

    def holds(self, key: str, headers: Headers) -> bool:
        """A draft that turns up late may claim a sent message, and then its answers too."""
        parent = self._parent(headers)
        return any(one.key == key for one in self._beside(parent)) if parent else key in self._keys

    def followed_up(self, headers: Headers) -> Evidence | None:
        """The message that one of the user's continues. Passing it on to a friend does not."""
        if parent := self._parent(headers):
            return parent if headers.recipients & self._people(parent) else None
        earlier = (sent for to in headers.recipients for sent in self._sent_to.get(to, ()))
        on_topic = (sent for sent in earlier if topic_of(sent.subject) == headers.topic)
        return _latest(sent for sent in on_topic if _is_later(headers, sent))

    def follow_up(self, headers: Headers, message: Message) -> Sequel | None:
        parent = self.followed_up(headers)
        if parent is None or provenance(headers, message).sender is Sender.AUTO_REPLY:
            return None
        text = self._own_text(message, parent)
        return Sequel(parent, EvidenceKind.FOLLOW_UP, text, is_guess=not self._parent(headers))

    def may_answer(self, headers: Headers) -> bool:
        """Whether the message is worth fetching."""
        if not self._by_thread:
            return False
        return bool(self._parent(headers) or self._guesses(headers)) or may_be_a_notice(headers)

    def answer(self, headers: Headers, message: Message) -> Sequel | None:
        origin = provenance(headers, message)
        if origin.sender is Sender.FAILURE_NOTICE:
            failed = self._bounced(headers, message, origin)
            return Sequel(failed, EvidenceKind.BOUNCE, "") if failed else None
        known = self._parent(headers)
        parent = known or self._guess(headers, message, origin.sender)
        if not parent or origin.sender is Sender.OTHER_NOTICE or self._is_ours(headers, parent):
            return None
        is_automatic = origin.sender is Sender.AUTO_REPLY
        kind = EvidenceKind.AUTO_REPLY if is_automatic else EvidenceKind.REPLY
        return Sequel(parent, kind, origin.remark or self._own_text(message, parent), not known)

    def _beside(self, found: Evidence) -> list[Evidence]:
        """All of its thread."""
        return self._by_thread[self._threads[found.entry_id]]

    def _own_text(self, message: Message, parent: Evidence) -> str:
        return own_text(message, (one.text for one in self._beside(parent)))

    def _parent(self, headers: Headers) -> Evidence | None:
        """Clients carry References over to a new matter, so those need the subject too."""
        if parent := next(self._known(headers.parents), None):
            return parent
        ancestors = self._known(headers.ancestors)
        return next((one for one in ancestors if topic_of(one.subject) == headers.topic), None)

    def _known(self, ids: Iterable[str]) -> Iterator[Evidence]:
        return (self._by_id[one] for one in ids if one in self._by_id)

    def _guesses(self, headers: Headers) -> list[Evidence]:
        """What went to its sender or had its subject, and has no reply yet."""
        near = [*self._sent_to.get(headers.sender, ()), *self._sent_about.get(headers.topic, ())]
        return [
            sent
            for sent in near
            if _is_later(headers, sent)
            and all(one.kind is not EvidenceKind.REPLY for one in self._beside(sent))
        ]

    def _guess(self, headers: Headers, message: Message, sender: Sender) -> Evidence | None:
        """Without ids it takes the same subject from a recipient, or a quote of our text."""
        guesses = [] if sender is Sender.BULK else self._guesses(headers)
        theirs = [sent for sent in guesses if headers.sender in addresses_in(sent.person)]
        if on_topic := _latest(sent for sent in theirs if topic_of(sent.subject) == headers.topic):
            return on_topic
        if sender is Sender.CALENDAR:
            return _latest(theirs)
        if sender is Sender.AUTO_REPLY:
            return _latest(sent for sent in theirs if _came_within(_PROMPT, headers, sent))
        return _most_quoted(theirs or guesses, whole_text(message))

    def _bounced(self, headers: Headers, message: Message, notice: Provenance) -> Evidence | None:
        """A message has bounced only if it failed for everyone whom it was to."""
        returned = " ".join(f"{part['message-id']} {content(part)}" for part in message.walk())
        named = notice.failed or set(addresses_in(whole_text(message)))
        enclosed = self._known([*headers.parents, *ids_in(returned)])
        recent = (
            sent
            for address in named
            for sent in self._sent_to.get(address, ())
            if _came_within(_LONGEST_RETRY, headers, sent)
        )
        for candidates in (enclosed, recent):
            own = (sent for sent in candidates if sent.kind in USERS_OWN)
            if failed := _latest(
                s for s in own if not named or named >= set(addresses_in(s.person))
            ):
                return failed
        return None

    def _people(self, found: Evidence) -> set[str]:
        return {address for one in self._beside(found) for address in addresses_in(one.person)}

    def _is_ours(self, headers: Headers, parent: Evidence) -> bool:
        """From the user's own colleague, who was copied in or shown the message."""
        firm = firm_of(headers.sender)
        theirs = {firm_of(address) for address in self._people(parent)}
        return bool(firm) and firm not in theirs and self._is_own_firm(firm)


def _is_later(headers: Headers, sent: Evidence) -> bool:
    return headers.date is not None and headers.date >= sent.at


def _came_within(time: timedelta, headers: Headers, sent: Evidence) -> bool:
    return headers.date is not None and -_CLOCK_SKEW < headers.date - sent.at < time


def _latest(messages: Iterable[Evidence]) -> Evidence | None:
    return max(messages, key=lambda one: one.at, default=None)


def _most_quoted(messages: list[Evidence], text: str) -> Evidence | None:
    """None if two are quoted alike, as two from one template may be."""
    quoted = set(pairwise(words(text))) if messages else set()
    shares = {}
    for sent in messages:
        pairs = set(pairwise(words(sent.text)[:_QUOTED_WORDS]))
        shares[sent] = len(pairs & quoted) / max(10, len(pairs))
    best = max(shares.values(), default=0)
    leaders = [sent for sent, share in shares.items() if share == best >= _LEAST_QUOTED]
    return _latest(leaders) if len({sent.person for sent in leaders}) == 1 else None
