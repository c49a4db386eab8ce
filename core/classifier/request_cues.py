"""What a request asks for, and what it says about the asker."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from core.classifier import vocabulary
from core.classifier.words import english, is_file, terms

_KINDS = vocabulary.OUTWARD_KINDS | vocabulary.INWARD_KINDS
_OBJECT_REACH = 10  # How many words from a verb its object may be.
_OPENING_VERB_REACH = 22  # The same when the request opens with the verb, and so is an order.


def request_cues(request: str) -> set[str]:
    # A file that is named, such as CHANGELOG.md, is the material and not the thing asked for.
    words = english(" ".join(token for token in request.split() if not is_file(token)))
    found = terms(words)
    singular = found | {term.removesuffix("s") for term in found}
    technical = len(found & vocabulary.TECHNICAL_TERMS) + ("`" in request)
    professional = len(found & vocabulary.PROFESSIONAL_MATTERS)
    signs = {
        "general_question": terms(words[:2]) & vocabulary.GENERAL_QUESTIONS,
        "reading_task": terms(words[:6]) & vocabulary.READING_VERBS,
        "coding_task": terms(words[:3]) & vocabulary.CODING_VERBS,
        "first_person": found & vocabulary.FIRST_PERSON,
        "own_situation": found & vocabulary.OWN_SITUATION,
        "advice_question": found & vocabulary.ADVICE_QUESTIONS,
        "personal_request": found & vocabulary.PERSONAL_MATTERS,
        "professional_request": professional,
        "technical_request": technical and technical >= professional,
    }
    cues = {name for name, present in signs.items() if present}
    cues |= {f"mentions_{kind}" for kind, nouns in _KINDS.items() if singular & nouns}
    if kind := _kind_asked_for(words, is_question=request.rstrip().endswith("?")):
        is_for_channel = kind == "software" and "script" in found and found & vocabulary.CHANNELS
        cues.add("asks_post" if is_for_channel else f"asks_{kind}")
    return cues


def asks_for(kinds: Iterable[str], cues: set[str]) -> bool:
    return any(f"asks_{kind}" in cues for kind in kinds)


def _kind_asked_for(words: Sequence[str], is_question: bool) -> str | None:
    """The object of the first drafting verb that has one, or else what the request opens with."""
    if terms(words[:3]) & vocabulary.HOW_TO_QUESTIONS:
        return None
    if kind := _kind_after_verb(words) or _kind_before_verb(words):
        return kind
    other_openings = (
        vocabulary.STATEMENT_OPENINGS | vocabulary.READING_VERBS | vocabulary.CODING_VERBS
    )
    return None if is_question or terms(words[:1]) & other_openings else _head_noun_kind(words[:4])


def _kind_after_verb(words: Sequence[str]) -> str | None:
    """In "turn this summary into a tweet" it is the tweet that is asked for."""
    for index, pair in enumerate(pairwise(words)):
        if {pair[0], "_".join(pair)} & vocabulary.DRAFTING_VERBS:
            after = words[index : index + (_OBJECT_REACH if index else _OPENING_VERB_REACH)]
            result = words[index + after.index("into") :][:_OBJECT_REACH] if "into" in after else ()
            if kind := _head_noun_kind(result) or _head_noun_kind(after):
                return kind
    return None


def _kind_before_verb(words: Sequence[str]) -> str | None:
    for index, word in enumerate(words):
        if word in vocabulary.VERBS_AFTER_OBJECT:
            nearest_first = reversed(words[max(0, index - _OBJECT_REACH) : index])
            if kind := next(filter(None, map(_kind_of, nearest_first)), None):
                return kind
    return None


def _head_noun_kind(words: Sequence[str]) -> str | None:
    """In a run of nouns the last decides: an "email validator" is software."""
    found, index = None, 0
    while index < len(words):
        paired = _kind_of("_".join(words[index : index + 2]))
        kind = paired or _kind_of(words[index])
        if found and not kind:
            break
        found = kind
        index += 2 if paired else 1
    return found


def _kind_of(term: str) -> str | None:
    forms = {term, term.removesuffix("s")}
    return next((kind for kind, nouns in _KINDS.items() if forms & nouns), None)
