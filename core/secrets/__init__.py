"""Finding keys, tokens and passwords in text, by their shape or by the label before them.

Nothing is checked against a service. Every pattern is bounded, or consumes the run that it scans,
so that the time stays linear in the length of the text.
"""

from collections.abc import Iterator
from itertools import chain

from core.secrets.labels import labelled, near_a_label
from core.secrets.shapes import shaped
from core.secrets.values import Span, looks_random, words_in

MASK = "[secret]"


def mask(text: str, beside: str = "") -> str:
    """`text` with each key, token and password replaced, whole, by MASK.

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
    return any(_secrets(text))


def _secrets(text: str) -> Iterator[Span]:
    return chain(labelled(text), near_a_label(text), shaped(text)) if text else iter(())
