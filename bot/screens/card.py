"""The card that asks how one output turned out."""

import re
from collections.abc import Callable
from datetime import datetime

from bot.buttons import Button
from bot.buttons.entries import Choice, Judge, Note, Show, Tune, View
from bot.screens import markdown, words
from bot.screens.screen import Key, Row, Screen, dotted, in_rows, inline, length, lines, screen
from core.entries.critic import SHIP_WITH_FIXES
from core.entries.history import Act, Review
from core.entries.model import Entry, Outcome, Void
from core.entries.rounds import Round
from core.stakes.surfaces import Surface
from core.text import counted

LEGEND = "<i>Neutral: no effect. Unknown: can’t find out.</i>"
DELAYS = {Choice.WEEK: "1 week", Choice.FORTNIGHT: "2 weeks", Choice.MONTH: "1 month"}

_FULL_LENGTH = 3_400  # For request and output together. More goes in a file.
_EXCERPT_LENGTH = 1_800
_FOLD_FROM = 280
_WINDOWS = (2, 7, 14, 30, 60)
_QUESTION = "How did it go?"
_TAKES_A_NOTE = re.compile(rf"(?:📝 Note for|Tracking|{re.escape(_QUESTION)})[^#\n]*#(\d{{1,15}})")


def card(entry: Entry, now: datetime, at: Round | None = None, view: View = View.CARD) -> Screen:
    """`at` is the round that it is part of. Without one, the card stays on its entry."""
    is_first = at is None or at.position == 1
    return screen(
        lines(_heading(entry, at, view), _facts(entry, now)),
        _whole(entry) if view is View.FULL else _excerpt(entry),
        _expectations(entry),
        _state(entry, now),
        LEGEND if is_first and entry.is_open and view is View.CARD else None,
        keys=_keys(entry, at, view),
    )


def outcome_keys(button: Callable[[Outcome], Button]) -> list[Row]:
    positive, negative, *others = (Key(words.answer_name(o), button(o)) for o in Outcome)
    return [[positive._replace(style="success"), negative._replace(style="danger")], others]


def undo_key(at: Round) -> Key | None:
    if at.last is None:
        return None
    entry, revision, review = at.last
    undo = Judge(entry=entry, revision=revision, round=at.id, choice=Choice.UNDO)
    return Key(f"Undo #{entry} {_sign(review)}", undo)


def saved(button: Judge) -> str:
    """The toast after a tap that counted."""
    if button.choice in DELAYS:
        return f"#{button.entry} is put off by {DELAYS[button.choice]}."
    if button.choice in words.SIGNS:
        return f"#{button.entry}: {words.answer_name(button.choice)}"
    return f"#{button.entry}: {'undone' if button.choice is Choice.UNDO else 'skipped for now'}."


def not_saved(entry: Entry) -> str:
    if entry.is_open:
        return "That card was out of date, so nothing changed."
    return "Already answered. Nothing changed."


def fits_a_message(entry: Entry) -> bool:
    text = _text(entry)
    return length(entry.request) + max(length(text), markdown.visible_length(text)) < _FULL_LENGTH


def as_file(entry: Entry) -> str:
    asked = f"Asked:\n{entry.request}\n\n" if entry.request else ""
    return f"{asked}Wrote:\n{_text(entry)}\n"


def note_prompt(entry: Entry) -> Screen:
    text = f"📝 Note for #{entry.id}: {inline(entry.summary, 80)}\nReply with what happened."
    return Screen(text, reply_hint="Your note")


def noted_entry(quoted: str) -> int | None:
    """The entry that a reply to this message of ours is a note on: a card's, or a prompt's."""
    match = _TAKES_A_NOTE.match(quoted)
    return int(match[1]) if match else None


def noted(entry_id: int) -> Screen:
    return screen(f"Noted on #{entry_id}.")


def _heading(entry: Entry, at: Round | None, view: View) -> str:
    if at is None:
        return f"<b>{'Tracking' if view is View.TUNE else _QUESTION}</b> #{entry.id}"
    size = len(at.entry_ids)
    place = f"<b>{_QUESTION}</b> {min(at.position, size)} of {size}"
    return dotted(place, f"{at.due_total:,} due" if at.due_total > size else None, f"#{entry.id}")


