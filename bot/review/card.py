"""The card that asks how one message turned out."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import TypedDict

from bot.buttons import Button
from bot.finding.buttons import Batch, Offer
from bot.review.buttons import Choice, Judge, Note, Resume, Show, View
from bot.screens import markdown, words
from bot.screens.screen import Key, Row, Screen, dotted, inline, label, lines, screen
from core.entries.model import Entry, Outcome, Void
from core.review.critic import SHIP_WITH_FIXES
from core.review.inbox import Received
from core.review.rounds import Round
from core.scoring.comparison import WinRate, percent
from core.text import counted

QUESTION = "How did it go?"
LEGEND = "<i>Neutral: no effect. Unknown: can’t find out.</i>"
DELAYS = {Choice.WEEK: "1 week", Choice.FORTNIGHT: "2 weeks", Choice.MONTH: "1 month"}

_EXCERPT_LENGTH = 1_800
_FOLD_FROM = 280
_NOTE_LENGTH = 200
_NOTES_SHOWN = 2


class Where(TypedDict):
    """What each button of a card carries on to the next view."""

    entry: int
    round: int | None
    reply: int | None


@dataclass(frozen=True)
class Card:
    """An entry and where it is shown."""

    entry: Entry
    now: datetime
    at: Round | None = None  # Without a round, the card stays on its entry.
    usual: WinRate | None = None
    reply: Received | None = None  # The forwarded text that led here.

    @property
    def where(self) -> Where:
        return Where(
            entry=self.entry.id,
            round=self.at.id if self.at else None,
            reply=self.reply.id if self.reply else None,
        )

    @property
    def note(self) -> Note:
        return Note(**self.where)

    def judge(self, choice: str) -> Judge:
        return Judge(**self.where, revision=self.entry.revision, choice=Choice(choice))

    def show(self, view: View, page: int = 0) -> Show:
        return Show(**self.where, view=view, page=page)

    def key_to(self, view: View, text: str) -> Key:
        return Key(text, self.show(view))

    def screen(self, *blocks: str | None, keys: Iterable[Row], title: str = QUESTION) -> Screen:
        """Under the heading that all its views share. A reply to any of them is a note."""
        entry, at = self.entry, self.at
        name, number = f"<b>{title}</b>", f"#{entry.id}"
        heading = dotted(f"{name} {progress(at)}", number) if at else f"{name} {number}"
        to = f"<b>To:</b> {inline(entry.recipient, 80)}" if entry.recipient else None
        top = lines(heading, facts(entry, self.now), to)
        return screen(top, *blocks, keys=keys, on_reply=self.note)


def card(shown: Card, view: View = View.CARD) -> Screen:
    if shown.reply and shown.entry.is_open:  # Kept short, so that the reply is in sight.
        return shown.screen(
            excerpt(shown.entry, folded=True),
            expectation(shown.entry, None),
            lines(words.reply(shown.reply), "<i>Your answer keeps it as a note.</i>"),
            keys=keys(shown, view),
        )
    is_first = shown.at is None or shown.at.position == 1
    return shown.screen(
        excerpt(shown.entry),
        lines(expectation(shown.entry, shown.usual), *_notes(shown.entry)),
        state(shown),
        LEGEND if is_first and shown.entry.is_open and view is View.CARD else None,
        keys=keys(shown, view),
    )


def keys(shown: Card, view: View = View.CARD) -> list[Row]:
    undo_here = Key("Undo", shown.judge(Choice.UNDO)) if shown.entry.revision else None
    undo = undo_key(shown.at) if shown.at else undo_here
    back = [shown.key_to(View.CARD, "‹ Back"), undo]
    if view is View.LATER:
        return [later_keys(shown.judge), back]
    if view is View.MORE:
        return [*_more_keys(shown), back]
    later = shown.key_to(View.LATER, f"{words.PUT_OFF} Later") if shown.entry.is_open else None
    # Undo gets no row of its own, which would move the labels away from under the thumb.
    last = [later, shown.key_to(View.MORE, "More"), undo]
    return [[_way_out(shown)], *outcome_keys(shown.judge), last]


def outcome_keys(button: Callable[[Outcome], Button]) -> list[Row]:
    positive, negative, *others = (Key(words.answer_name(o), button(o)) for o in Outcome)
    return [[positive._replace(style="success"), negative._replace(style="danger")], others]


def later_keys(button: Callable[[Choice], Button]) -> Row:
    return [Key(text, button(delay)) for delay, text in DELAYS.items()]


def void_keys(button: Callable[[Void], Button]) -> Row:
    return [
        Key(words.answer_name(void), button(void)) for void in Void if void is not Void.FORGOTTEN
    ]


def skip_key(button: Callable[[Choice], Button]) -> Key:
    return Key(f"{words.SKIPPED} Skip", button(Choice.SKIP))


def undo_key(at: Round) -> Key | None:
    if at.last is None:
        return None
    entry, revision, review = at.last
    number = len(at.answered_with(entry))
    what = f"{number} ×" if number > 1 else f"#{entry}"
    undo = Judge(entry=entry, revision=revision, round=at.id, choice=Choice.UNDO)
    return Key(f"Undo {what} {words.act_sign(review)}", undo)


def progress(at: Round) -> str:
    size = len(at.cards)
    backlog = f"{at.due_total:,} due" if at.due_total > len(at.entry_ids) else None
    return dotted(f"{min(at.position, size)} of {size}", backlog)


def facts(entry: Entry, now: datetime) -> str:
    return dotted(
        inline(entry.project or "", 30),
        entry.surface,
        inline(", ".join(entry.skills), 80),
        words.age(entry.timestamp, now),
        counted(entry.drafts, "draft") if entry.drafts > 1 else None,
    )


def excerpt(entry: Entry, *, folded: bool = False) -> str:
    text = entry.output or entry.summary
    is_long = len(text) > _FOLD_FROM or text.count("\n") > (3 if folded else 8)
    # A folded quote shows only its first lines, which may be no more than a greeting.
    adds_news = _bare(entry.summary)[:30] not in _bare(text[: 100 if is_long else None])
    return lines(
        f"<b>Asked:</b> {inline(entry.request, 300)}" if entry.request else None,
        f"<b>Wrote:</b> {inline(entry.summary, 300)}" if adds_news else None,
        quote(markdown.render(text, _EXCERPT_LENGTH), folded=is_long),
    )


def quote(html: str, *, folded: bool) -> str:
    if folded:  # Only three lines show, and none should be blank.
        html = re.sub(r"\n+", "\n", html)
    return html and f"<blockquote{' expandable' if folded else ''}>{html}</blockquote>"


def expectation(entry: Entry, usual: WinRate | None) -> str:
    chance = "" if entry.probability is None else f" ({percent(entry.probability)})"
    predicted = entry.prediction and f"<b>Predicted:</b> {inline(entry.prediction, 300)}{chance}"
    return lines(
        predicted or usually(entry, usual),
        "⚠️ The critic said SHIP_WITH_FIXES." if entry.verdict == SHIP_WITH_FIXES else None,
    )


def usually(entry: Entry, usual: WinRate | None) -> str | None:
    if usual is None or not entry.is_open:
        return None
    return f"<b>Usual for {entry.surface}:</b> {usual} won"


def state(shown: Card) -> str | None:
    entry = shown.entry
    if answer := entry.outcome or entry.void:
        return f"Marked <b>{words.answer_name(answer)}</b>. Tap another answer to change it."
    if entry.due_at > shown.now:
        return f"{words.PUT_OFF} Due for review on {words.day(entry.due_at, shown.now)}."
    return None


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _notes(entry: Entry) -> list[str]:
    latest = entry.notes[-_NOTES_SHOWN:]
    is_cut = any(label(note, _NOTE_LENGTH) != label(note, 2 * _NOTE_LENGTH) for note in latest)
    hint = ["<i>More › Notes has the rest.</i>"] if is_cut or latest != entry.notes else []
    return [*(f"📝 {inline(note, _NOTE_LENGTH)}" for note in latest), *hint]


def _way_out(shown: Card) -> Key | None:
    """For a card that the person may not want to answer, and that is not the round's turn."""
    entry, at = shown.entry, shown.at
    if at is None:
        reply = shown.reply
        return Key("Not this one", Offer(reply=reply.id)) if reply and entry.is_open else None
    members = at.card_of(entry.id)
    is_turn = at.card is not None and at.card.id in {member.id for member in members}
    if is_turn and not members[1:]:
        return None
    text = f"‹ All {len(members):,}" if is_turn else "Go on with the round ›"
    return Key(text, Resume(round=at.id, near=entry.id))


def _more_keys(shown: Card) -> list[Row]:
    notes = len(shown.entry.notes)
    mates = Key("🗂 Its batch", Batch(entry=shown.entry.id)) if shown.entry.batch else None
    return [
        [
            shown.key_to(View.FULL, "📄 Full text"),
            shown.key_to(View.NOTES, f"📝 Notes ({notes})")
            if notes
            else Key("📝 Note", shown.note),
        ],
        [shown.key_to(View.TUNE, "⚙️ Adjust"), skip_key(shown.judge) if shown.at else mates],
        void_keys(shown.judge),
    ]
