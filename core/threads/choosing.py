"""Which thread a follow-up continues. A spare card costs a tap, and a wrong join a result."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

from core.drafts.likeness import terms_of
from core.drafts.model import COMPARED_CHARS, Message
from core.drafts.people import Addressee, addressed
from core.drafts.words import spelled, words
from core.entries.model import Entry
from core.search.index import subject_of

# What stands between a person and their firm, as in "Dana at Acme".
_AT = frozenset(
    words("at from of bei von vom chez de da do del di en na no em presso bij van из в")
)
_ANSWER_PREFIXES = frozenset(words("re aw sv res rif odp fwd"))
_CLEAR_LEAD = 2  # Words that tie a follow-up to one thread, beyond those of any other.


@lru_cache(maxsize=4_096)
def addressee(recipient: str) -> Addressee:
    name, address = addressed(recipient)
    return Addressee(Message("", "", name, address))


class Clues:
    """What an entry says of whom it is for, and about what."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.person = addressee(entry.recipient or "")

    @cached_property
    def said(self) -> list[str]:
        entry = self.entry
        return words(f"{entry.recipient or ''} {entry.request} {entry.output[:COMPARED_CHARS]}")

    @cached_property
    def terms(self) -> set[str]:
        return terms_of(self.said)

    @cached_property
    def subject(self) -> list[str]:
        return [w for w in words(subject_of(self.entry.output)) if w not in _ANSWER_PREFIXES]

    @cached_property
    def firm(self) -> set[str]:
        """As the request names it."""
        return _firm_after(self.person.names, spelled(self.entry.request))


def choose(follow_up: Entry, threads: Mapping[int, Sequence[Entry]]) -> int | None:
    """Of the threads to someone of its recipient's name. None when in doubt."""
    new = Clues(follow_up)
    known = {first: [Clues(entry) for entry in thread] for first, thread in threads.items()}
    possible = {first: old for first, old in known.items() if not is_for_a_namesake(new, old)}
    for narrows in (_has_its_address, _has_its_firm, _has_its_subject):
        possible = {first: old for first, old in possible.items() if narrows(new, old)} or possible
    if len(possible) < 2:
        return next(iter(possible), None)
    shared = {
        first: new.terms & {t for o in old for t in o.terms} for first, old in possible.items()
    }
    best, second, *_ = sorted(shared, key=lambda first: len(shared[first]), reverse=True)
    return best if len(shared[best]) - len(shared[second]) >= _CLEAR_LEAD else None


def is_for_a_namesake(new: Clues, thread: Sequence[Clues]) -> bool:
    if _has_its_address(new, thread):
        return False
    if any(new.person.is_same(old.person) is False for old in thread):
        return True
    return bool(new.firm) and any(old.firm for old in thread) and not _has_its_firm(new, thread)


def _has_its_address(new: Clues, thread: Sequence[Clues]) -> bool:
    return any(new.person.addresses & old.person.addresses for old in thread)


def _has_its_firm(new: Clues, thread: Sequence[Clues]) -> bool:
    return any(new.firm & set(old.said) or old.firm & set(new.said) for old in thread)


def _has_its_subject(new: Clues, thread: Sequence[Clues]) -> bool:
    return bool(new.subject) and any(new.subject == old.subject for old in thread)


def _firm_after(names: set[str], request: list[str]) -> set[str]:
    for name, at, firm in zip(request, request[1:], request[2:], strict=False):
        if names & {*words(name)} and _AT & {*words(at)} and firm[0].isupper():
            return set(words(firm))
    return set()
