"""A few sentences by which to recognise an output a month later."""

import re
from collections.abc import Sequence

from core.classifier.cues import is_greeting, is_sign_off
from core.text import one_line

SUMMARY_LIMIT = 280
_MOST_SENTENCES = 3
_READ_LIMIT = 6000
_LINES_BEFORE_GREETING = 4
_LINES_BEFORE_SUBJECT = 15  # Room for a letterhead.

_ACKNOWLEDGEMENT = re.compile(
    r"(sure( thing)?|certainly|of course|absolutely|okay|ok|got it|done|no problem|understood"
    r"|(great|good) (question|idea|call)|happy to help)([,.!:]+| [—–-])(\s+|$)",
    re.IGNORECASE,
)
_HANDOVER = re.compile(
    r"(here(['’]s| is| are)|below (is|are)|i(['’]ve| have)? (drafted|written|wrote|prepared|kept"
    r"|made|put together|revised|shortened|tightened|rewritten|rewrote))\b[^.:!]{0,160}?"
    r"\b(draft|version|e-?mail|message|post|thread|tweet|quote|proposal|reply|response|letter|note"
    r"|dm|copy|pitch|option|follow-up|announcement|ad|take|one|it|you go)s?\b[^.:!]{0,160}"
    r"([.:!]\s*|$)",
    re.IGNORECASE,
)
_OFFER_OF_MORE = re.compile(
    r"(want me to|would you like me to|shall i (make|adjust)|let me know if you(['’]d| would)? "
    r"(like|want) (me|any|a )|feel free to (adjust|edit|tweak|customi[sz]e))",
    re.IGNORECASE,
)
# A rule, a fence, a table's divider, a line that is one placeholder, or an envelope field.
_FURNITURE = re.compile(r"[-=_*|: ]*|```\w*|\[[^\]]*\],?|(from|cc|bcc|date): .*", re.IGNORECASE)
_EMPTY_HEADING = re.compile(
    r"(the )?(overview|introduction|(executive )?summary|short answer|draft|updated|revised):?",
    re.IGNORECASE,
)
# A line that ends in a colon and leads to a rule, a fence or a quotation, which holds the draft.
_LEAD_IN = re.compile(r"[^\n]*:\s*\n(?=---|```|>)")
# The agent's account of its research, as in "I used `rates.md`."
_SOURCE_NOTE = re.compile(
    r"(i (read|used|checked|pulled|looked at)|based on|using) [^`]{0,60}`.*", re.IGNORECASE
)
_TOTAL = re.compile(r"total\b.{0,40}\d", re.IGNORECASE)
_SUBJECT = re.compile(r"subject( line)?:", re.IGNORECASE)
_PLEASANTRY = re.compile(r"(i )?(hope|trust) (this|you|all)\b.{0,40}\bwell\W*", re.IGNORECASE)
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bMrs\.)(?<!\b\w\.)\s+(?=[^a-z])"
)
_BULLET = re.compile(r"^([-•]|\d{1,2}[.)])\s+")


def summarise(output: str) -> str:
    """The subject or title and the opening of the draft itself. Blank only for blank input."""
    opening = output.lstrip()[:_READ_LIMIT]
    lead_in = _LEAD_IN.match(opening)
    lines = map(_plain, _unwrapped(opening[lead_in.end() :] if lead_in else opening))
    draft = _without_preamble([line for line in lines if _says_something(line)])
    return one_line(_joined(_chosen(_sentences(draft))) or opening, SUMMARY_LIMIT)


def _says_something(line: str) -> bool:
    return not (_FURNITURE.fullmatch(line) or _EMPTY_HEADING.fullmatch(line))


def _unwrapped(text: str) -> list[str]:
    """Lines, with a sentence that was wrapped at the margin made whole again."""
    lines = [""]
    for line in text.splitlines():
        if len(lines[-1]) > 50 and line[:1].islower():
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return lines


def _plain(line: str) -> str:
    """Without the Markdown at its start. Marks that may be content, as in `Vec<T>`, stay."""
    line = re.sub(r"^(>\s*|#+\s+|\*\s+)+", "", line.strip()).replace("**", "")
    if line.startswith("|"):
        line = ", ".join(cell.strip() for cell in line.split("|") if cell.strip(" -:"))
    return " ".join(_BULLET.sub("", line).split())


def _without_preamble(lines: list[str]) -> list[str]:
    """From where the draft begins: its subject, its greeting, or the end of the agent's talk."""
    for index, line in enumerate(lines[:_LINES_BEFORE_SUBJECT]):
        if _SUBJECT.match(line):
            return lines[index:]
        if is_greeting(line) and index < _LINES_BEFORE_GREETING:
            titled = index == 1 and lines[0][-1] not in ".:!?" and not _HANDOVER.match(lines[0])
            return lines if titled else lines[index:]
    for index, line in enumerate(lines[:_LINES_BEFORE_GREETING]):
        if rest := _after_handover(line):
            return [rest, *lines[index + 1 :]]
    return lines


def _after_handover(line: str) -> str:
    if _SOURCE_NOTE.fullmatch(line):
        return ""
    acknowledged = _ACKNOWLEDGEMENT.match(line)
    rest = line[acknowledged.end() :] if acknowledged else line
    if handover := _HANDOVER.search(rest):
        starts_sentence = rest[: handover.start()].rstrip()[-1:] in ("", ".", "!")
        if starts_sentence:
            return rest[handover.end() :]
    introduces = acknowledged or rest.lower().startswith(("here", "below"))
    return "" if introduces and rest.endswith(":") else rest


def _sentences(lines: Sequence[str]) -> list[str]:
    sentences: list[str] = []
    salutation = ""
    for line in lines:
        if sentences and is_sign_off(line):
            break
        if is_greeting(line) and line.endswith((",", ":")) and len(line) < 50:
            salutation = f"{line} "  # It names the recipient, so it opens the next sentence.
            continue
        for sentence in _SENTENCE_END.split(line):
            if sentences and _OFFER_OF_MORE.match(sentence):
                return sentences
            if not _PLEASANTRY.fullmatch(sentence):
                sentences.append(salutation + sentence)
                salutation = ""
    return sentences


def _chosen(sentences: list[str]) -> list[str]:
    """The opening ones. A quote is remembered by its total, so that takes the last place."""
    totals = [sentence for sentence in sentences[_MOST_SENTENCES:] if _TOTAL.match(sentence)]
    if totals:
        return [*sentences[: _MOST_SENTENCES - 1], totals[-1]]
    return sentences[:_MOST_SENTENCES]


def _joined(sentences: Sequence[str]) -> str:
    """Whole sentences while they fit. A title alone says little, so the next may be cut."""
    summary = ""
    for count, sentence in enumerate(sentences):
        if count > 1 and len(summary) + len(sentence) + 3 > SUMMARY_LIMIT:
            break
        if summary:
            summary += " " if summary.rstrip("\"”')")[-1:] in ".!?:," else " — "
        summary += sentence
    return summary
