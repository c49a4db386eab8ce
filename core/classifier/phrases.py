"""The user's always and never phrases. Letter case and line wrapping play no part in them."""

from collections.abc import Sequence
from unicodedata import normalize

from core.classifier.features import both_ends
from core.errors import OutcomeError
from core.text import clean

SEARCH_LIMIT = 200_000
MAX_PHRASES = 200
MAX_PHRASE_CHARS = 200


def has_phrase(phrases: Sequence[str], *texts: str) -> bool:
    """A blank phrase matches nothing."""
    wanted = [folded for phrase in phrases if (folded := _fold(phrase))]
    if not wanted:
        return False
    searched = [_fold(both_ends(text, SEARCH_LIMIT)) for text in texts]
    return any(phrase in text for phrase in wanted for text in searched)


def amend(
    always: Sequence[str],
    never: Sequence[str],
    *,
    add_always: Sequence[str] = (),
    add_never: Sequence[str] = (),
    forget: Sequence[str] = (),
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Both lists, changed. A phrase that is added to one leaves the other."""
    is_always = dict.fromkeys(map(_fold, always), True) | dict.fromkeys(map(_fold, never), False)
    for phrase in forget:
        if is_always.pop(_fold(phrase), None) is None:
            raise OutcomeError(f'This project has no phrase "{phrase}". See: outcome project')
    is_always |= dict.fromkeys(map(_checked, add_always), True)
    is_always |= dict.fromkeys(map(_checked, add_never), False)
    if len(is_always) > MAX_PHRASES:
        raise OutcomeError(f"A project can have {MAX_PHRASES} phrases. Drop some with --forget.")
    return (
        tuple(phrase for phrase in is_always if is_always[phrase]),
        tuple(phrase for phrase in is_always if not is_always[phrase]),
    )


def _checked(phrase: str) -> str:
    folded = _fold(clean(phrase))
    if not 0 < len(folded) <= MAX_PHRASE_CHARS:
        raise OutcomeError(f"A phrase is 1 to {MAX_PHRASE_CHARS} characters long.")
    return folded


def _fold(text: str) -> str:
    return " ".join(normalize("NFC", text).casefold().split())
