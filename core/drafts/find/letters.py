"""Where a letter begins and ends among an agent's other words, and what its parts are."""

import re
from collections.abc import Sequence
from itertools import takewhile

from core.classifier.cues import is_subject_line
from core.drafts import vocabulary
from core.drafts.find.labels import is_numbered
from core.drafts.find.lines import Line, Role, paragraphs, text_of
from core.drafts.model import Message
from core.drafts.people import addressed, greeted
from core.drafts.words import Terms, words

_GREETING_ALONE = 50  # Characters. A longer one runs on into the message, as a DM's does.
_FACT = re.compile(r"[$€£¥]|https?:")  # A price or a link is the draft's own, however it is marked.
_CONTACT = re.compile(r"@|www\.|https?:|\d{3}")
_WROTE = ("wrote:", "escribió:", "escreveu:", "a écrit :", "schrieb:", "писал(а):", "写道：")


def letter_starts(lines: Sequence[Line]) -> list[int]:
    """Each is a letter's first field or its greeting, once the letter before has had a body."""
    starts: list[int] = []
    has_body = was_greeted = in_history = False
    for index, line in enumerate(lines):
        in_history = (in_history and (line.quoted or not line.is_said)) or (
            has_body and line.plain.endswith(_WROTE)
        )
        if in_history or not line.is_said:
            continue
        greets = line.kind is Role.GREETING
        if greets and starts and not was_greeted and _is_in_opening(lines[starts[-1] : index]):
            was_greeted = True
        elif (not starts or has_body) and _opens_a_letter(lines, index):
            starts.append(index)
            has_body, was_greeted = False, greets
        is_text = line.kind is Role.TEXT and not line.is_aside
        has_body |= is_text or (greets and len(line.plain) > _GREETING_ALONE)
    return starts


def letter_in(lines: Sequence[Line]) -> list[Line]:
    """From its first line to where the agent speaks to its user again."""
    first = next((i for i, line in enumerate(lines) if _is_content(line)), len(lines))
    opening = [line for line in lines[:first] if not (line.is_aside or line.kind is Role.RULE)]
    rest = list(takewhile(lambda line: not line.plain.endswith(_WROTE), lines[first + 1 :]))
    rest = [*lines[first : first + 1], *rest]
    if rest and rest[0].is_set_off:
        return opening + list(takewhile(lambda line: line.is_set_off or _is_gap(line), rest))
    if (signed := signature_in(rest)) is not None:
        return opening + rest[:signed] + _signature(rest[signed:])
    return opening + _without_remarks(list(takewhile(lambda one: one.kind is not Role.RULE, rest)))


def signature_in(lines: Sequence[Line]) -> int | None:
    """Where the last sign-off is, or else a name that stands alone after the text."""
    sign_offs = [i for i, line in enumerate(lines) if line.kind is Role.SIGN_OFF and i]
    names = (i for i in range(len(lines) - 1, 1, -1) if _is_a_signature(lines, i))
    return sign_offs[-1] if sign_offs else next(names, None)


def draft_in(lines: Sequence[Line], *, is_headed: bool, is_document: bool = False) -> list[Line]:
    """The draft among lines that have no letter's form, without the agent's talk around it.

    A document may have sections and notes of its own, so less is taken for talk.
    """
    inner = [line for line in lines if line.is_set_off]
    inner = inner or [line for line in lines[:1] if line.is_in_quotes and is_headed]
    if (2 if is_document else 3) * _size(inner) > _size(lines):
        return inner
    first, *others = paragraphs(lines) or [[]]
    rules = [index for index, line in enumerate(lines) if line.kind is Role.RULE]
    is_ruled_off = bool(others and rules) and lines.index(first[0]) < rules[0] < lines.index(
        others[0][0]
    )
    if others and _leads_in(first, is_ruled_off and not is_headed):
        first = others[0]
    if not first:
        return []
    start = lines.index(first[0])
    later = [index for index in rules if index > start]
    is_framed = len(later) == 1 and (is_headed or len(rules) > 1)
    end = later[-1] if later and _is_closing(lines[later[-1] :], is_framed) else len(lines)
    return _without_remarks(list(lines[start:end]), is_document)


def is_notes(line: Line, notes: Terms = vocabulary.NOTES) -> bool:
    """A heading or a label under which the agent speaks to its user."""
    is_marked = line.kind is Role.HEADING or line.is_aside or line.plain.endswith((":", "："))
    said = words(head := line.plain.partition(":")[0])
    is_a_message = "note" in said[1:] or is_numbered(head)  # "Connection note", or "Tip 2".
    return is_marked and not is_a_message and len(head) <= 60 and notes.found_in(head)


def as_message(lines: Sequence[Line], label: str = "") -> Message:
    """`lines` are the draft's own."""
    said = [line for line in lines if line.is_said]
    greeting = next((line for line in said[:8] if line.kind is Role.GREETING), None)
    fields = [line for line in said[:8] if line.kind is Role.FIELD]
    subject = next((line.field[1] for line in fields if is_subject_line(line.plain)), "")
    to = next((line.field[1] for line in fields if vocabulary.TO_FIELDS.opens(line.field[0])), "")
    name, address = addressed(to)
    body = "\n\n".join(
        "\n".join(line.plain for line in paragraph)
        for paragraph in paragraphs(_body(lines, greeting))
    )
    return Message(
        text=text_of(lines),
        body=body,
        name=max(name, greeted(greeting.plain) if greeting else "", key=len),
        address=address,
        subject=subject,
        label=label,
        is_letter=bool(body and (greeting or subject)),
        is_greeted=greeting is not None,
        line=said[0].number if said else -1,
    )


