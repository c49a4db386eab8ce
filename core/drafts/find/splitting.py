"""The messages in one text: a reply, a file, or what a subagent said."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from core.drafts import vocabulary
from core.drafts.find.grouping import grouped
from core.drafts.find.labels import Wanted, labelled, names_a_kind, offers_options
from core.drafts.find.letters import as_message, draft_in, letter_starts, signer
from core.drafts.find.lines import Line, Role, paragraphs, read_lines, run_in_label
from core.drafts.find.prediction import take_predictions, with_predictions
from core.drafts.find.records import in_rows
from core.drafts.model import Message
from core.drafts.people import addressed, names_of
from core.drafts.words import words

_SHORTEST_BODY = 20  # Characters. What is shorter under a heading is a remark.
_DEEPEST = 3  # Headings within headings: the person, the channel, the option.


def split(text: str, wanted: Wanted) -> list[Message]:
    """At least one, unless it is blank. A message that is alone keeps all of the text."""
    text, predictions = take_predictions(text)
    lines = _with_labels_apart(read_lines(text), wanted)
    if not any(line.is_said for line in lines):
        return []
    found = _in_tables(lines) or _in_lines(lines, wanted, _DEEPEST)
    if len(found) <= 1:
        alone = found[0] if found else as_message(_without_talk(lines))
        found = [alone._replace(text=text)]
    return with_predictions(found, predictions)


def message_in(output: str, recipient: str | None = None) -> Message:
    """The parts of a draft that was stored."""
    message, *_ = *split(output, Wanted("")), Message(output, output)
    name, address = addressed(recipient or "")
    return message._replace(name=name or message.name, address=address or message.address)


def _in_lines(lines: list[Line], wanted: Wanted, depth: int) -> list[Message]:
    """Nothing if neither letters, labels nor a row of posts set a message apart."""
    labels = _labels(lines, wanted) if depth else []
    if not labels:
        return _letters(lines, wanted) or _unlabelled(lines, wanted)
    has_letters = bool(letter_starts(lines))
    sections = [[letter] for letter in _letters(lines[: labels[0]], wanted)]
    for start, end in pairwise([*labels, len(lines)]):
        heading, under = lines[start], _under(lines[start], lines[start + 1 : end])
        found = _in_lines(under, wanted, depth - 1)
        if not found and (names_a_kind(heading.plain) or not has_letters):
            found = [one for one in [as_message(_without_talk(under))] if _is_a_message(one)]
        sections.append([labelled(one, heading.plain, wanted) for one in found])
    return grouped(sections, wanted, _introduces_options(lines[: labels[0]]))


def _labels(lines: list[Line], wanted: Wanted) -> list[int]:
    """The first kind of heading of which several, and at least half, name messages."""
    headings = {i: line for i, line in enumerate(lines) if _may_be_heading(lines, i)}
    labels = [index for index, line in headings.items() if wanted.is_label(line.plain)]
    labels = [index for index in labels if not _is_within_a_letter(lines, index)]
    styles = Counter(line.style for line in headings.values())
    for style in dict.fromkeys(lines[index].style for index in labels):
        alike = [index for index in labels if lines[index].style == style]
        if len(alike) > 1 and (not style.startswith("#") or 2 * len(alike) >= styles[style]):
            return alike
    return []


def _may_be_heading(lines: list[Line], index: int) -> bool:
    line = lines[index]
    if line.is_set_off or line.kind not in (Role.HEADING, Role.TEXT):
        return False
    opens = index == 0 or not lines[index - 1].is_said or lines[index - 1].kind is Role.HEADING
    is_marked = line.plain.endswith((":", "：")) or any(map(str.isdigit, line.plain[:12]))
    return line.kind is Role.HEADING or (opens and line.is_short and is_marked)


def _is_within_a_letter(lines: list[Line], index: int) -> bool:
    """As the options of a quote are: between a greeting and its sign-off."""
    marks = (Role.GREETING, Role.SIGN_OFF, Role.FIELD)
    before = next((lines[i].kind for i in range(index, -1, -1) if lines[i].kind in marks), None)
    after = next((lines[i].kind for i in range(index, len(lines)) if lines[i].kind in marks), None)
    return (before, after) == (Role.GREETING, Role.SIGN_OFF)


def _under(heading: Line, lines: list[Line]) -> list[Line]:
    """Up to another heading of its rank, such as "Notes"."""
    said = False
    for index, line in enumerate(lines):
        is_peer = line.kind is Role.HEADING and line.style == heading.style and not line.fenced
        if said and is_peer and line.style.startswith("#") and not letter_starts(lines[index:]):
            return lines[:index]
        said |= line.kind is Role.TEXT
    return lines


def _letters(lines: list[Line], wanted: Wanted) -> list[Message]:
    starts = letter_starts(lines)
    headed = [_heading_above(lines, start) for start in starts]
    letters, rest = [], [lines[: headed[0]]] if starts else []
    for start, above, end in zip(starts, headed, [*headed[1:], len(lines)], strict=False):
        label = " ".join(line.plain for line in lines[above:start] if line.is_said)
        own = draft_in(lines[start:end])
        letters.append(labelled(as_message(own), label, wanted))
        rest.append(lines[start + len(own) : end])
    letters = _without_incoming([letter for letter in letters if letter.body], wanted)
    introduction = lines[: starts[0]] if starts else []
    sections = [[letter] for letter in letters]
    return grouped(sections, wanted, _introduces_options(introduction)) + _tagged_posts(rest)


def _tagged_posts(gaps: Sequence[list[Line]]) -> list[Message]:
    """Between letters, only its hashtags tell a post from the agent's talk."""
    tagged = [gap for gap in gaps if any(line.is_hashtags for line in gap)]
    return list(filter(_is_a_message, (as_message(_without_talk(gap)) for gap in tagged)))


