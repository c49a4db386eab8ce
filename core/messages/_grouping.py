"""Which of a turn's pieces are one message: alternatives for it, or the parts of a thread."""

import re
from collections.abc import Sequence

from core.messages import _vocabulary as known
from core.messages._labels import Brief, is_numbered, names_a_kind
from core.messages._likeness import Traits
from core.messages.model import Message

_THREAD_NUMBER = re.compile(r"(?<![\d/])\d{1,2} ?/ ?(\d{1,2}|[nN])?(?![\d/\w])")
_LOOK_BACK = 12  # Alternatives stand close together, and a mail merge must not take quadratic time.


def grouped(
    sections: Sequence[Sequence[Message]], brief: Brief, as_options: bool = False
) -> list[Message]:
    """The messages within one section are already known to differ."""
    groups: list[list[Traits]] = []
    for section in sections:
        earlier = groups[-_LOOK_BACK:]
        for piece in map(Traits, section):
            fitting = (g for g in earlier[::-1] if _are_one(g[-1], piece, brief, as_options))
            if group := next(fitting, None):
                earlier.remove(group)
                group.append(piece)
            else:
                groups.append([piece])
    return [joined([piece.message for piece in group]) for group in groups]


def joined(pieces: Sequence[Message]) -> Message:
    first, *others = pieces
    if not others:
        return first
    return first._replace(
        text="\n\n".join(filter(None, (part for p in pieces for part in (p.label, p.text)))),
        body="\n\n".join(piece.body for piece in pieces),
    )


def _are_one(first: Traits, second: Traits, brief: Brief, as_options: bool) -> bool:
    same_person = first.person.is_same(second.person)
    if same_person is False or first.is_on_another_channel(second):
        return False
    if first.swapped_names(second) & brief.names:
        return False
    labels = first.message.label, second.message.label
    if _is_in_thread(first.message, brief) and _is_in_thread(second.message, brief):
        return True
    if _is_later(labels[1]) or (second.follows_up and not first.follows_up):
        return _is_later(labels[0]) and known.OPTION.found_in(labels[1])
    if first.has_the_words_of(second):
        return True
    if all(map(_is_option, labels)) or as_options or brief.wants_options:
        return True
    are_counted = all(names_a_kind(label) and is_numbered(label) for label in labels)
    return (
        bool(same_person) and not are_counted and not brief.wants_sequence and first.is_like(second)
    )


def _is_option(label: str) -> bool:
    is_lettered = len(label) > 0 and label[0].isupper() and not label[1:2].isalnum()
    is_manner = (known.MANNER | known.LANGUAGES).found_in(label) and not is_numbered(label)
    return known.OPTION.found_in(label) or is_manner or (is_lettered and label[0] in "ABCD")


def _is_later(label: str) -> bool:
    return (known.FOLLOW_UP | known.DAYS).found_in(label)


def _is_in_thread(piece: Message, brief: Brief) -> bool:
    if piece.is_letter or known.THREAD.found_in(piece.label):
        return False
    marked = _THREAD_NUMBER.search(piece.label) or _THREAD_NUMBER.match(piece.body)
    return bool(marked) or brief.wants_thread
