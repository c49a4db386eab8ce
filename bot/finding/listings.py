"""Lists of entries, and one entry's story."""

import re
from collections.abc import Sequence
from datetime import datetime

from bot.buttons import Button
from bot.finding.buttons import Batch, Find, KeepReply, Pending, Track, Voided
from bot.refusals import CANCEL
from bot.review.buttons import Note, Open, StartReview
from bot.review.rounds import mark_old_key
from bot.screens import words
from bot.screens.screen import (
    Key,
    Row,
    Screen,
    dotted,
    in_rows,
    inline,
    lines,
    page_count,
    pager,
    question,
    screen,
)
from core.entries import history, queries
from core.entries.history import Act
from core.entries.model import Entry, Origin, Worth, gist
from core.entries.queries import Selection
from core.search.finding import MAX_MATCHES, VOIDED
from core.text import counted

LIST_LENGTH = 8
NO_BATCH = "That entry has no more beside it."
EXPIRED = "That text is no longer kept for its buttons. Send it again. Any note of it stays."
EXPORT_HOW = "I can send a spreadsheet or JSON: /export, or /export json."
EXPORT_TOO_LARGE = (
    "The file is over Telegram’s 50 MB. /report has the newest entries, and /find the rest."
)

_SUMMARY_LENGTH = 64
_MOST_ACTS = 12
_ORIGINS = {Origin.MANUAL: "Added by hand.", Origin.IMPORT: "Imported."}
_TRACK = Key("➕ Track", Track())


def pending(found: queries.OpenEntries, page: int, now: datetime) -> Screen:
    due, waiting = found.due, found.waiting
    overdue = [_row(entry, words.age(entry.last_message_at, now)) for entry in due.entries]
    upcoming = [_row(entry, f"due {words.day(entry.due_at, now)}") for entry in waiting.entries]
    is_empty = not (due.total or waiting.total)
    return screen(
        "Nothing is waiting. The hook adds your agent’s drafts; /track adds others."
        if is_empty
        else None,
        *_section(f"{due.total:,} due now", overdue, due, page),
        *_section(f"{waiting.total:,} not due yet", upcoming, waiting, page),
        keys=[
            [Key("▶️ Review", StartReview(), "primary") if due.total else None],
            *_openers([*due.entries, *waiting.entries]),
            _pager(Pending(), page, max(due.total, waiting.total)),
            mark_old_key(found.old, now),
            [
                _TRACK if is_empty else None,
                Key(f"🚫 {found.voided:,} set aside", Voided()) if found.voided else None,
            ],
        ],
    )


def find_prompt(reply_id: int | None) -> Screen:
    return question(
        "What shall I look for? Send a name, a word from the draft or an entry’s number.",
        answer=Find(reply=reply_id),
        hint="Words to find",
    )


def track_prompt() -> Screen:
    return question(
        "What did you send? Paste it, or say it in a line: Asked the landlord for a lower rent",
        answer=Track(),
        hint="What you sent",
    )


def export_is_coming(kind: str) -> Screen:
    return screen(
        f"All your entries follow as a {kind.upper()} file. It holds your drafts, so mind where"
        " you forward it. /stats has the figures."
    )


def matches(text: str, found: Selection, search: Find, now: datetime) -> Screen:
    or_more = " or more" if found.total == MAX_MATCHES else ""
    heading = f"{counted(found.total, 'match', 'matches')}{or_more} for “{inline(text, 40)}”"
    if text == VOIDED:
        heading = f"{found.total:,}{or_more} set aside"
    return screen(
        *_section(heading, signed_rows(found.entries, now), found, search.page),
        "Tap the one that the reply answers." if search.reply else None,
        keys=[
            *_openers(found.entries, search.reply),
            _pager(search, search.page, found.total),
            [Key("🔎 Search again", Find(reply=search.reply))],
        ],
        on_reply=Find(reply=search.reply),
    )


def batch(entry: Entry, found: Selection, page: int, now: datetime) -> Screen:
    heading = f"{words.messages(found.total)} written with #{entry.id}"
    return screen(
        *_section(heading, signed_rows(found.entries, now), found, page),
        keys=[*_openers(found.entries), _pager(Batch(entry=entry.id), page, found.total)],
    )