def _heading_above(lines: list[Line], start: int) -> int:
    """Where the line that leads to a letter is. `start` if there is none."""
    for index in range(start - 1, max(start - 6, -1), -1):
        line = lines[index]
        if line.is_said:
            is_signature = index > 0 and lines[index - 1].is_said
            is_caption = line.is_short and (line.is_item or len(line.plain.split()) > 1)
            leads = line.kind is Role.HEADING or line.plain.endswith((":", "："))
            return index if leads or (is_caption and not is_signature) else start
    return start


def _without_incoming(letters: list[Message], wanted: Wanted) -> list[Message]:
    """An agent may quote the letter that it answers, which is for the person who signs the rest."""
    if len(letters) < 2:
        return letters
    pasted = " ".join(words(wanted.request))
    ours = set(words(signer(letters[-1])))
    theirs = {name for letter in letters for name in names_of(letter)} - ours
    answers = [
        letter
        for letter in letters
        if " ".join(words(letter.body)) not in pasted
        and not (names_of(letter) & ours and set(words(signer(letter))) & theirs)
    ]
    return answers or letters


def _unlabelled(lines: list[Line], wanted: Wanted) -> list[Message]:
    """Posts in a row: as many as were asked for, or each with its own hashtags."""
    if wanted.wants_thread or wanted.wants_options:
        return []
    for blocks in _ways_to_cut(lines):
        tagged = [block for block in blocks if any(line.has_hashtags for line in block)]
        if len(tagged) > 1 and wanted.wants_messages and len(tagged) >= len(blocks) - 2:
            blocks = tagged if not wanted.asks_for(len(blocks)) else blocks
        elif len(blocks) < 2 or not wanted.asks_for(len(blocks)):
            continue
        posts = [as_message(_without_talk(block)) for block in blocks]
        if all(map(_is_a_message, posts)):
            sections = [[post] for post in posts]
            return grouped(sections, wanted, _introduces_options(lines[: posts[0].line]))
    return []


def _ways_to_cut(lines: list[Line]) -> Iterator[list[list[Line]]]:
    yield _set_off(lines)
    for style in dict.fromkeys(line.style for line in lines if line.kind is Role.HEADING):
        yield _from_each(lines, [i for i, line in enumerate(lines) if line.style == style])
    ruled = _from_each(lines, [0, *(i for i, line in enumerate(lines) if line.kind is Role.RULE)])
    blocks = [block for block in ruled if not _is_talk(paragraphs(block))]
    yield blocks
    yield _from_each(lines, [index for index, line in enumerate(lines) if line.is_item])


def _from_each(lines: list[Line], starts: Sequence[int]) -> list[list[Line]]:
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def _set_off(lines: list[Line]) -> list[list[Line]]:
    """Each fenced block and quotation."""
    runs = groupby(lines, key=lambda line: line.is_set_off)
    return [list(run) for is_set_off, run in runs if is_set_off]


def _without_talk(lines: list[Line]) -> list[Line]:
    """The draft in lines that have no letter's form: without the lead-in and the closing offer."""
    inner = [line for block in _set_off(lines) for line in block]
    if 3 * _size(inner) > _size(lines):
        return inner
    first, *others = paragraphs(lines) or [[]]
    if others and len(first) == 1 and first[0].plain.endswith((":", "：")):
        first = others[0]
    return draft_in(lines[lines.index(first[0]) :]) if first else []


def _is_talk(said: list[list[Line]]) -> bool:
    if len(said) != 1:
        return not said
    return said[0][-1].plain.endswith((":", "：")) or vocabulary.OFFER_OF_MORE.opens(
        said[0][0].plain
    )


def _is_a_message(message: Message) -> bool:
    return len(message.body.encode()) >= _SHORTEST_BODY


def _size(lines: Sequence[Line]) -> int:
    return sum(len(line.plain) for line in lines)


def _introduces_options(lines: Sequence[Line]) -> bool:
    return offers_options(" ".join(line.plain for line in lines[:6])[:600])


def _with_labels_apart(lines: list[Line], wanted: Wanted) -> list[Line]:
    """A list may give each message on the line of its label. Beside a letter, that is a note."""
    has_letters = bool(letter_starts(lines))
    apart: list[Line] = []
    for line in lines:
        label, rest = run_in_label(line) or (line, line)
        is_post = rest is not line and not has_letters and wanted.is_label(label.plain)
        is_letter = rest is not line and rest.kind in (Role.GREETING, Role.FIELD)
        apart += [label, rest] if is_post or is_letter else [line]
    return apart


def _in_tables(lines: list[Line]) -> list[Message]:
    """A table with a message in each row. Beside letters, a table only sums them up."""
    rows = [line.raw.strip().strip("|") for line in lines if line.raw.lstrip().startswith("|")]
    if len(rows) < 4 or letter_starts(lines):
        return []
    cells = [[_cell(cell) for cell in re.split(r"(?<!\\)\|", row)] for row in rows]
    return in_rows(cells[0], cells[2:])


def _cell(markdown: str) -> str:
    return re.sub(r"<br\s*/?>", "\n", markdown).replace("\\|", "|").strip(' *"“”')
