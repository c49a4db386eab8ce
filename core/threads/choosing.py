"""Which thread a follow-up continues. A spare card costs a tap, and a wrong join a result."""

import re
from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import cached_property, lru_cache

from core.drafts import vocabulary
from core.drafts.find.splitting import message_in
from core.drafts.likeness import terms_of
from core.drafts.model import COMPARED_CHARS, Message
from core.drafts.people import Addressee, addressed
from core.drafts.words import capitalised, words
from core.entries.model import Entry
from core.words import fold, is_unspaced

# What ties a person to a firm: "Dana at Acme" or "Dana (Acme)", and "Acme's Dana".
_BEFORE_A_FIRM = {"(", "@", *words("at from of bei von vom chez de da do del di presso van из")}
_AFTER_A_FIRM = {"s", "の", "的", "의"}
_TOKEN = re.compile(r"[(（@]|[.!?;\n。](?!\w)|[^\W\u3000-\ud7ff]+|\w")
_NOT_A_FIRM = vocabulary.DAYS | vocabulary.MONTHS | vocabulary.COMMON | vocabulary.MESSAGES
_ANSWER = re.compile(r"^(\w{2,5} ?[:：] ?)+")  # Re:, AW: and their like.
_SMALL_TALK = vocabulary.FOLLOW_UP | vocabulary.LOOKING_BACK | vocabulary.MESSAGES
_ROLE_WORDS = 2  # Between a name and its firm, as in "Dana Reyes, CFO at Acme".
_CLEAR_LEAD = 2  # Words that tie a follow-up to one thread, beyond those of any other.


@lru_cache(maxsize=4_096)
def addressee(recipient: str) -> Addressee:
    name, address = addressed(recipient)
    return Addressee(Message("", "", name, address))


class EntryClues:
    """What an entry says of whom it is for, and about what."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.person = addressee(entry.recipient or "")

    @cached_property
    def firm(self) -> set[str]:
        """As the request names it."""
        return _firm_of(self.person.names, self._request)

    @property
    def said(self) -> list[str]:
        return [*self.firm, *self._words]

    @cached_property
    def _words(self) -> list[str]:
        return words(f"{self.entry.recipient or ''} {self._asked} {self._written}")

    @cached_property
    def terms(self) -> set[str]:
        """What it is about, and not whom it is for."""
        letter = words(f"{self._message.subject} {self._message.body}")
        whom = terms_of([*self.firm, *words(self.entry.recipient or "")])
        return terms_of([*letter, *_SMALL_TALK.without(self._asked)]) - whom

    @cached_property
    def names(self) -> set[str]:
        return capitalised(self._asked) - self.person.names

    @cached_property
    def subject(self) -> list[str]:
        return words(_ANSWER.sub("", self._message.subject))

    @property
    def answered_subject(self) -> set[str]:
        """The terms of an earlier subject that it quotes after "Re:"."""
        if not _ANSWER.match(self._message.subject):
            return set()
        return self.terms & terms_of(_SMALL_TALK.without(" ".join(self.subject)))

    @cached_property
    def _message(self) -> Message:
        return message_in(self._written)

    @property
    def _written(self) -> str:
        return self.entry.output[:COMPARED_CHARS]

    @cached_property
    def _request(self) -> str:
        """A short one is stored after earlier ones, which may have been about someone else."""
        prompts = self.entry.request.split("\n\n")
        naming = (one for one in reversed(prompts) if self.person.names & {*words(one)})
        return next(naming, prompts[-1])

    @property
    def _asked(self) -> str:
        """A request for several people speaks of the others too."""
        return "" if self.entry.batch else self._request


def choose(follow_up: Entry, threads: Mapping[int, Sequence[Entry]]) -> int | None:
    """Of the threads to someone of its recipient's name. None when in doubt."""
    new = EntryClues(follow_up)
    known = {first: [*map(EntryClues, thread)] for first, thread in threads.items()}
    _share_firms(new, [old for thread in known.values() for old in thread])
    possible = {
        first: old
        for first, old in known.items()
        if not is_for_a_namesake(new, old) and not _is_on_another_matter(new, old)
    }
    for narrows in _DECIDING:
        possible = {first: old for first, old in possible.items() if narrows(new, old)} or possible
    if len(possible) < 2:
        return next(iter(possible), None)
    # Follow-ups all sound alike, so only an opening message tells its thread from the others.
    ties = {first: _ties(new, opening) for first, (opening, *_) in possible.items()}
    best, second, *_ = sorted(ties, key=ties.__getitem__, reverse=True)
    return best if ties[best] - ties[second] >= _CLEAR_LEAD else None


