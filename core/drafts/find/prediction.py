"""The line with which an agent may end a draft: `Prediction: Dana replies this week (20%)`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from core.drafts.find.lines import Line, Role, read_line
from core.drafts.model import Message
from core.drafts.people import names_of
from core.drafts.words import words

_LINE = re.compile(
    r"[>*_`\s-]{0,9}prediction[*_]{0,2} ?[:：][*_]{0,2}(?P<claim>.{1,1000})"
    r"[(（][~≈]?(?P<percent>\d{1,3}(?:[.,]\d+)?)\s?[%％][)）][.。*_`\s]*",
    re.IGNORECASE,
)
_LOOK_AHEAD = 12  # Lines.


class Prediction(NamedTuple):
    claim: str
    probability: float
    line: int  # Where it stood, in the text without it.


def take_predictions(text: str) -> tuple[str, list[Prediction]]:
    """The text without its predictions. One that is malformed, or in mid-draft, stays."""
    if "prediction" not in text.lower():
        return text, []
    lines = text.splitlines()
    kept: list[str] = []
    found = []
    for number, line in enumerate(lines, 1):
        prediction = _parse(line, len(kept))
        if prediction and _ends_a_draft(kept[-_LOOK_AHEAD:], lines[number : number + _LOOK_AHEAD]):
            while kept and not kept[-1].strip("> \t"):
                kept.pop()
            found.append(prediction._replace(line=len(kept)))
        else:
            kept.append(line)
    return "\n".join(kept) if found else text, found


def with_predictions(messages: Sequence[Message], found: Sequence[Prediction]) -> list[Message]:
    """Each goes to the recipient whom it names, or else to the message in its place."""
    predicted = list(messages)
    names = [names_of(message) for message in messages] if found else []
    for order, prediction in enumerate(found):
        said = set(words(prediction.claim))
        named = [index for index, name in enumerate(names) if name & said]
        above = [index for index, one in enumerate(messages) if 0 <= one.line < prediction.line]
        in_step = [order] if len(found) == len(messages) else []
        alone = [0] if len(messages) == 1 else []
        for index in (named if len(named) == 1 else in_step or alone or above)[-1:]:
            predicted[index] = predicted[index]._replace(
                prediction=prediction.claim, probability=prediction.probability
            )
    return predicted


def _parse(line: str, number: int = 0) -> Prediction | None:
    if not (match := _LINE.fullmatch(line)):
        return None
    claim, percent = match["claim"].strip(" *_"), float(match["percent"].replace(",", "."))
    return Prediction(claim, percent / 100, number) if claim and percent <= 100 else None


def _ends_a_draft(before: Sequence[str], after: Sequence[str]) -> bool:
    """It follows a signature, or leads to the next message or to one last remark."""
    rest = [line for line in _said(after) if not _parse(line.raw)]
    if not rest or rest[0].kind not in (Role.TEXT, Role.SIGN_OFF):
        return True
    if any(line.kind in (Role.SIGN_OFF, Role.FENCE) for line in _said(before)[-4:]):
        return True
    leads_on = any(line.kind in (Role.FIELD, Role.GREETING) for line in rest[:2])
    return leads_on or (len(rest) == 1 and not rest[0].has_hashtags)


def _said(lines: Sequence[str]) -> list[Line]:
    return [read_line(line) for line in lines if line.strip()]