def no_entry(text: str, reply_id: int | None = None, other_way: Key | None = None) -> Screen:
    """For a search, or an entry's number, that finds nothing."""
    number = text.removeprefix("#")
    return question(
        f"There is no entry #{number}."
        if number.isdecimal() and queries.names_an_entry(text)
        else f"No entry matches “{inline(text, 80)}”. Fewer words find more.",
        "What else shall I look for?",
        answer=Find(reply=reply_id),
        hint="Words to find",
        keys=[[other_way], [Key("📋 What is waiting", Pending()), CANCEL]],
    )


def signed_rows(entries: Sequence[Entry], now: datetime) -> list[str]:
    return [_row(e, f"{words.sign(e, now)} {words.age(e.last_message_at, now)}") for e in entries]


def story(entry: Entry, acts: Sequence[history.Review], now: datetime) -> Screen:
    reasons = inline(", ".join(entry.stake_signals), 300) or "no reason recorded"
    skills = inline(", ".join(entry.skills), 300)
    return screen(
        lines(f"<b>#{entry.id}</b>", inline(entry.summary, 300)),
        lines(
            dotted(inline(entry.project or "", 30), entry.surface, words.age(entry.timestamp, now)),
            _ORIGINS.get(entry.origin, f"Captured for: {reasons}."),
            f"Its label counts for: {skills}." if skills else "No skill is credited.",
            f"Critic: {inline(entry.verdict, 40)}" if entry.verdict else None,
            f"Predicted: {inline(entry.prediction, 300)}" if entry.prediction else None,
        ),
        lines(*(_act(act, now) for act in _worth_telling(acts)[-_MOST_ACTS:]))
        or f"Not reviewed yet. Due on {words.day(entry.due_at, now)}.",
        keys=[[Key("Open the card", Open(entry=entry.id))]],
        on_reply=Note(entry=entry.id, round=None),
    )


def _section(heading: str, rows: list[str], found: Selection, page: int) -> list[str]:
    """Each row is a paragraph, or on a phone they would run together."""
    first = page * LIST_LENGTH + 1
    place = f"{first:,}–{first + len(rows) - 1:,} of {found.total:,}"
    top = dotted(f"<b>{heading}</b>", place if len(rows) < found.total else None)
    return [top, *rows] if rows else []


def _row(entry: Entry, when: str) -> str:
    """A name stands without its address, which would fill the line."""
    name = inline(words.name_of(entry.recipient, ""), 60)
    size = words.messages(entry.messages) if entry.messages > 1 else None
    top = dotted(f"<b>{f'#{entry.id} {name}'.rstrip()}</b>", when, size)
    return lines(top, inline(gist(entry.summary), _SUMMARY_LENGTH))


def _pager(here: Button, page: int, total: int) -> Row:
    return pager(here, page, page_count(total, LIST_LENGTH), "Previous", "Next")


def _openers(entries: Sequence[Entry], reply_id: int | None = None) -> list[Row]:
    def button(entry_id: int) -> Button:
        return KeepReply(entry=entry_id, reply=reply_id) if reply_id else Open(entry=entry_id)

    return in_rows([Key(f"#{entry.id}", button(entry.id)) for entry in entries], 4)


def _worth_telling(acts: Sequence[history.Review]) -> list[history.Review]:
    """A note that was removed leaves no trace."""
    notes = history.standing_notes(acts)
    untold = {Act.NOTE, Act.UNNOTE, Act.REGROUPED}
    return [act for act in acts if act.action not in untold or act in notes]


def _act(act: history.Review, now: datetime) -> str:
    match act.action:
        case Act.LABEL | Act.VOID:
            what = words.answer_name(act.value)
        case Act.LATER:
            what = f"{words.PUT_OFF} Until {words.day(datetime.fromisoformat(act.value), now)}"
        case Act.NOTE:
            what = f"📝 {inline(act.value, 120)}"
        case Act.WORTH:
            what = f"Worth {Worth.from_stored(act.value)}" if act.value else "No worth"
        case Act.REOPENED:
            what = "Opened again by a follow-up"
        case Act.WINDOW:
            what = f"Window of {counted(int(act.value), 'day')}" if act.value else "Another surface"
        case _:
            what = act.action.capitalize()
    who = re.sub(r"^telegram:\d+ \((.*)\)$", r"\1", act.reviewer)
    return dotted(words.day(act.at, now), what, f"<i>{inline(who, 50)}</i>")
