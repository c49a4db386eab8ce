"""/quiet, the amounts that a win may have been worth, and a thread's messages."""

from collections.abc import Sequence
from dataclasses import replace

from bot.finding.buttons import Pending
from bot.review.buttons import Open, Show, View
from bot.review.card import Card
from bot.screens import words
from bot.screens.screen import (
    Copy,
    Key,
    Row,
    Screen,
    dotted,
    inline,
    label,
    lines,
    pager,
    question,
    screen,
)
from bot.threads.buttons import AskWorth, Chase, Join, LetGo, Part, SetWorth
from core.entries.history import Thread
from core.entries.model import Entry, Worth, gist
from core.text import counted
from core.threads.quiet import ENOUGH_MESSAGES, FROM_DAYS, TO_DAYS, Quiet
from core.threads.worth import EXAMPLES

QUIET_PAGE = 5
MOST_TO_JOIN = 4
CHASE = Key("🔔 Chase", Chase())

_MOST_AMOUNTS = 3
_MOST_MESSAGES = 8
_NAMES_IN_A_LINE = 3


def quiet(found: Sequence[Quiet], page: int, let_go: Entry | None = None) -> Screen:
    """`found` begins with the page, and holds one more if there is a next."""
    shown, pages = found[:QUIET_PAGE], page + 1 + bool(found[QUIET_PAGE:])
    return screen(
        _was_let_go(let_go) if let_go else None,
        "<b>Gone quiet</b>" if shown else _NOBODY_IS_QUIET,
        lines(*map(_quiet_row, shown)),
        "A name copies a prompt for your agent. Let go answers 😐 no reply." if shown else None,
        keys=[
            *(_quiet_keys(one, page) for one in shown),
            pager(Chase(), page, pages, "Previous", "Next"),
            [_undo_key(let_go, page) if let_go else None],
            [] if shown else [Key("📋 What is waiting", Pending())],
        ],
    )


def quiet_line(found: Sequence[Quiet]) -> str | None:
    """For a summary, above CHASE."""
    names = [inline(_name(one), 24) for one in found[:_NAMES_IN_A_LINE]]
    others = " and others" if found[_NAMES_IN_A_LINE:] else ""
    return f"Quiet for a week or more: {', '.join(names)}{others}." if found else None


def with_amounts(
    shown: Screen, won: Thread, amounts: Sequence[Worth], round_id: int | None
) -> Screen:
    """Above the screen's own keys, which so stay under the thumb. Nothing waits for a tap."""
    who = inline(words.name_of(won.recipient, won.first.summary), 30)
    line = f"💰 <b>{who}</b> (#{won.first.id}) is won. Add its worth:"
    keys = [*_amount_keys(won.first.id, amounts, round_id), *shown.keys]
    offered = screen(shown.html, line, keys=keys)
    return replace(shown, html=offered.html, keys=offered.keys)


def amounts(shown: Card, in_draft: Sequence[Worth]) -> Screen:
    worth = shown.entry.worth
    return shown.screen(
        f"It is worth <b>{worth}</b>. Tap an amount to change that." if worth else "Tap an amount.",
        keys=[
            *_amount_keys(shown.entry.id, in_draft, shown.where["round"]),
            [shown.key_to(View.CARD, "‹ Back")],
        ],
        title="Worth",
    )


def amount_question(entry: Entry) -> Screen:
    who = inline(words.name_of(entry.recipient, entry.summary), 60)
    asked = f"💰 What was #{entry.id}, {who}, worth? Give an amount {EXAMPLES}."
    return question(asked, answer=AskWorth(entry=entry.id), hint="An amount")


def worth_saved(entry: Entry) -> str:
    return f"#{entry.id} is worth {entry.worth}." if entry.worth else f"#{entry.id} has no amount."


def amount_taken(entry: Entry) -> Screen:
    keys = [Key("Change it", AskWorth(entry=entry.id)), Key("Open the card", Open(entry=entry.id))]
    return screen(f"💰 {worth_saved(entry)} /stats has the total.", keys=[keys])


