"""All of an entry: its request, its draft, its notes and its earlier drafts."""

from collections.abc import Sequence

from bot.review import card
from bot.review.card import Card
from bot.screens import markdown, words
from bot.screens.screen import Screen, escape, length, lines
from core.entries.queries import EarlierDraft

AS_A_FILE = "That is too long for a message, so it comes as a file."

_ROOM = 3_300  # What the heading, the prediction and the state leave of a message.
_MOST_PARTS = 10  # Each has formatting, of which Telegram takes only so much.


def fits_a_message(shown: Card, earlier: Sequence[EarlierDraft]) -> bool:
    entry = shown.entry
    if len(earlier) + len(entry.notes) > _MOST_PARTS:
        return False
    text = entry.output or entry.summary
    size = length(as_file(shown, earlier))
    return size < _ROOM and size - length(text) + markdown.visible_length(text) < _ROOM


def full_text(shown: Card, earlier: Sequence[EarlierDraft]) -> Screen:
    entry = shown.entry
    return shown.screen(
        lines(
            f"<b>Asked:</b> {escape(entry.request)}" if entry.request else None,
            card.quote(markdown.render(entry.output or entry.summary, _ROOM), folded=False),
        ),
        card.expectation(entry, shown.usual),
        *(f"📝 {escape(note)}" for note in entry.notes),
        *(
            lines(f"<b>{escape(title)}</b>", card.quote(escape(text), folded=True))
            for title, text in _titled(shown, earlier)
        ),
        card.state(shown),
        keys=card.keys(shown),
    )


def as_file(shown: Card, earlier: Sequence[EarlierDraft]) -> str:
    entry = shown.entry
    parts = [
        ("Asked", entry.request),
        ("Wrote", entry.output or entry.summary),
        *(("Note", note) for note in entry.notes),
        *_titled(shown, earlier),
    ]
    return "\n".join(f"{title}:\n{text}\n" for title, text in parts if text)


def _titled(shown: Card, earlier: Sequence[EarlierDraft]) -> list[tuple[str, str]]:
    """The newest first, as the card's own draft stands above them."""
    return [
        (
            f"Draft {number} of {len(earlier) + 1}, {words.day(draft.at, shown.now)}",
            lines(f"Asked: {draft.request}" if draft.request else None, draft.output),
        )
        for number, draft in reversed(list(enumerate(earlier, 1)))
    ]