def _facts(entry: Entry, now: datetime) -> str:
    return dotted(
        inline(entry.project or "", 30),
        entry.surface,
        inline(", ".join(entry.skills), 80),
        words.age(entry.timestamp, now),
    )


def _text(entry: Entry) -> str:
    return entry.output or entry.summary


def _excerpt(entry: Entry) -> str:
    text = _text(entry)
    is_long = len(text) > _FOLD_FROM or text.count("\n") > 8
    # A folded quote shows only its first lines, which may be no more than a greeting.
    adds_news = _bare(entry.summary)[:30] not in _bare(text[: 100 if is_long else None])
    return lines(
        f"<b>Asked:</b> {inline(entry.request, 300)}" if entry.request else None,
        f"<b>Wrote:</b> {inline(entry.summary, 300)}" if adds_news else None,
        _quote(markdown.render(text, _EXCERPT_LENGTH), folded=is_long),
    )


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _whole(entry: Entry) -> str:
    asked = inline(entry.request, _FULL_LENGTH)
    room = max(_FULL_LENGTH - length(entry.request), 1)
    return lines(
        f"<b>Asked:</b> {asked}" if asked else None,
        _quote(markdown.render(_text(entry), room), folded=False),
    )


def _quote(html: str, *, folded: bool) -> str:
    if folded:  # Only three lines show, and none should be blank.
        html = re.sub(r"\n+", "\n", html)
    return html and f"<blockquote{' expandable' if folded else ''}>{html}</blockquote>"


def _expectations(entry: Entry) -> str:
    return lines(
        f"<b>Predicted:</b> {inline(entry.prediction or 'none recorded', 300)}",
        "⚠️ The critic said SHIP_WITH_FIXES." if entry.verdict == SHIP_WITH_FIXES else None,
        *(f"📝 {inline(note, 200)}" for note in entry.notes[-2:]),
    )


def _state(entry: Entry, now: datetime) -> str | None:
    if answer := entry.outcome or entry.void:
        return f"Marked <b>{words.answer_name(answer)}</b>. Tap another answer to change it."
    if entry.due_at > now:
        return f"{words.PUT_OFF} Due for review on {words.day(entry.due_at, now)}."
    return None


def _keys(entry: Entry, at: Round | None, view: View) -> list[Row]:
    round_id = at.id if at else None

    def judge(choice: str) -> Judge:
        return Judge(entry=entry.id, revision=entry.revision, round=round_id, choice=Choice(choice))

    def show(text: str, other: View) -> Key:
        return Key(text, Show(entry=entry.id, round=round_id, view=other))

    undo_here = Key("Undo", judge(Choice.UNDO)) if entry.can_undo else None
    undo = undo_key(at) if at else undo_here
    back = [show("‹ Back", View.CARD), undo]
    match view:
        case View.LATER:
            return [[Key(text, judge(delay)) for delay, text in DELAYS.items()], back]
        case View.MORE:
            skip = Key(f"{words.SKIPPED} Skip", judge(Choice.SKIP))
            note = Key("📝 Note", Note(entry=entry.id, round=round_id))
            return [
                [
                    show("📄 Full text", View.FULL),
                    note,
                    skip if at else show("⚙️ Adjust", View.TUNE),
                ],
                [Key(words.answer_name(void), judge(void)) for void in Void],
                back,
            ]
        case View.TUNE:
            return [*_tuning_keys(entry), [show("Open the card", View.CARD)]]
        case _:
            later = show(f"{words.PUT_OFF} Later", View.LATER) if entry.is_open else None
            # Undo gets no row of its own, which would move the labels away from under the thumb.
            return [*outcome_keys(judge), [later, show("More", View.MORE), undo]]


def _tuning_keys(entry: Entry) -> list[Row]:
    def ticked(text: str, chosen: bool) -> str:
        return f"✓ {text}" if chosen else text

    surfaces = [
        Key(ticked(s.capitalize(), s is entry.surface), Tune(entry=entry.id, surface=s))
        for s in Surface
    ]
    windows = [
        Key(ticked(counted(n, "day"), n == entry.window_days), Tune(entry=entry.id, days=n))
        for n in _WINDOWS
    ]
    return [*in_rows(surfaces, 2), *in_rows(windows, 3)]


def _sign(review: Review) -> str:
    if review.action in {Act.LABEL, Act.VOID}:
        return words.SIGNS[review.value]
    return words.PUT_OFF if review.action is Act.LATER else words.SKIPPED