def messages(shown: Card, others: Sequence[Entry]) -> Screen:
    members = shown.thread.entries[-_MOST_MESSAGES:]
    entry, round_id = shown.entry.id, shown.where["round"]

    def row(one: Entry) -> Row:
        read = Show(entry=one.id, round=round_id, view=View.CARD)
        part = Part(entry=entry, round=round_id, message=one.id)
        return [Key(f"Open #{one.id}", read), Key(f"✂️ Take #{one.id} out", part)]

    def joiner(other: Entry) -> Row:
        name = words.name_of(other.recipient, other.summary)
        join = Join(entry=entry, round=round_id, other=other.id)
        return [Key(label(f"Join #{other.id} {name}", 40), join)]

    return shown.screen(
        lines(*(_message_row(one, shown) for one in members)),
        "A thread gets one answer, and counts once for each skill.",
        lines("<b>It could belong with</b>", *(_message_row(one, shown) for one in others))
        if others
        else None,
        keys=[
            *(map(row, members) if members[1:] else ()),
            *map(joiner, others),
            [
                shown.key_to(View.CARD, "‹ Back"),
                Key("Join by number", Join(entry=entry, round=round_id, other=None)),
            ],
        ],
        title="Thread",
    )


def join_question(button: Join) -> Screen:
    asked = f"🧵 Which entry does #{button.entry} belong with? Give its number, as /find shows it."
    return question(asked, answer=button.model_copy(update={"round": None}), hint="Such as 42")


def joined(entry_id: int, thread: Thread) -> str:
    return f"#{entry_id} is in a thread of {words.messages(thread.first.messages)}."


def parted(button: Part) -> str:
    return f"#{button.message} {'was never sent' if button.unsent else 'is a thread of its own'}."


_NOBODY_IS_QUIET = (
    f"Nobody to chase. I list outreach and proposals that have had no reply for {FROM_DAYS} to"
    f" {TO_DAYS} days, until you have written {ENOUGH_MESSAGES} times."
)


def _name(one: Quiet) -> str:
    return words.name_of(one.recipient, one.summary)


def _quiet_row(one: Quiet) -> str:
    name = inline(words.name_of(one.recipient, f"#{one.thread}"), 24)
    size = words.messages(one.messages) if one.messages > 1 else None
    return dotted(f"• <b>{name}</b>", counted(one.days, "day"), size, inline(gist(one.summary), 30))


def _quiet_keys(one: Quiet, page: int) -> Row:
    let_go = LetGo(entry=one.thread, revision=one.revision, page=page)
    return [Key(label(f"📋 {_name(one)}", 22), Copy(one.prompt)), Key("Let go", let_go)]


def _was_let_go(entry: Entry) -> str:
    name = inline(words.name_of(entry.recipient, f"#{entry.id}"), 40)
    return f"{name} is marked 😐 no reply. A late reply or a follow-up brings the card back."


def _undo_key(entry: Entry, page: int) -> Key:
    undo = LetGo(entry=entry.id, revision=entry.revision, page=page, undo=True)
    return Key(f"Undo #{entry.id} 😐", undo)


def _amount_keys(entry: int, amounts: Sequence[Worth], round_id: int | None) -> list[Row]:
    offered = [
        Key(str(worth), SetWorth(entry=entry, round=round_id, worth=worth.stored))
        for worth in amounts[:_MOST_AMOUNTS]
    ]
    other = Key("Another" if amounts else "An amount", AskWorth(entry=entry, round=round_id))
    none = Key("None", SetWorth(entry=entry, round=round_id, worth=None))
    return [offered, [other, none]] if offered[2:] else [[*offered, other, none]]


def _message_row(one: Entry, shown: Card) -> str:
    return dotted(f"#{one.id}", words.day(one.timestamp, shown.now), inline(gist(one.summary), 40))
