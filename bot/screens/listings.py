"""Lists of entries, and one entry's story."""

from collections.abc import Sequence
from datetime import datetime

from bot.buttons.entries import Open, Review
from bot.screens import words
from bot.screens.screen import Key, Row, Screen, dotted, in_rows, inline, lines, screen, section
from bot.screens.summary import mark_old_key
from core.entries import history
from core.entries.history import Act
from core.entries.model import Entry, Origin
from core.entries.queries import Pending, Selection
from core.text import counted

LIST_LENGTH = 8
_MOST_ACTS = 12
_ORIGINS = {Origin.MANUAL: "Added by hand.", Origin.IMPORT: "Imported."}


def pending(found: Pending, now: datetime) -> Screen:
    due, waiting = found.due, found.waiting
    if not (due.total or waiting.total):
        return screen("Nothing is waiting. The hook adds your agent’s drafts; /track adds others.")
    overdue = [_line(entry, words.age(entry.timestamp, now)) for entry in due.entries]
    upcoming = [_line(entry, f"due {words.day(entry.due_at, now)}") for entry in waiting.entries]
    return screen(
        _section(f"{due.total:,} due now", overdue, due),
        _section(f"{waiting.total:,} not due yet", upcoming, waiting),
        keys=[
            [Key("▶️ Review", Review(), "primary") if due.total else None],
            *_openers([*due.entries, *waiting.entries]),
            mark_old_key(found.old, now),
        ],
    )


def matches(found: Selection, now: datetime) -> Screen:
    if not found.total:
        return screen("No entry holds all of those words.")
    rows = [_line(e, f"{words.sign(e, now)} {words.age(e.timestamp, now)}") for e in found.entries]
    heading = counted(found.total, "match", "matches")
    return screen(_section(heading, rows, found), keys=_openers(found.entries))


def story(entry: Entry, acts: Sequence[history.Review], now: datetime) -> Screen:
    reasons = inline(", ".join(entry.stake_signals), 300) or "no reason recorded"
    skills = inline(", ".join(entry.skills), 300)
    return screen(
        lines(dotted(f"<b>#{entry.id}</b>", entry.ref), inline(entry.summary, 300)),
        lines(
            dotted(inline(entry.project or "", 30), entry.surface, words.age(entry.timestamp, now)),
            _ORIGINS.get(entry.origin, f"Captured for: {reasons}."),
            f"Its label counts for: {skills}." if skills else "No skill is credited.",
            f"Critic: {inline(entry.verdict, 40)}" if entry.verdict else None,
            f"Predicted: {inline(entry.prediction, 300)}" if entry.prediction else None,
        ),
        lines(*(_act(act, now) for act in acts[-_MOST_ACTS:]))
        or f"Not reviewed yet. Due on {words.day(entry.due_at, now)}.",
        keys=[[Key("Open the card", Open(entry=entry.id))]],
    )


def _section(heading: str, rows: list[str], found: Selection) -> str | None:
    more = found.total - len(rows)
    return section(heading, [*rows, f"… and {more:,} more"] if more else rows)


def _line(entry: Entry, when: str) -> str:
    return f"<b>#{entry.id}</b> {inline(entry.summary, 60)} · <i>{when}</i>"


def _openers(entries: Sequence[Entry]) -> list[Row]:
    return in_rows([Key(f"#{entry.id}", Open(entry=entry.id)) for entry in entries], 4)


def _act(act: history.Review, now: datetime) -> str:
    match act.action:
        case Act.LABEL | Act.VOID:
            what = words.answer_name(act.value)
        case Act.LATER:
            what = f"{words.PUT_OFF} Until {words.day(datetime.fromisoformat(act.value), now)}"
        case Act.NOTE:
            what = f"📝 {inline(act.value, 120)}"
        case _:
            what = act.action.capitalize()
    return dotted(words.day(act.at, now), what, f"<i>{inline(act.reviewer, 50)}</i>")