def is_for_a_namesake(new: EntryClues, thread: Sequence[EntryClues]) -> bool:
    if _has_its_address(new, thread):
        return False
    if any(new.person.is_same(old.person) is False for old in thread):
        return True
    placed = next((old for old in thread if old.firm or old.person.addresses), None)
    return bool(new.firm and placed and not new.firm & {*thread[0].said, *placed.said})


def _share_firms(new: EntryClues, known: Sequence[EntryClues]) -> None:
    """A session that has named someone's firm seldom names it again."""
    named = ((one.entry.session_id, one.firm or new.firm & {*one.said}) for one in known)
    firms = {session: firm for session, firm in named if session and firm}
    for one in known:
        one.firm = one.firm or firms.get(one.entry.session_id or "", set())


def _is_on_another_matter(new: EntryClues, thread: Sequence[EntryClues]) -> bool:
    """It answers a subject of which the thread has not a word, and has little else in common."""
    subjects = [old.subject for old in thread if old.subject]
    if not (subjects and new.answered_subject) or new.subject in subjects:
        return False
    opening = thread[0]
    return not new.answered_subject & opening.terms and _ties(new, opening) <= _CLEAR_LEAD


def _has_its_address(new: EntryClues, thread: Sequence[EntryClues]) -> bool:
    return any(new.person.addresses & old.person.addresses for old in thread)


def _has_its_firm(new: EntryClues, thread: Sequence[EntryClues]) -> bool:
    return any(new.firm & {*old.said} or old.firm & {*new.said} for old in thread)


def _has_its_subject(new: EntryClues, thread: Sequence[EntryClues]) -> bool:
    return bool(new.subject) and new.subject == thread[0].subject


def _is_of_its_session(new: EntryClues, thread: Sequence[EntryClues]) -> bool:
    """A request that names no firm means the person at hand."""
    session = new.entry.session_id
    return bool(session) and session == thread[0].entry.session_id and not new.firm


def _has_had_time(new: EntryClues, thread: Sequence[EntryClues]) -> bool:
    """Nobody is chased for what was written the same day."""
    return new.entry.timestamp - thread[0].entry.timestamp >= timedelta(days=1)


_DECIDING = (_has_its_address, _has_its_firm, _has_its_subject, _is_of_its_session, _has_had_time)


def _ties(new: EntryClues, opening: EntryClues) -> int:
    """A name in the request, such as a surname or a product, counts twice."""
    return len(new.terms & opening.terms) + len(new.names & {*opening.said})


def _firm_of(names: set[str], request: str) -> set[str]:
    """Its first word, or nothing."""
    tokens = _TOKEN.findall(request)
    folded = [fold(token) for token in tokens]
    for at in (index for index in range(len(tokens)) if _is_named_at(names, folded, index)):
        before = at - 1 - (folded[at - 1] in _AFTER_A_FIRM)
        is_tied = before < at - 1 or tokens[at - 1] + tokens[at] in request
        if before >= 0 and is_tied and _may_be_a_firm(tokens[before]):
            return {folded[before]}
        for link in range(at + 1, min(at + 2 + _ROLE_WORDS, len(tokens) - 1)):
            if folded[link] in _BEFORE_A_FIRM and _may_be_a_firm(tokens[link + 1]):
                return {folded[link + 1]}
            if tokens[link].islower() or not tokens[link].isalpha():
                break
        if len(tokens) == at + 2 and f"{tokens[at]}, " in request and _may_be_a_firm(tokens[-1]):
            return {folded[-1]}  # As in "now Dana, Acme".
    return set()


def _is_named_at(names: set[str], tokens: list[str], at: int) -> bool:
    """A name without spaces is its characters, and one of them may be another person's too."""
    around = tokens[max(0, at - len(names) + 1) : at + len(names)]
    return tokens[at] in names and (not is_unspaced(tokens[at]) or names <= {*around})


def _may_be_a_firm(token: str) -> bool:
    return token[0].isupper() and bool(_NOT_A_FIRM.without(token))
