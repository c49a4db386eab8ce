"""Finding keys, passwords and payment numbers, by their shape or by the words around them.

Nothing is checked against a service. Every pattern is bounded, or consumes the run that it scans,
so that the time stays linear in the length of the text.
"""

import re
from functools import lru_cache

from core.secrets.labels import labelled, near_a_label
from core.secrets.numbers import private_numbers
from core.secrets.prose import HINT, in_a_sentence
from core.secrets.shapes import shaped
from core.secrets.values import Span, looks_random, words_in

MASK = "[secret]"


def mask(text: str, beside: str = "") -> str:
    """`text` with each secret replaced, whole, by MASK.

    One that is recognised once, here or in `beside`, is also masked where it stands unlabelled.
    """
    spans = list(_secrets(text))
    known = {text[start:end] for start, end in spans}
    known |= {beside[start:end] for start, end in _secrets(beside)}
    if known := {secret for secret in known if looks_random(secret, 6)}:
        spans += [(start, end) for start, end in words_in(text) if text[start:end] in known]
    pieces, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            pieces += [text[position:start], MASK]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def holds_secret(text: str) -> bool:
    return bool(_secrets(text))


@lru_cache(maxsize=4)  # An entry's texts are each masked beside the others.
def _secrets(text: str) -> tuple[Span, ...]:
    finders = [shaped] if text else []
    if re.search(r"\d", text):
        finders.append(private_numbers)
    if re.search(HINT, text.lower()):
        finders += [labelled, near_a_label, in_a_sentence]
    return tuple(span for find in finders for span in find(text))