def signer(message: Message) -> str:
    return message.text.rpartition("\n")[2].rpartition(",")[2].strip(" -—–")


def _body(lines: Sequence[Line], greeting: Line | None) -> list[Line]:
    start = 0
    if greeting:
        start = lines.index(greeting) + (len(greeting.plain) <= _GREETING_ALONE)
    body = [line for line in lines[start:] if line.kind is not Role.FIELD]
    first = next((index for index, line in enumerate(body) if line.is_said), 0)
    ends = [i for i, line in enumerate(body) if line.kind is Role.SIGN_OFF and i > first]
    if greeting and not any(line.is_said for line in body) and greeting.plain[-1] in ".?!。？":
        return [greeting]
    return body[: ends[-1]] if ends else body


def _opens_a_letter(lines: Sequence[Line], index: int) -> bool:
    line = lines[index]
    if line.kind is Role.GREETING:  # But not in the agent's "Hi Sam, here are the three:".
        return not (line.plain.endswith(":") and len(line.plain.split()) > 5)
    if line.kind is not Role.FIELD:
        return False
    fields = takewhile(lambda one: one.kind in (Role.FIELD, Role.BLANK), lines[index : index + 9])
    following = next((one for one in lines[index + 1 : index + 9] if _is_content(one)), line)
    return following.kind is Role.GREETING or any(is_subject_line(one.plain) for one in fields)


def _is_in_opening(lines: Sequence[Line]) -> bool:
    """Between a subject and its greeting there may be a letterhead, or other subjects to pick."""
    return all(not _is_content(line) or line.is_short or line.is_item for line in lines)


def _is_content(line: Line) -> bool:
    is_caption = line.is_short and line.plain.endswith(":") and line.kind is not Role.GREETING
    return line.is_said and line.kind is not Role.FIELD and not (is_caption or line.is_aside)


def _is_gap(line: Line) -> bool:
    return line.kind is Role.BLANK


def _signature(lines: list[Line]) -> list[Line]:
    """From the sign-off through the name, to any contact details or postscript."""
    sign_off, *others = paragraphs(list(takewhile(lambda one: one.kind is not Role.RULE, lines)))
    last = sign_off[-1]
    needs_name = len(sign_off) == 1 and last.plain.endswith((",", "，"))
    for paragraph in others:
        first = paragraph[0]
        is_a_contact = first.kind is Role.TEXT and first.is_short and _CONTACT.search(first.plain)
        is_signing = is_a_contact or (needs_name and first.is_short)
        if not (is_signing or vocabulary.POSTSCRIPT.opens(first.plain)):
            break
        last, needs_name = paragraph[-1], False
    return lines[: lines.index(last) + 1]


def _is_a_signature(lines: Sequence[Line], index: int) -> bool:
    line = lines[index]
    if line.kind is not Role.TEXT or lines[index - 1].is_said or line.is_listed or line.is_aside:
        return False
    name = line.plain.partition(",")[0].strip("—–- ")
    is_a_name = name.istitle() or name.lower().endswith("team") or name[:1] in "[{"
    return line.is_short and is_a_name and 0 < len(name.split()) <= 3 and ":" not in line.plain


def _leads_in(paragraph: list[Line], is_ruled_off: bool) -> bool:
    """As "Here it is:" does, or a sentence above a rule, or remarks on what follows."""
    last = paragraph[-1]
    is_a_sentence = last.kind is Role.TEXT and is_ruled_off and not last.plain[:1].isdigit()
    is_a_caption = last.plain.endswith((":", "：")) or is_a_sentence
    return (len(paragraph) == 1 and is_a_caption) or all(line.is_aside for line in paragraph)


def _is_closing(tail: Sequence[Line], is_framed: bool) -> bool:
    """Whether what follows the last rule is talk, and not the draft's own last section."""
    said = [line for line in tail if line.is_said]
    if not said or _is_talk(said[0]):
        return True
    return is_framed and not said[0].style.startswith("#") and not said[0].plain[:1].isdigit()


def _without_remarks(lines: list[Line], is_document: bool = False) -> list[Line]:
    notes = vocabulary.PRIVATE_NOTES if is_document else vocabulary.NOTES
    tags = [index + 1 for index, line in enumerate(lines) if line.is_hashtags]
    noted = (index for index, line in enumerate(lines) if index and is_notes(line, notes))
    kept = paragraphs(lines[: tags[-1] if tags else next(noted, None)])
    while len(kept) > 1 and _is_a_remark(kept[-1][0], is_document):
        kept.pop()
    return lines[: lines.index(kept[-1][-1]) + 1] if kept else []


def _is_a_remark(line: Line, is_document: bool) -> bool:
    is_own = is_document or vocabulary.POSTSCRIPT.opens(line.plain) or _FACT.search(line.plain)
    return vocabulary.OFFER_OF_MORE.opens(line.plain) or (line.is_aside and not is_own)


def _is_talk(line: Line) -> bool:
    return is_notes(line) or vocabulary.OFFER_OF_MORE.opens(line.plain)


def _size(lines: Sequence[Line]) -> int:
    return sum(len(line.plain) for line in lines)
