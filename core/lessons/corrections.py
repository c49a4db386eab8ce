"""What a person changed in one entry: by asking, and by hand before they sent it. Pure."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from core.classifier.cues import is_subject_line
from core.drafts.find.lines import Line, Role, read_lines
from core.drafts.vocabulary import POSTSCRIPT
from core.drafts.words import capitalised, words
from core.lessons import vocabulary
from core.lessons.model import Correction, CorrectionKind

_READ_CHARS = 6_000  # Of a message.
_REQUEST_CHARS = 400  # What follows is pasted material.
_KEPT_SHARE = 0.7  # A sentence with this much of it left was touched up, and not removed.
_WRAPPED_FROM = 55  # Mail programs break lines that are at least this long.
_STOPS = ".!?。！？"
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[DM][rs]\.)(?<!P\.S\.)\s+|(?<=[。！？])")
_CLAUSE_END = re.compile(
    r"[\n,;!?。，、；！？]|[.:](?:\s|$)| [-–—]+ | (?:and|but|then|y|pero|e|et|und|aber|и) ",
    re.IGNORECASE,
)
_SIGNATURE_MARK = re.compile(r"^-- ?$", re.MULTILINE)
_LINK = re.compile(r"https?://\S+|\[[^\]]*\](?!\()")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|[aeiouysnаеиоуыюя])+$")
_STEM_LETTERS = 6
_NO_CONTENT = vocabulary.FILLER | vocabulary.LESS


class Rewording(NamedTuple):
    turn: str
    request: str
    before: str
    after: str


class _Sentence(NamedTuple):
    text: str
    terms: frozenset[str]
    capitalised: frozenset[str]

    @property
    def common(self) -> frozenset[str]:
        """Its terms without names, unless it has nothing else."""
        return self.terms - self.capitalised or self.terms


class _Letter(NamedTuple):
    sentences: list[_Sentence]  # Without the greeting, and without what follows a sign-off.
    has_sign_off: bool


def asked(entry_id: int, recipient: str, rewording: Rewording) -> Iterator[Correction]:
    """Each wish in the request. One such as "send it", which changed no word, is no correction."""
    if not rewording.request or _wording(rewording.before) == _wording(rewording.after):
        return
    request = _without_pasted(rewording.request, rewording.before)[:_REQUEST_CHARS]
    clauses = [clause.strip(" \"'") for clause in _CLAUSE_END.split(request) if words(clause)]
    for clause in clauses or [request]:
        wants_less, terms = _wish(clause, recipient)
        yield Correction(
            entry_id=entry_id,
            kind=CorrectionKind.ASKED,
            text=clause,
            occasion=rewording.turn,
            terms=terms,
            capitalised=_stems(capitalised(clause)),
            wants_less=wants_less,
        )


def by_hand(entry_id: int, recipient: str, draft: str, sent: str) -> Iterator[Correction]:
    """The sentences that only one of the two has. Greetings and signatures are left out."""
    before, after = _read(draft, recipient), _read(sent, recipient)
    for kind, this, other in (
        (CorrectionKind.REMOVED, before, after),
        (CorrectionKind.ADDED, after, before),
    ):
        for sentence in _body(this, other):
            if not _is_among(sentence, other.sentences):
                yield Correction(
                    entry_id=entry_id, kind=kind, occasion=str(entry_id), **sentence._asdict()
                )


def _wish(clause: str, recipient: str) -> tuple[bool, frozenset[str]]:
    """Whether it wants less, and of what. With no terms, it can be part of no lesson."""
    for usual, ways in vocabulary.WISHES.items():
        if ways.found_in(clause):
            return False, frozenset([usual])
    if vocabulary.PARTICULARS.found_in(clause):
        return False, frozenset()
    said = _NO_CONTENT.without(clause)
    return vocabulary.LESS.found_in(clause), _stems(said) - _stems(words(recipient))


def _without_pasted(request: str, draft: str) -> str:
    """A draft that was pasted into the request may have lost its line breaks on the way."""
    for sentence in sorted(_split(draft.splitlines()), key=len, reverse=True):
        if len(words(sentence)) > 1 or sentence in request.splitlines():
            request = request.replace(sentence, "\n")
    return request.strip()


def _wording(text: str) -> list[str]:
    """Without the addresses that a draft gains when it is saved or sent."""
    lines = read_lines(text[:_READ_CHARS])
    return words(" ".join(line.plain for line in lines if not _is_address(line)))


def _is_address(line: Line) -> bool:
    return line.kind is Role.FIELD and not is_subject_line(line.plain)


def _read(text: str, recipient: str) -> _Letter:
    kept: list[str] = []
    has_sign_off = False
    for line in _unwrapped(read_lines(_SIGNATURE_MARK.split(text[:_READ_CHARS])[0])):
        has_sign_off |= bool(kept) and line.kind is Role.SIGN_OFF
        if line.kind is Role.GREETING:  # A direct message runs on after it.
            kept += re.split(r"[,!，！、:：]", line.plain, maxsplit=1)[1:]
        elif line.is_said and line.kind is not Role.FIELD:
            kept += [line.plain] * (not has_sign_off or POSTSCRIPT.opens(line.plain))
    names = _stems(words(recipient))
    sentences = (
        _Sentence(text, _stems(words(_LINK.sub("", text))) - names, _stems(capitalised(text)))
        for text in _split(kept)
    )
    return _Letter([sentence for sentence in sentences if sentence.terms], has_sign_off)


def _body(letter: _Letter, other: _Letter) -> list[_Sentence]:
    """Unless both have a sign-off, it ends at a line with no stop, after all that they share."""
    if letter.has_sign_off and other.has_sign_off:
        return letter.sentences
    numbered = list(enumerate(letter.sentences))
    shared = [n for n, one in numbered if _is_whole(one) and _is_among(one, other.sentences)]
    start = shared[-1] + 1 if shared else 1
    ends = (n for n, one in numbered[start:] if not _is_whole(one))
    return letter.sentences[: next(ends, None)]


def _is_whole(sentence: _Sentence) -> bool:
    return sentence.text.endswith(tuple(_STOPS)) or sentence.text.startswith("#")


def _unwrapped(lines: Sequence[Line]) -> list[Line]:
    joined = list(lines[:1])
    for last, line in pairwise(lines):
        is_wrapped = len(last.raw) >= _WRAPPED_FROM and last.kind is not Role.FIELD
        if is_wrapped and line.kind is Role.TEXT and line.raw[:1] not in "-*•":
            joined[-1] = joined[-1]._replace(plain=f"{joined[-1].plain} {line.plain}")
        else:
            joined.append(line)
    return joined


def _split(lines: Sequence[str]) -> list[str]:
    return [part.strip() for line in lines for part in _SENTENCE_END.split(line) if part.strip()]


def _is_among(sentence: _Sentence, others: Sequence[_Sentence]) -> bool:
    """Also if it has been split in two, or joined to its neighbour."""
    places = [one.terms | two.terms for one, two in pairwise([*others, *others[-1:]])]
    needed = _KEPT_SHARE * len(sentence.common)
    return any(len(sentence.common & place) >= needed for place in places)


def _stems(said: Sequence[str] | set[str]) -> frozenset[str]:
    """Figures are left out: they differ from one message to the next."""
    return frozenset(_ENDING.sub("", word)[:_STEM_LETTERS] for word in said if word.isalpha())
