"""Writing, reading and removing an entry's notes."""

import re
from collections.abc import Sequence

from bot.review import card
from bot.review.buttons import Note, Open, Unnote, View
from bot.review.card import Card
from bot.screens import words
from bot.screens.screen import Key, Screen, cut, escape, inline, length, lines, screen
from bot.skills.standing import pager
from core.entries.history import Review
from core.review.answers import MAX_NOTE

_ROOM = 3_600  # What the heading leaves of a message.
_RELEASED_HEADING = re.compile(r"(?:📝 Note for|Tracking|How did it go\?)[^#\n]*#(\d{1,15})")


def prompt(shown: Card) -> Screen:
    return screen(
        lines(
            f"📝 Note for #{shown.entry.id}: {inline(shown.entry.summary, 80)}",
            f"Reply with what happened, in up to {MAX_NOTE:,} characters.",
        ),
        reply_hint="Your note",
        on_reply=shown.note,
    )


def meant_by(quoted: str) -> Note | None:
    """For a card or a prompt that was sent before the ledger kept what each message is."""
    match = _RELEASED_HEADING.match(quoted)
    return Note(entry=int(match[1]), round=None) if match and int(match[1]) else None


def noted(entry_id: int, note: Review, *, was_cut: bool) -> Screen:
    undo = Unnote(entry=entry_id, round=None, note=note.id, on_card=False)
    return screen(
        f"Noted on #{entry_id}.",
        f"A note holds {MAX_NOTE:,} characters, so the end was cut off." if was_cut else None,
        keys=[[Key("↩️ Undo", undo), Key("Open the card", Open(entry=entry_id))]],
        on_reply=Note(entry=entry_id, round=None),
    )


def removed(entry_id: int) -> Screen:
    again = Key("📝 Write another", Note(entry=entry_id, round=None))
    return screen(
        f"The note on #{entry_id} is removed.",
        keys=[[again, Key("Open the card", Open(entry=entry_id))]],
    )


def reader(shown: Card, notes: Sequence[Review], page: int) -> Screen:
    """One note to a page, the newest first."""
    add = Key("📝 Add a note", shown.note)
    back = [shown.key_to(View.CARD, "‹ Back")]
    if not notes:
        return shown.screen("It has no notes.", keys=[[add], back])
    page = min(page, len(notes) - 1)
    note = notes[-1 - page]
    remove = Key("🗑 Remove", Unnote(**shown.where, note=note.id))
    return shown.screen(
        lines(
            f"<b>Note {page + 1} of {len(notes)}</b> · {words.day(note.at, shown.now)}",
            card.quote(escape(cut(note.value, _ROOM)), folded=False),
        ),
        keys=[
            [shown.key_to(View.FULL, "📄 Full text") if length(note.value) > _ROOM else None],
            pager(shown.show(View.NOTES), page, len(notes), "Newer", "Older"),
            [add, remove],
            back,
        ],
    )
