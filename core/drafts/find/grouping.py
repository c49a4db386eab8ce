"""Which of a turn's pieces are one message: alternatives for it, or the parts of a thread."""

import re
from collections.abc import Sequence

from core.drafts import vocabulary
from core.drafts.find.labels import Wanted, are_headed_apart, is_numbered, names_a_kind
from core.drafts.likeness import Traits
from core.drafts.model import Message

_THREAD_NUMBER = re.compile(r"(?<![\d/])\d{1,2} ?/ ?(\d{1,2}|[nN])?(?![\d/\w])")
_LATER = vocabulary.FOLLOW_UP | vocabulary.DAYS
_MANNERS = vocabulary.MANNER | vocabulary.LANGUAGES
_LOOK_BACK = 12  # Alternatives stand close together, and a mail merge must not take quadratic time.


def grouped(
    sections: Sequence[Sequence[Message]], wanted: Wanted, as_options: bool = False
) -> list[Message]:
    """The messages within one section are already known to differ."""
    groups: list[list[Traits]] = []
    for section in sections:
        earlier = groups[-_LOOK_BACK:]
        for piece in map(Traits, section):
            fitting = (g for g in earlier[::-1] if _are_one(g[-1], piece, wanted, as_options))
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


def _are_one(first: Traits, second: Traits, wanted: Wanted, as_options: bool) -> bool:
    same_person = first.person.is_same(second.person)
    if same_person is False or first.is_on_another_channel(second):
        return False
    swapped = first.swapped_names(second)
    if swapped & wanted.names or are_headed_apart(first, second):
        return False
    if _is_in_thread(first.message, wanted) and _is_in_thread(second.message, wanted):
        return True
    labels = first.message.label, second.message.label
    if _LATER.found_in(labels[1]) or (second.follows_up and not first.follows_up):
        return _LATER.found_in(labels[0]) and vocabulary.OPTION.found_in(labels[1])
    if all(map(_is_option, labels)) or as_options or wanted.wants_options:
        return True
    if swapped or wanted.wants_sequence or all(names_a_kind(x) and is_numbered(x) for x in labels):
        return False
    is_said_twice = labels[0] == labels[1] and first.has_the_words_of(second)
    return is_said_twice or (bool(same_person) and first.is_like(second))


def _is_option(label: str) -> bool:
    is_lettered = bool(re.match(r"[A-D]\b(?! [a-z])", label))
    is_a_manner = _MANNERS.found_in(label) and not is_numbered(label)
    return vocabulary.OPTION.found_in(label) or is_a_manner or is_lettered


def _is_in_thread(piece: Message, wanted: Wanted) -> bool:
    if piece.is_letter or vocabulary.THREAD.found_in(piece.label):
        return False
    marked = _THREAD_NUMBER.search(piece.label) or _THREAD_NUMBER.match(piece.body)
    return bool(marked) or wanted.wants_thread
