"""How well a reply fits each of some open entries."""

import math
from collections import Counter
from collections.abc import Mapping, Set
from typing import NamedTuple

from core.entries._clues import Clues
from core.entries._index import Mark

# What one word is worth if a single entry holds it. It is worth less the more of them do.
_SENT_BY_RECIPIENT = 5.0
_NAMES_RECIPIENT = 3.0
_NAME = 2.5
_SUBJECT = 1.5
_ORDINARY = 1.0
_MOST_FOR_ORDINARY = 3.0  # Or a long reply would fit any long draft.
_NEVER_SENT = 0.6  # The share left to a word of the request, which the other side has not seen.
_LEAST_RARITY = 0.25
_FEWEST_COMPARED = 10  # That all of three entries hold a word hardly shows it to be common.

_WORTH_OFFERING = 0.75
_CLEAR, _CLEAR_LEAD = 3.0, 2.0

Terms = Set[str]


class Ranked(NamedTuple):
    ids: list[int]  # Best first.
    is_clear: bool  # The first is so far ahead that its card may open unasked.


def rank(clues: Clues, pool: Mapping[int, Terms]) -> Ranked:
    """Of two that fit alike, the later entry comes first."""
    telling, ordinary = _telling(clues), _in_any_text(clues.ordinary, _ORDINARY)
    wanted = telling.keys() | ordinary.keys()
    shared = {entry: wanted & terms for entry, terms in pool.items()}
    holders = Counter(term for terms in shared.values() for term in terms)

    def worth(terms: Terms, weights: Mapping[str, float]) -> float:
        return math.fsum(weights.get(t, 0) * _rarity(holders[t], len(pool)) for t in terms)

    scores = {
        entry: worth(terms, telling)
        + min(worth(terms - telling.keys(), ordinary), _MOST_FOR_ORDINARY)
        for entry, terms in shared.items()
    }
    fitting = [entry for entry, score in scores.items() if score >= _WORTH_OFFERING]
    ids = sorted(fitting, key=lambda entry: (scores[entry], entry), reverse=True)
    best, second, *_ = *(scores[entry] for entry in ids[:2]), 0, 0
    stands_out = best >= _CLEAR and best - second >= _CLEAR_LEAD
    is_named = stands_out and worth(shared[ids[0]], telling) >= _CLEAR_LEAD
    return Ranked(ids, is_named and not _is_from_another(clues, pool[ids[0]]))


def _telling(clues: Clues) -> dict[str, float]:
    """By term. A word's terms add up, so the recipient's leaves room for the word itself."""
    author = clues.sender | clues.signature
    return {
        **_in_any_text(clues.names | (author & clues.mentioned) | clues.sender, _NAME),
        **{Mark.RECIPIENT + word: _ORDINARY for word in clues.respelt},
        **{Mark.RECIPIENT + word: _NAMES_RECIPIENT - _ORDINARY for word in clues.mentioned},
        **{Mark.RECIPIENT + word: _NAMES_RECIPIENT - _NAME for word in clues.names},
        **{Mark.RECIPIENT + word: _SENT_BY_RECIPIENT - _NAME for word in author},
        **{Mark.SUBJECT + word: _SUBJECT for word in clues.subject},
    }


def _in_any_text(words: Set[str], weight: float) -> dict[str, float]:
    around = {Mark.AROUND + word: weight * _NEVER_SENT for word in words}
    return dict.fromkeys(words, weight) | around


def _rarity(holders: int, among: int) -> float:
    return max(_LEAST_RARITY, 1 - math.log(holders, max(among, _FEWEST_COMPARED)))


def _is_from_another(clues: Clues, terms: Terms) -> bool:
    """As Dana Ortiz is not Dana Whitfield: each side has a name that the other lacks."""
    recipient = {term[1:] for term in terms if term[0] == Mark.RECIPIENT}
    known = {term.removeprefix(Mark.AROUND) for term in terms}
    return bool(recipient - clues.words and (clues.sender or clues.signature) - known)
