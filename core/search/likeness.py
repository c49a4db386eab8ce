"""How well a reply fits each of some threads, by what it gives away."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

from core.search.index import Mark, subject_of
from core.search.terms import spellings, words
from core.words import is_unspaced

_SHORTEST = 4  # Letters, for a word that is no name.
_LONGEST_SIGNATURE = 16  # Words.
_FROM = re.compile(
    r"^\W{0,3}(?:from|von|de|da|от|差出人|发件人)\s?[:：](.+)", re.IGNORECASE | re.MULTILINE
)
_QUOTED = re.compile(r"^>.*", re.MULTILINE)
# It names the user, who has signed every draft.
_GREETING = re.compile(
    r"^(?:hi|hello|hey|dear|thanks|hallo|hola|olá|ciao|bonjour|merci) \w+(?=\s*[,!:\n])",
    re.IGNORECASE | re.MULTILINE,
)
_SENTENCE_END = re.compile(r"(?<=\w\w)[.!?]+(?:\s|$)|[。！？]|\n\n")
_NAME_OR_FIGURE = re.compile(r"(?<=[\w,;(] )\W?(\w+)|\S*[@\d]\S*")
_LONE_WORD = re.compile(r"(?<!\S)[^\W\d_]+(?=\W*(?:\s|$))")  # And so no part of an address.
# Too common to tell anything, which a small ledger has too few entries to show.
_EVERYDAY = frozenset(
    words(
        """
        a about after again all also an and any are as at back be been before best but by call can
        could dear did do does don email for from get give good great had happy has have hello here
        hi how i if in interested into is it just kind know last let like ll look make many me
        message more much my need next no not note now of ok okay on one only or other our out over
        please re regards see send sent should so some soon sorry sounds still subject sure take
        talk than thank thanks that the their them then there these they think this time to too up
        us ve very want was we well were what when where which who will with work works would write
        wrote yes you your
        today tomorrow morning afternoon day days week weeks month months year years minutes
        monday tuesday wednesday thursday friday saturday sunday
        br cheers gruß lg mfg sincerely thx vg warmly
        com net org www http https mail gmail
        aber auch bitte danke dank dass der die das eine einen für gerne grüße guten haben hallo ich
        ihre ihnen mit nicht sehr sie sind und viele vielen wir
        con del gracias hola las los muy para pero por que saludo saludos una
        avec bien bonjour cordialement dans les merci mais nous pas pour une vous
        com mais não obrigada obrigado olá uma você
        вас ваше день добрый для здравствуйте как спасибо уважением что это
        """
    )
)

# What one word is worth if a single entry holds it. It is worth less the more of them do.
_SENT_BY_RECIPIENT = 5.0
_NAMES_RECIPIENT = 3.0
_NAME = 2.5
_RESPELT = 2.0
_SUBJECT = 1.5
_ORDINARY = 1.0
_MOST_FOR_ORDINARY = 3.0  # Or a long reply would fit any long draft.
_NEVER_SENT = 0.6  # The share left to a word of the request, which the other side has not seen.
_LEAST_RARITY = 0.25
_FEWEST_COMPARED = 10  # That all of three entries hold a word hardly shows it to be common.

_WORTH_OFFERING = 0.75
_CLEAR, _CLEAR_LEAD = 3.0, 2.0

Terms = Set[str]


@dataclass(frozen=True)
class Clues:
    sender: frozenset[str]  # As Telegram or a From line gives it.
    signature: frozenset[str]
    subject: frozenset[str]
    names: frozenset[str]  # Also figures and addresses.
    ordinary: frozenset[str]
    mentioned: frozenset[str]  # Any word that could be somebody's name, however short.
    in_prose: frozenset[str]  # Those of them that stand alone, in a script that has capitals.
    respelt: frozenset[str] = frozenset()  # Near spellings of who wrote it.

    @property
    def words(self) -> frozenset[str]:
        return self.sender | self.signature | self.subject | self.names | self.mentioned


def read(text: str, sender: str) -> Clues:
    text = _GREETING.sub("", text)
    mentioned = spellings(text) - _EVERYDAY
    names = (found[0] for found in _NAME_OR_FIGURE.finditer(text) if not (found[1] or "").islower())
    return Clues(
        sender=_long_enough(words(" ".join([sender, *_FROM.findall(text)[:1]]))),
        signature=_long_enough(_signature(text)),
        subject=frozenset(words(subject_of(text))) - _EVERYDAY,
        names=frozenset(word for word in words("\n".join(names)) if word[2:]) - _EVERYDAY,
        ordinary=frozenset(w for w in mentioned if len(w) >= _SHORTEST or is_unspaced(w)),
        mentioned=_long_enough(list(mentioned)),
        in_prose=frozenset(words(" ".join(w for w in _LONE_WORD.findall(text) if w[1:].islower()))),
    )


def _signature(text: str) -> list[str]:
    """What follows the last sentence, less the small words of a farewell."""
    last = _SENTENCE_END.split(_QUOTED.sub("", text).strip())[-1]
    parts = last.split()
    opens_a_sentence = bool(parts[1:]) and parts[1].islower() and parts[1].isalpha()
    signed = words(" ".join(part for part in parts[opens_a_sentence:] if not part.islower()))
    return signed if len(signed) <= _LONGEST_SIGNATURE else []


def _long_enough(found: list[str]) -> frozenset[str]:
    """An initial is left out."""
    return frozenset(word for word in found if word[1:])


class Ranked(NamedTuple):
    ids: list[int]  # Best first.
    is_clear: bool  # The first is so far ahead that its card may open unasked.


def rank(clues: Clues, pool: Mapping[int, Terms], open_ones: Set[int]) -> Ranked:
    """Of two that fit alike, the open one comes first, and then the later."""
    telling, ordinary = _telling(clues), _in_any_text(clues.ordinary, _ORDINARY)
    wanted = telling.keys() | ordinary.keys()
    # Once a word was sent to someone, that a request or a project also has it tells nothing.
    wanted -= {Mark.AROUND + term for terms in pool.values() for term in wanted & terms}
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
    ids = sorted(
        fitting, key=lambda entry: (scores[entry], entry in open_ones, entry), reverse=True
    )
    best, second, *_ = *(scores[entry] for entry in ids[:2]), 0, 0
    stands_out = best >= _CLEAR and best - second >= _CLEAR_LEAD
    # A word that may only happen to be a name, as price may, makes an offer and no more.
    doubtful = clues.in_prose - clues.names - clues.signature
    surely = _telling(replace(clues, mentioned=clues.mentioned - doubtful))
    is_named = stands_out and worth(shared[ids[0]], surely) >= _CLEAR_LEAD
    is_sure = is_named or _alone_has_the_name(clues.sender, [pool[entry] for entry in ids])
    return Ranked(ids, is_sure and not _is_from_another(clues, pool[ids[0]]))


def _alone_has_the_name(sender: Set[str], ranked: Sequence[Terms]) -> bool:
    """Only the first went to that whole name, however many share a part of it."""
    whole = {Mark.RECIPIENT + word for word in sender}
    bearers = [place for place, terms in enumerate(ranked) if whole <= terms]
    return len(sender) > 1 and bearers == [0]


def _telling(clues: Clues) -> dict[str, float]:
    """By term. A word's terms add up, so the recipient's leaves room for the word itself."""
    author = clues.sender | clues.signature
    return {
        **_in_any_text(clues.names | (author & clues.mentioned) | clues.sender, _NAME),
        **{Mark.RECIPIENT + word: _RESPELT for word in clues.respelt},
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
    return bool(
        recipient - clues.words - clues.respelt
        and (clues.sender or clues.signature - _EVERYDAY) - known
    )
