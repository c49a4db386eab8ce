"""All that a thread says: its messages, their earlier drafts, and its notes."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.review import card
from bot.review.buttons import Note, Open, Unnote, View
from bot.review.card import Card
from bot.screens import words
from bot.screens.screen import (
    Key,
    Screen,
    cut,
    escape,
    inline,
    length,
    lines,
    pager,
    question,
    screen,
)
from core.entries.evidence import EvidenceKind
from core.entries.history import Review
from core.entries.queries import EarlierDraft
from core.review.answers import MAX_NOTE

AS_A_FILE = "That is too long for a message, so it comes as a file."
NOTE_REMOVED = "Note removed."

_ROOM = 3_300  # What the heading, the prediction and the state leave of a message.
_MOST_PARTS = 10  # Each has formatting, of which Telegram takes only so much.


class _Passage(NamedTuple):
    title: str
    text: str


def full_text(shown: Card, earlier: Sequence[EarlierDraft]) -> Screen | None:
    """As it was written. None if no message can hold it."""
    entry, notes, others = shown.message, shown.thread.notes, _others(shown, earlier)
    if len(others) + len(notes) > _MOST_PARTS or length(as_file(shown, earlier)) >= _ROOM:
        return None
    return shown.screen(
        lines(
            f"<b>Asked:</b> {escape(entry.request)}" if entry.request else None,
            card.quote(escape(entry.output or entry.summary), folded=False),
        ),
        card.expectation(shown.thread.first, shown.usual),
        *(f"📝 {escape(note.value)}" for note in notes),
        *(
            lines(f"<b>{escape(title)}</b>", card.quote(escape(text), folded=True))
            for title, text in others
        ),
        card.state(shown),
        keys=card.keys(shown),
    )


def as_file(shown: Card, earlier: Sequence[EarlierDraft]) -> str:
    entry = shown.message
    passages = [
        ("Asked", entry.request),
        ("Wrote", entry.output or entry.summary),
        *(("Note", note.value) for note in shown.thread.notes),
        *_others(shown, earlier),
    ]
    return "\n".join(f"{title}:\n{text}\n" for title, text in passages if text)


def note_prompt(shown: Card) -> Screen:
    about = f"📝 Note for #{shown.entry.id}: {inline(shown.entry.summary, 80)}"
    return question(lines(about, "What happened?"), answer=shown.note, hint="Your note")


def noted(note: Review, *, was_cut: bool) -> Screen:
    undo = Unnote(entry=note.entry_id, round=None, note=note.id, on_card=False)
    return screen(
        f"Noted on #{note.entry_id}.",
        f"A note holds {MAX_NOTE:,} characters, so the end was cut off." if was_cut else None,
        keys=[[Key("↩️ Undo the note", undo), Key("Open the card", Open(entry=note.entry_id))]],
        on_reply=Note(entry=note.entry_id, round=None),
    )


def note_removed(entry_id: int) -> Screen:
    again = Key("📝 Write another", Note(entry=entry_id, round=None))
    return screen(
        f"The note on #{entry_id} is removed.",
        keys=[[again, Key("Open the card", Open(entry=entry_id))]],
    )


def note_reader(shown: Card, page: int) -> Screen:
    """One note to a page, the newest first."""
    notes, add = shown.thread.notes, Key("📝 Add a note", shown.note)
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


def _others(shown: Card, earlier: Sequence[EarlierDraft]) -> list[_Passage]:
    """Of each kind the newest first, as the card's own draft stands above them."""
    thread, now = shown.thread, shown.now
    replies = [
        _Passage(f"Reply, {words.day(reply.at, now)}", reply.text)
        for reply in thread.mail.all(EvidenceKind.REPLY)
    ]
    sent = shown.message.mail.sent_text
    drafts = [
        _Passage(
            f"Draft {number} of {len(earlier) + 1}, {words.day(draft.at, now)}",
            lines(f"Asked: {draft.request}" if draft.request else None, draft.output),
        )
        for number, draft in enumerate(earlier, 1)
    ]
    messages = [
        _Passage(f"Message #{one.id}, {words.day(one.timestamp, now)}", one.output or one.summary)
        for one in thread.entries
        if one.id != shown.message.id
    ]
    return [*messages, *drafts, *([_Passage("As sent", sent)] if sent else []), *replies][::-1]
