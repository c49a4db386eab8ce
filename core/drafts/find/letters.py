"""Where a letter begins and ends among an agent's other words, and what its parts are."""

from collections.abc import Sequence
from itertools import takewhile

from core.classifier.cues import is_subject_line
from core.drafts import vocabulary
from core.drafts.find.lines import Line, Role, paragraphs, text_of
from core.drafts.model import Message
from core.drafts.people import addressed, greeted

_GREETING_ALONE = 50  # Characters. A longer one runs on into the message, as a DM's does.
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
        has_body |= line.kind is Role.TEXT or (greets and len(line.plain) > _GREETING_ALONE)
    return starts


def draft_in(lines: Sequence[Line]) -> list[Line]:
    """The lines up to where the agent speaks to its user again. The first is the draft's."""
    first = next((i for i, line in enumerate(lines) if _is_content(line)), len(lines))
    opening, rest = list(lines[:first]), list(lines[first:])
    if rest and rest[0].is_set_off:
        return opening + list(takewhile(lambda line: line.is_set_off or _is_gap(line), rest))
    sign_offs = [index for index, line in enumerate(rest) if line.kind is Role.SIGN_OFF and index]
    if sign_offs:
        return opening + rest[: sign_offs[-1]] + _signature(rest[sign_offs[-1] :])
    return opening + _without_closing_talk(rest)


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
    return all(line.kind is Role.FIELD or line.is_short or line.is_item for line in lines)


def _is_content(line: Line) -> bool:
    is_caption = line.is_short and line.plain.endswith(":") and line.kind is not Role.GREETING
    return line.is_said and line.kind is not Role.FIELD and not is_caption


def _is_gap(line: Line) -> bool:
    return line.kind is Role.BLANK


def _signature(lines: list[Line]) -> list[Line]:
    """From the sign-off through the name, to any postscript or quoted message."""
    sign_off, *others = paragraphs(list(takewhile(lambda one: one.kind is not Role.RULE, lines)))
    last = sign_off[-1]
    needs_name = len(sign_off) == 1 and last.plain.endswith((",", "，"))
    for paragraph in others:
        first = paragraph[0]
        if not (vocabulary.POSTSCRIPT.opens(first.plain) or (needs_name and first.is_short)):
            break
        last, needs_name = paragraph[-1], False
    return lines[: lines.index(last) + 1]


def _without_closing_talk(lines: list[Line]) -> list[Line]:
    rules = [index for index, line in enumerate(lines) if line.kind is Role.RULE]
    tags = [index + 1 for index, line in enumerate(lines) if line.is_hashtags]
    if rules and len(paragraphs(lines[rules[-1] :])) <= 3:
        return lines[: rules[-1]]
    if tags:
        return lines[: tags[-1]]
    *others, last = paragraphs(lines) or [[]]
    if others and vocabulary.OFFER_OF_MORE.opens(last[0].plain):
        return lines[: lines.index(last[0])]
    return lines
