"""The messages in one text: a reply, a file, or what a subagent said."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from core.drafts import vocabulary
from core.drafts.find.grouping import grouped
from core.drafts.find.labels import Wanted, is_numbered, labelled, names_a_kind, offers_options
from core.drafts.find.letters import (
    as_message,
    draft_in,
    is_notes,
    letter_in,
    letter_starts,
    signature_in,
    signer,
)
from core.drafts.find.lines import (
    Line,
    Role,
    paragraphs,
    read_lines,
    run_in_label,
    with_parts_joined,
)
from core.drafts.find.prediction import take_predictions, with_predictions
from core.drafts.find.records import in_rows
from core.drafts.model import Message
from core.drafts.people import addressed, names_of
from core.drafts.words import words

_SHORTEST_BODY = 20  # Characters. What is shorter under a heading is a remark.
_STEPS = vocabulary.LETTERS | vocabulary.DAYS
_DEEPEST = 5  # Headings within headings, such as the person, the channel and the option.


def split(text: str, wanted: Wanted) -> list[Message]:
    """At least one, unless it is blank."""
    text, predictions = take_predictions(text)
    lines = _with_labels_apart(with_parts_joined(read_lines(text)), wanted)
    if not any(line.is_said for line in lines):
        return []
    found = _in_tables(lines) or _in_section(lines, wanted, _DEEPEST) or _unlabelled(lines, wanted)
    if wanted.wants_offer and _are_sections_of_one(found, text):
        found = []
    if len(found) <= 1:
        found = [_alone(text, lines, next(iter(found), None), wanted)]
    return with_predictions(list(accumulate(found, _for_the_same)), predictions)


def message_in(output: str, recipient: str | None = None) -> Message:
    """The parts of a draft that was stored."""
    message, *_ = *split(output, Wanted("")), Message(output, output)
    name, address = addressed(recipient or "")
    return message._replace(name=name or message.name, address=address or message.address)


def _for_the_same(before: Message, message: Message) -> Message:
    """A line or two under "Day 3" or "Email 2" greets nobody, and is for the person above."""
    is_a_step = _STEPS.found_in(message.label) and not vocabulary.POSTS.found_in(message.label)
    is_bare = not (message.recipient or message.is_greeted)
    return message.like(before) if is_a_step and is_bare else message


def _are_sections_of_one(found: list[Message], text: str) -> bool:
    """As "Quote" and "Proposal" may be, among the other headings of an offer."""
    is_most_left = 2 * sum(len(message.text) for message in found) < len(text)
    return is_most_left and not any(message.is_letter for message in found)


def _alone(text: str, lines: list[Line], found: Message | None, wanted: Wanted) -> Message:
    """An offer is a whole document, also beside its cover letter. So is advice, with its talk."""
    is_an_offer = wanted.wants_offer or bool(found and vocabulary.OFFERS.found_in(found.label))
    if found and not is_an_offer and (found.is_letter or names_a_kind(found.label)):
        return found
    if found and found.is_letter and not any(line.style.startswith("#") for line in lines):
        return found
    own = draft_in(lines, is_headed=False, is_document=is_an_offer)
    message = as_message(own)
    is_bounded = own and (wanted.wants_messages or own[-1].has_hashtags)
    parts = found if found and found.is_letter else message
    return parts._replace(text=message.text if is_bounded else text)


def _in_section(lines: list[Line], wanted: Wanted, depth: int) -> list[Message]:
    """Down the outline, to each letter and to the text under each heading that names a message."""
    headings = _headings(lines, wanted) if depth else []
    if not headings:
        return _letters(lines, wanted)
    sections = [[letter] for letter in _letters(lines[: headings[0]], wanted)]
    for start, end in pairwise([*headings, len(lines)]):
        heading, under = lines[start], lines[start + 1 : end]
        found = _under(heading, under, wanted, depth)
        sections.append([labelled(one, heading.plain, wanted) for one in found])
    return grouped(sections, wanted, _introduces_options(lines[: headings[0]]))


def _under(heading: Line, lines: list[Line], wanted: Wanted, depth: int) -> list[Message]:
    if is_notes(heading) and not letter_starts(lines):
        return []
    is_label = wanted.is_label(heading.plain)
    is_an_offer = is_label and vocabulary.OFFERS.found_in(heading.plain)
    found = _in_section(lines, wanted, 0 if is_an_offer else depth - 1)
    if found or not is_label:
        return found
    own = draft_in(lines, is_headed=True, is_document=is_an_offer or wanted.wants_offer)
    is_a_plan = all(line.is_listed and not line.is_item for line in own if line.is_said)
    message = as_message(own)
    alone = [message] if _is_a_message(message) and not is_a_plan else []
    return _unlabelled(lines, wanted) or alone


def _headings(lines: list[Line], wanted: Wanted) -> list[int]:
    """Those of the highest rank. A plain line is one only if it names a message."""
    found = [
        index
        for index, line in enumerate(lines)
        if _may_be_heading(lines, index) and (line.style or wanted.is_label(line.plain))
    ]
    found = _outside_letters(lines, found, wanted)
    top = min((_rank(lines[index]) for index in found), default=0)
    return [index for index in found if _rank(lines[index]) == top]


def _rank(heading: Line) -> int:
    """By its hashes. Below the last of those come bold lines, and then plain ones."""
    return {"**": 7, "": 8}.get(heading.style, len(heading.style))


def _outside_letters(lines: list[Line], headings: list[int], wanted: Wanted) -> list[int]:
    """A letter has its own headings up to its signature, as a quote has its options.

    One that is not signed ends at a heading like the one above it, or that names something else.
    """
    starts = letter_starts(lines)
    outside = headings[: bisect(headings, starts[0])] if starts else headings
    styles = {lines[index].style for index in outside}
    steps = [i for i in headings if _STEPS.found_in(lines[i].plain) and is_numbered(lines[i].plain)]
    for start, end in pairwise([*starts, len(lines)]):
        # In a sequence, a signature further down is that of a later step.
        later_steps = steps[place:] if (place := bisect(steps, start)) else []
        signed = start + (signature_in(lines[start : min([end, *later_steps[:1]])]) or 0)
        within = headings[bisect(headings, signed) : bisect(headings, end)]
        for first, index in enumerate(within):
            line = lines[index]
            if signed > start or line.style in styles or wanted.is_label(line.plain):
                outside += within[first:]
                styles.add(line.style)
                break
    return outside


def _may_be_heading(lines: list[Line], index: int) -> bool:
    line = lines[index]
    if line.is_set_off or line.kind not in (Role.HEADING, Role.TEXT):
        return False
    opens = index == 0 or not lines[index - 1].is_said or lines[index - 1].kind is Role.HEADING
    is_marked = line.plain.endswith((":", "：")) or any(map(str.isdigit, line.plain[:12]))
    return line.kind is Role.HEADING or (opens and line.is_short and is_marked)


def _letters(lines: list[Line], wanted: Wanted) -> list[Message]:
    starts = letter_starts(lines)
    headed = [_heading_above(lines, start) for start in starts]
    letters, rest = [], [lines[: headed[0]]] if starts else []
    for start, above, end in zip(starts, headed, [*headed[1:], len(lines)], strict=False):
        label = " ".join(line.plain for line in lines[above:start] if line.is_said)
        own = letter_in(lines[start:end])
        letters.append(labelled(as_message(own), label, wanted))
        rest.append(lines[lines.index(own[-1], start) + 1 : end])
    letters = _without_incoming([letter for letter in letters if letter.body], wanted)
    introduction = lines[: starts[0]] if starts else []
    sections = [[letter] for letter in letters]
    return grouped(sections, wanted, _introduces_options(introduction)) + _tagged_posts(rest)


def _tagged_posts(gaps: Sequence[list[Line]]) -> list[Message]:
    """Between letters, only its hashtags tell a post from the agent's talk."""
    tagged = [gap for gap in gaps if any(line.is_hashtags for line in gap)]
    posts = (as_message(draft_in(gap, is_headed=True)) for gap in tagged)
    return list(filter(_is_a_message, posts))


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
        posts = [as_message(draft_in(block, is_headed=True)) for block in blocks]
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


def _is_talk(said: list[list[Line]]) -> bool:
    if len(said) != 1:
        return not said
    first, last = said[0][0].plain, said[0][-1].plain
    return last.endswith((":", "：")) or vocabulary.OFFER_OF_MORE.opens(first)


def _is_a_message(message: Message) -> bool:
    return len(message.body.encode()) >= _SHORTEST_BODY


def _introduces_options(lines: Sequence[Line]) -> bool:
    return offers_options(" ".join(line.plain for line in lines[:6])[:600])


def _with_labels_apart(lines: list[Line], wanted: Wanted) -> list[Line]:
    """A list may give each message on the line of its label. Beside a letter, it may be a note."""
    has_letters = bool(letter_starts(lines))
    apart: list[Line] = []
    for line in lines:
        label, rest = run_in_label(line) or (line, line)
        may_be_one = rest.is_in_quotes or not (is_notes(line) or (has_letters and line.is_listed))
        is_post = rest is not line and may_be_one and wanted.is_label(label.plain)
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
