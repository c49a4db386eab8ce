"""Which sent message is which entry's draft, by recipient, time and text, and one to one.

A wrong match is worse than none, so whatever fits two ways equally well is left unmatched.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz

from core.drafts.find.letters import as_message
from core.drafts.find.lines import read_lines
from core.drafts.likeness import Traits
from core.drafts.model import COMPARED_CHARS
from core.drafts.people import addressed
from core.drafts.vocabulary import TITLES
from core.drafts.words import spelled, words
from core.entries.evidence import EvidenceKind, Mail, Witness
from core.entries.model import Entry, Origin
from core.mail.account import firm_of
from core.mail.headers import Headers, addresses_in, topic_of
from core.words import is_unspaced

LONGEST_LEAD = timedelta(days=3)  # An entry that is added by hand may have been sent already.
_AGENTS_LEAD = timedelta(hours=1)  # An agent may send a message before its turn ends.
_PROMPTLY = timedelta(days=2)
LONGEST_WAIT = timedelta(days=60)
_CLEAR_LEAD = 0.02
_SAME_ADDRESS = 90  # In percent. Above this, the difference is a slip of the hand.
_UNFILLED = re.compile(r"[\[{<]+ ?(?:first|last|full)?[ _]?name ?[\]}>]+", re.IGNORECASE)


class Tie(IntEnum):
    """How surely a message went to the person whom a draft is for."""

    HINT = 0  # The subject, or a word of the draft that is in the address.
    NAME = 1  # Or an address to which the draft's thread has been sent.
    PERSON = 2  # The address, the full name, or the name at the draft's firm.


# The share of the wording that must have stayed. One person's unrelated messages share a fifth.
LEAST_KEPT = {Tie.HINT: 0.65, Tie.NAME: 0.5, Tie.PERSON: 0.4}


class Drafted:
    """An entry, as the message that it would be in a Sent folder."""

    def __init__(self, entry: Entry, first_drafted: datetime) -> None:
        self.entry = entry
        self.text = _traits(entry.output)
        message = self.text.message
        name, address = addressed(entry.recipient or "")
        self.names = set(TITLES.without(name or message.name))
        self.addresses = set(addresses_in(address or message.address))
        self.topic = topic_of(message.subject)
        asked = words(" ".join(word for word in spelled(entry.request) if not word.islower()))
        self.mentioned = {*asked, *self.text.names} - self.names
        is_by_hand = entry.origin is not Origin.HOOK
        self._earliest = first_drafted - (LONGEST_LEAD if is_by_hand else _AGENTS_LEAD)

    @property
    def is_a_template(self) -> bool:
        """It may go to many people, and what became of one says nothing of the rest."""
        return not (self.names or self.addresses) and bool(_UNFILLED.search(self.entry.output))

    def was_current(self, at: datetime) -> bool:
        return self._earliest <= at <= self.entry.timestamp + LONGEST_WAIT


class Outgoing:
    """A message of the user's. Its text is fetched only if its headers could be a draft's."""

    def __init__(self, headers: Headers, at: datetime) -> None:
        self.headers, self.at, self.own_text = headers, at, ""
        self.to = headers.people("to")
        self.shown_names = set(words(re.sub(r"\S+@\S+", "", self.to)))
        self.names = self.shown_names.union(
            *(words(a.partition("@")[0]) for a in headers.recipients)
        )
        firms = (firm_of(address).rpartition(".")[0] for address in headers.recipients)
        self.firm = set(words(" ".join(firms)))

    @cached_property
    def text(self) -> Traits:
        """An answer's subject is its thread's, whatever the draft proposed."""
        subject = "" if self.headers.is_answer else f"Subject: {self.headers.subject}\n\n"
        return _traits(subject + self.own_text)


class Fit(NamedTuple):
    score: float
    draft: Drafted
    message: Outgoing


class Matcher:
    """The caller keeps `mail`, which is what is known of each entry, and `threads_to` current."""

    def __init__(
        self,
        drafts: Iterable[Drafted],
        mail: Mapping[int, Mail],
        threads_to: Callable[[Iterable[str]], set[int]],
    ) -> None:
        self._mail, self._threads_to = mail, threads_to
        self._by_thread: dict[int, list[Drafted]] = defaultdict(list)
        self._by_clue: dict[str, list[Drafted]] = defaultdict(list)
        for draft in drafts:
            clues = {*draft.names, *draft.addresses, *draft.mentioned, draft.topic} - {""}
            for clue in () if draft.is_a_template else clues:
                self._by_clue[clue].append(draft)
            if not draft.addresses:
                self._by_thread[draft.entry.thread].append(draft)

    def may_match(self, message: Outgoing) -> bool:
        return any(self._is_free(draft, message) for draft, _ in self._tied(message))

    def match(self, messages: Iterable[Outgoing]) -> list[Fit]:
        """A message that fits a draft best does not settle for another if that one is taken."""
        choices = [best for message in messages if (best := _leading(self._fits(message)))]
        matched: dict[Drafted, Fit] = {}
        while True:
            suitors: dict[Drafted, list[Fit]] = defaultdict(list)
            for fits in choices:
                left = (fit for fit in fits if fit.draft not in matched)
                free = [fit for fit in left if self._is_free(fit.draft, fit.message)]
                if len(free) == 1:
                    suitors[free[0].draft] += free
            won = {draft: fit for draft, fits in suitors.items() if (fit := _first_sending(fits))}
            if not won:
                return list(matched.values())
            matched |= won
            taken = {fit.message for fit in won.values()}
            choices = [fits for fits in choices if fits[0].message not in taken]

    def _tied(self, message: Outgoing) -> Iterator[tuple[Drafted, Tie]]:
        headers = message.headers
        clues = (*message.names, *message.firm, *headers.recipients, headers.topic)
        mates = {
            d for first in self._threads_to(headers.recipients) for d in self._by_thread[first]
        }
        near = mates.union(*(self._by_clue.get(clue, ()) for clue in clues))
        for draft in (one for one in near if one.was_current(message.at)):
            tie = _tie(draft, message)
            if draft in mates:
                yield draft, tie or Tie.NAME
            elif tie is Tie.PERSON or (tie is not None and not self._is_astray(draft, message)):
                yield draft, tie

    def _is_astray(self, draft: Drafted, message: Outgoing) -> bool:
        """A follow-up goes where its thread went, and opens no conversation with a namesake.

        Its few words may all be in an opening message, so the text cannot tell.
        """
        is_later = draft.entry.thread != draft.entry.id
        if is_later and self._mail[draft.entry.thread].sent_at:
            return True
        goes_on = message.headers.is_answer or draft.topic == message.headers.topic
        return (is_later or draft.text.follows_up) and not goes_on

    def _fits(self, message: Outgoing) -> list[Fit]:
        return [
            Fit(_score(draft, message, tie), draft, message)
            for draft, tie in self._tied(message)
            if _could_be(draft, message, tie)
        ]

    def _is_free(self, draft: Drafted, message: Outgoing) -> bool:
        """A draft that bounced may be sent again."""
        seen = self._mail[draft.entry.id].according_to(Witness.MAILBOX)
        last = seen.latest(EvidenceKind.SENT, EvidenceKind.BOUNCE)
        return last is None or (last.kind is EvidenceKind.BOUNCE and last.at < message.at)


def _traits(text: str) -> Traits:
    return Traits(as_message(read_lines(text[:COMPARED_CHARS])))


def _tie(draft: Drafted, message: Outgoing) -> Tie | None:
    """None if it went to somebody else."""
    recipients = message.headers.recipients
    if draft.addresses & recipients:
        return Tie.PERSON
    if draft.addresses and not _are_neighbours(draft.addresses, recipients):
        return None
    is_at_the_firm = bool(draft.mentioned & message.firm)
    if shared := draft.names & message.names:
        if draft.names - shared and message.shown_names - shared and message.shown_names & shared:
            return None  # Dana Ortiz is not Dana Whitfield.
        return Tie.PERSON if is_at_the_firm or _is_a_full_name(shared) else Tie.NAME
    if is_at_the_firm or (not draft.names and draft.mentioned & message.names):
        return Tie.HINT
    is_anothers = bool(draft.names and message.shown_names)
    is_to_a_colleague = firm_of(message.headers.sender) in {firm_of(a) for a in recipients} - {""}
    has_its_topic = draft.topic and draft.topic == message.headers.topic
    return Tie.HINT if has_its_topic and not (is_anothers or is_to_a_colleague) else None


def _is_a_full_name(names: set[str]) -> bool:
    """Without spaces each character is a word, and a surname alone takes two or three."""
    return sum(0.5 if is_unspaced(name) else 1 for name in names) >= 2


def _could_be(draft: Drafted, message: Outgoing, tie: Tie) -> bool:
    ours, theirs = draft.text, message.text
    if message.headers.is_forward or kept_share(ours, theirs) < LEAST_KEPT[tie]:
        return False
    if tie is Tie.PERSON:
        return True
    greeted = set(TITLES.without(theirs.message.name))
    if tie is Tie.HINT and draft.names and not greeted & draft.names:
        return False
    return not _is_for_another_firm(draft, message)


def _is_for_another_firm(draft: Drafted, message: Outgoing) -> bool:
    """The same template, filled in again."""
    ours, theirs = set(draft.text.words), set(message.text.words)
    names_another = draft.mentioned & (ours - theirs) and message.firm & (theirs - ours)
    return bool(names_another or draft.text.swapped_names(message.text))


def kept_share(draft: Traits, sent: Traits) -> float:
    """Of the shorter one, so that cutting a draft in half or adding to it changes little."""
    pairs = len(draft.pairs & sent.pairs) / max(4, min(len(draft.pairs), len(sent.pairs)))
    return (pairs + draft.overlap(sent)) / 2


def _score(draft: Drafted, message: Outgoing, tie: Tie) -> float:
    """The recipient and the time decide only between texts that fit about equally."""
    ours, theirs = draft.text.pairs, message.text.pairs
    is_prompt = abs(message.at - draft.entry.timestamp) < _PROMPTLY
    return 2 * len(ours & theirs) / max(1, len(ours) + len(theirs)) + 0.04 * tie + 0.03 * is_prompt


def _leading(fits: list[Fit]) -> list[Fit]:
    best = max((fit.score for fit in fits), default=0)
    return [fit for fit in fits if fit.score > best - _CLEAR_LEAD]


def _first_sending(fits: list[Fit]) -> Fit | None:
    """Of the messages that are one draft. None if it went to different people alike."""
    first, *later = sorted(_leading(fits), key=lambda fit: fit.message.at)
    to = first.message.headers.recipients
    is_one_person = all(_are_neighbours(to, fit.message.headers.recipients) for fit in later)
    return first if is_one_person else None


def _are_neighbours(some: Iterable[str], others: Iterable[str]) -> bool:
    """Two guesses at one person's address are at one firm, or differ by a letter."""
    return any(
        firm_of(one) == firm_of(other) != "" or fuzz.ratio(one, other) >= _SAME_ADDRESS
        for one in some
        for other in others
    )
