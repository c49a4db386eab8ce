"""A reply's lines, each with the part that it plays in the layout."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from core.classifier.cues import is_sign_off, is_subject_line
from core.drafts import vocabulary
from core.drafts.people import greets, is_salutation
from core.drafts.words import Terms

_QUOTE = re.compile(r"\s*(?:> ?)+")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,3}[.)])\s+")
_BOLD = re.compile(r"(?:\*\*|__)(?P<label>[^*]{1,120}?)(?:\*\*|__)(?P<rest>.*)")
_FIELD = re.compile(r"(?P<name>[^:：]{1,24}?) ?[:：]\s*(?P<value>.*)")
_ASIDE = re.compile(r"\*\*[^*]{1,40}(?:[:：]\*\*|\*\*[:：])|[*_][^*_ ].*[*_]$")
_HASHTAG = re.compile(r"(?:^|\s)#[^\W\d]")
_RULE_MARKS = "-=_*─━—–⸻~ "
_STOPS = tuple(".!?。！？")
_SHORT = 60  # Characters in a label or a signature's line.


class Role(Enum):
    BLANK = auto()
    RULE = auto()
    FENCE = auto()
    HEADING = auto()
    FIELD = auto()  # Subject, To and their like.
    GREETING = auto()
    SIGN_OFF = auto()
    TEXT = auto()


class Line(NamedTuple):
    raw: str  # Without the mark of a quotation.
    plain: str  # Without any Markdown.
    kind: Role
    style: str = ""  # Of a heading: its hashes, or two stars.
    quoted: bool = False
    fenced: bool = False
    number: int = 0

    @property
    def is_said(self) -> bool:
        return self.kind not in (Role.BLANK, Role.RULE, Role.FENCE)

    @property
    def is_set_off(self) -> bool:
        return self.quoted or self.fenced

    @property
    def is_short(self) -> bool:
        return len(self.plain) <= _SHORT and not self.plain.endswith(_STOPS)

    @property
    def is_item(self) -> bool:
        return self.raw[:1].isdigit() and bool(_BULLET.match(self.raw))

    @property
    def is_listed(self) -> bool:
        """In a list or a table."""
        return bool(_BULLET.match(self.raw)) or self.raw.lstrip().startswith("|")

    @property
    def is_in_quotes(self) -> bool:
        return self.raw.startswith(tuple('"“«「')) and self.raw.rstrip().endswith(tuple('"”»」'))

    @property
    def is_aside(self) -> bool:
        """Marked as a remark on a draft: `**Goal:** a reply`, or all in italics."""
        return self.kind is Role.TEXT and bool(_ASIDE.match(self.raw))

    @property
    def has_hashtags(self) -> bool:
        return bool(_HASHTAG.search(self.raw))

    @property
    def is_hashtags(self) -> bool:
        return self.raw.startswith("#") and self.has_hashtags

    @property
    def field(self) -> tuple[str, str]:
        match = _FIELD.fullmatch(self.plain)
        return (match["name"], match["value"].strip("` ")) if match else ("", "")


def read_lines(text: str) -> list[Line]:
    lines, fenced = [], False
    for number, raw in enumerate(text.splitlines()):
        line = read_line(raw)._replace(number=number)
        fenced ^= line.kind is Role.FENCE
        lines.append(line._replace(fenced=fenced and line.kind is not Role.FENCE))
    return list(_with_subjects(list(_with_formulas(lines))))


def with_parts_joined(lines: list[Line]) -> list[Line]:
    """A letter whose subject and body have labels of their own, as one that has none."""
    joined: list[Line] = []
    subject_at, is_among_fields = None, False
    for line in lines:
        name, value = line.field if line.field[0] else (line.plain, "")
        is_a_label = line.kind is Role.HEADING or (line.kind is Role.TEXT and name != line.plain)
        is_body = is_a_label and _names(vocabulary.BODY, name)
        if is_among_fields and is_a_label:
            continue  # As "Segment: new users" is, right below "Body: …".
        if is_a_label and _names_the_subject(name):
            is_an_alternative = subject_at == len(joined) - 1  # "Subject B", below "Subject A".
            subject_at = subject_at if is_an_alternative else len(joined)
        elif subject_at is not None and (is_body or line.kind is Role.GREETING):
            joined[subject_at:], subject_at = _as_subject(joined[subject_at:]), None
        elif line.kind is Role.SIGN_OFF or is_subject_line(line.plain):
            subject_at = None
        is_among_fields = line.is_said and (is_among_fields or (is_body and bool(value)))
        if value or not is_body:
            joined.append(_as_line(value, line) if is_body else line)
    return joined


def read_line(raw: str) -> Line:
    if quote := _QUOTE.match(raw):
        raw = raw[quote.end() :]
    bullet = _BULLET.match(raw)
    bare = raw[bullet.end() if bullet else 0 :].strip()
    hashes = bare[: len(bare) - len(bare.lstrip("#"))] if bare.lstrip("#")[:1] == " " else ""
    plain = bare.removeprefix(hashes).replace("**", "").strip(' \t*_"“”«»')
    kind = _kind(raw.strip(), plain)
    style = hashes or ("**" if _is_bold(bare) else "")
    if style and kind is Role.TEXT:
        kind = Role.HEADING
    return Line(raw, plain, kind, style, bool(quote))


def run_in_label(line: Line) -> tuple[Line, Line] | None:
    """The two parts of a line such as `**Dana:** Hi Dana, …`."""
    bare = _BULLET.sub("", line.raw, count=1).strip()
    if line.kind is not Role.TEXT or not (bold := _BOLD.fullmatch(bare)):
        return None
    aside, rest = re.findall(r"^( \([^)]*\))?[\s:：—–-]*(.*)", bold["rest"])[0]
    label = line._replace(plain=bold["label"] + aside, kind=Role.HEADING, style="**")
    return label, read_line(rest)._replace(number=line.number)


def text_of(lines: Sequence[Line]) -> str:
    return "\n".join(line.raw for line in lines if line.kind is not Role.FENCE).strip()


def paragraphs(lines: Sequence[Line]) -> list[list[Line]]:
    found: list[list[Line]] = [[]]
    for line in lines:
        if line.is_said:
            found[-1].append(line)
        elif found[-1]:
            found.append([])
    return [paragraph for paragraph in found if paragraph]


def _as_line(raw: str, old: Line) -> Line:
    return read_line(raw)._replace(quoted=old.quoted, fenced=old.fenced, number=old.number)


def _names(terms: Terms, label: str) -> bool:
    return terms.opens(label) and not terms.without(label)


def _names_the_subject(name: str) -> bool:
    """As "Subject line options" and "Subject B" do."""
    return is_subject_line(f"{name.partition(' ')[0]}:") and len(name.split()) <= 4


def _as_subject(lines: list[Line]) -> list[Line]:
    """The first that is offered, unless these lines turn out to be something else."""
    heading, *rest = lines
    subject = heading.field[1] or next((line.plain for line in rest if line.is_said), "")
    if not subject or any(line.kind is Role.RULE or _outranks(line, heading) for line in rest):
        return lines
    return [_as_line(f"Subject: {subject}", heading), _as_line("", heading)]


def _outranks(line: Line, heading: Line) -> bool:
    is_higher = not heading.style.startswith("#") or len(line.style) < len(heading.style)
    return line.style.startswith("#") and is_higher


def _kind(raw: str, plain: str) -> Role:
    if raw.startswith(("```", "~~~")) and raw.count("```") < 2:
        return Role.FENCE
    if not raw.strip(_RULE_MARKS):
        return Role.RULE if len(raw) > 2 or raw == "⸻" else Role.BLANK
    if (field := _FIELD.fullmatch(plain)) and _is_field(plain, field["name"], field["value"]):
        return Role.FIELD
    if greets(plain[:200]):
        return Role.GREETING
    return Role.SIGN_OFF if len(plain) <= _SHORT and is_sign_off(plain) else Role.TEXT


def _is_field(plain: str, name: str, value: str) -> bool:
    if is_subject_line(plain):
        return bool(value)
    if _names(vocabulary.PREVIEW, name):
        return bool(value)
    is_known = not (vocabulary.TO_FIELDS.without(name) and vocabulary.OTHER_FIELDS.without(name))
    return is_known and name != "A" and bool(value) and (len(value) <= _SHORT or "@" in value)


def _is_bold(bare: str) -> bool:
    """All of it, but for an aside as in `**Email 1** (Dana)`."""
    bold = _BOLD.fullmatch(bare)
    rest = bold["rest"].strip(" :：") if bold else "."
    return not rest or (rest[0] in "(—–-*" and len(rest) <= _SHORT and not rest.endswith(_STOPS))


def _with_formulas(lines: list[Line]) -> Iterator[Line]:
    """In an unknown language, a greeting leads to a sentence and a sign-off to a name."""
    said = [line for line in lines if line.is_said]
    leads_to = {line.number: following for line, following in pairwise(said)}
    for before, line in zip([None, *lines], lines, strict=False):
        following = leads_to.get(line.number)
        opens = before is None or before.kind is not Role.TEXT or before.is_short
        if not (opens and following and line.kind is following.kind is Role.TEXT):
            yield line
        elif not following.is_short and is_salutation(line.plain):
            yield line._replace(kind=Role.GREETING)
        elif _is_signed(line, following):
            yield line._replace(kind=Role.SIGN_OFF)
        else:
            yield line


def _with_subjects(lines: list[Line]) -> Iterator[Line]:
    """In an unknown language, the subject is the lone `Word: …` right above a greeting."""
    said = [line for line in lines if line.is_said]
    subjects = {
        line.number
        for before, line, following in zip([None, *said], said, said[1:], strict=False)
        if following.kind is Role.GREETING
        and line.kind is Role.TEXT
        and (before is None or before.kind is not Role.FIELD)
        and (line.is_short and not line.is_aside)
        and line.field[0].isalpha()
        and line.field[1]
    }
    for line in lines:
        is_one = line.number in subjects
        yield line._replace(plain=f"Subject: {line.field[1]}", kind=Role.FIELD) if is_one else line


def _is_signed(line: Line, following: Line) -> bool:
    are_brief = all(len(one.plain.split()) <= 3 for one in (line, following))
    return are_brief and line.plain.endswith(",") and following.plain.istitle()
