"""The card that asks how one thread turned out."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import TypedDict

from bot.buttons import Button
from bot.finding.buttons import Batch, Offer
from bot.forgetting.buttons import Forget
from bot.mail.buttons import WhatISent
from bot.review.buttons import Choice, Judge, Note, Resume, Show, View
from bot.screens import markdown, words
from bot.screens.screen import Key, Row, Screen, dotted, in_rows, inline, label, lines, screen
from bot.threads.buttons import Part
from core.entries.history import Act, Thread
from core.entries.model import Entry, Outcome, Void, gist
from core.review.critic import SHIP_WITH_FIXES
from core.review.inbox import Received
from core.review.rounds import Round
from core.scoring.comparison import WinRate, percent
from core.surfaces import Surface
from core.text import counted

QUESTION = "How did it go?"
DELAYS = {Choice.WEEK: "1 week", Choice.FORTNIGHT: "2 weeks", Choice.MONTH: "1 month"}

_MEANINGS = {
    Surface.OUTREACH: ("Good reply", "A no", "No reply"),
    Surface.PROPOSAL: ("Won", "Lost", "No answer"),
    Surface.POST: ("Did well", "Backfired", "Fell flat"),
    Surface.POSITIONING: ("Landed", "Put off", "No effect"),
    Surface.RECOMMENDATION: ("Paid off", "Misled", "No effect"),
    Surface.OTHER: ("Worked", "Backfired", "No effect"),
}
_VOIDS = (Void.NEVER_SENT, Void.BOUNCED, Void.NOT_HIGH_STAKES)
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
    """A thread and where it is shown."""

    thread: Thread
    entry: Entry  # The one by whose number it was opened. In a round, the first.
    now: datetime
    at: Round | None = None  # Without a round, the card stays on its thread.
    usual: WinRate | None = None
    evidence: str | None = None  # What the mailbox says, as HTML.
    reply: Received | None = None  # The forwarded text that led here.

    @property
    def message(self) -> Entry:
        """The latest, unless a follow-up was asked for by its own number."""
        return self.thread.latest if self.entry.id == self.entry.thread else self.entry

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
        name, number = f"<b>{title}</b>", f"#{self.entry.id}"
        heading = dotted(f"{name} {progress(self.at)}", number) if self.at else f"{name} {number}"
        recipient = self.thread.recipient
        size = words.messages(self.entry.messages) if self.entry.messages > 1 else None
        to = dotted(recipient and f"<b>To:</b> {inline(recipient, 80)}", size)
        top = lines(heading, facts(self.thread, self.now), to)
        return screen(top, *blocks, keys=keys, on_reply=self.note)


def card(shown: Card, view: View = View.CARD) -> Screen:
    """With a reply it is kept short, so that the reply is in sight."""
    first, reply = shown.thread.first, shown.reply
    has_news = bool(reply or shown.thread.mail.reply)
    return shown.screen(
        excerpt(shown.entry, folded=has_news) if shown.message is first else _follow_up(shown),
        lines(expectation(first, None if has_news else shown.usual), *_notes(shown)),
        shown.evidence,
        lines(words.reply(reply), "<i>Kept as a note.</i>") if reply else None,
        state(shown),
        legend(first.surface) if view is View.CARD and (first.is_open or has_news) else None,
        keys=keys(shown, view),
    )


def legend(surface: Surface) -> str:
    """What the four answers mean there. A line breaks only between two of them."""
    meanings = zip(Outcome, (*_MEANINGS[surface], "Can’t tell"), strict=True)
    parts = (f"{words.SIGNS[o]} {meaning}".replace(" ", "\u00a0") for o, meaning in meanings)
    return dotted(*parts)


def keys(shown: Card, view: View = View.CARD) -> list[Row]:
    undo = undo_key(shown.at) if shown.at else _undo_here(shown)
    back = [shown.key_to(View.CARD, "‹ Back"), undo]
    if view is View.LATER:
        return [later_keys(shown.judge), back]
    if view is View.MORE:
        return [*_more_keys(shown), back]
    later = shown.key_to(View.LATER, f"{words.PUT_OFF} Later") if shown.entry.is_open else None
    # Undo gets no row of its own, which would move the labels away from under the thumb.
    last = [later, shown.key_to(View.MORE, "More"), undo]
    return [[_way_out(shown), _not_in_sent(shown)], *outcome_keys(shown.judge), last]


def outcome_keys(button: Callable[[Outcome], Button]) -> list[Row]:
    positive, negative, *others = (Key(words.answer_name(o), button(o)) for o in Outcome)
    return [[positive._replace(style="success"), negative._replace(style="danger")], others]


def later_keys(button: Callable[[Choice], Button]) -> Row:
    return [Key(text, button(delay)) for delay, text in DELAYS.items()]


def void_keys(button: Callable[[Void], Button]) -> list[Key]:
    return [Key(words.answer_name(void), button(void)) for void in _VOIDS]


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
    size = max(at.size, 1)
    backlog = f"{at.due_total:,} due" if at.due_total > len(at.entry_ids) else None
    return dotted(f"{min(at.position, size)} of {size}", backlog)


def facts(thread: Thread, now: datetime) -> str:
    first, latest = thread.first, thread.latest
    skills = dict.fromkeys(skill for entry in thread.entries for skill in entry.skills)
    return dotted(
        inline(first.project or "", 30),
        first.surface,
        inline(", ".join(skills), 80),
        words.age(first.last_message_at, now),
        counted(latest.drafts, "draft") if latest.drafts > 1 else None,
    )


def excerpt(entry: Entry, *, folded: bool = False) -> str:
    text = entry.output or entry.summary
    # A folded quote shows only its first lines, which may be no more than a greeting.
    shown = text[:100] if _is_long(text, folded) else text
    adds_news = _bare(entry.summary)[:30] not in _bare(shown)
    return lines(
        f"<b>Asked:</b> {inline(entry.request, 100 if folded else 300)}" if entry.request else None,
        f"<b>Wrote:</b> {inline(entry.summary, 300)}" if adds_news else None,
        quote(markdown.render(text, _EXCERPT_LENGTH), folded=_is_long(text, folded)),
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
    if entry.answer:
        worth = f", worth <b>{entry.worth}</b>" if entry.worth else ""
        marked = f"Marked <b>{words.answer_name(entry.answer)}</b>{worth}."
        return f"{marked} Tap another answer to change it."
    last, has_reply = shown.thread.last_act, shown.reply or shown.thread.mail.reply
    if entry.due_at > shown.now and (not has_reply or (last and last.action is Act.LATER)):
        return f"{words.PUT_OFF} Due for review on {words.day(entry.due_at, shown.now)}."
    return None


def _follow_up(shown: Card) -> str:
    """Under what the first message was about, which a follow-up seldom says."""
    first, text = shown.thread.first, shown.message.output or shown.message.summary
    day = words.day(first.started_at, shown.now)
    return lines(
        f"<b>First, {day}:</b> {inline(gist(first.summary), 60)}",
        quote(markdown.render(text, _EXCERPT_LENGTH), folded=_is_long(text, folded=True)),
    )


def _is_long(text: str, folded: bool) -> bool:
    return len(text) > _FOLD_FROM or text.count("\n") > (3 if folded else 8)


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _notes(shown: Card) -> list[str]:
    """Without the reply that the card shows anyway."""
    reply = shown.reply
    notes = [n.value for n in shown.thread.notes if not (reply and n.value.endswith(reply.text))]
    latest = notes[-_NOTES_SHOWN:]
    is_cut = any(label(note, _NOTE_LENGTH) != label(note, 2 * _NOTE_LENGTH) for note in latest)
    hint = ["<i>More › Notes has the rest.</i>"] if is_cut or latest != notes else []
    return [*(f"📝 {inline(note, _NOTE_LENGTH)}" for note in latest), *hint]


def _undo_here(shown: Card) -> Key | None:
    act = shown.thread.last_act
    return Key(f"Undo {words.act_sign(act)}", shown.judge(Choice.UNDO)) if act else None


def _way_out(shown: Card) -> Key | None:
    """For a card that the person may not want to answer, and that is not the round's turn."""
    at, first = shown.at, shown.entry.thread
    if at is None:
        return Key("Not this one", Offer(reply=shown.reply.id)) if shown.reply else None
    members = at.card_of(first)
    is_turn = at.card is not None and at.card.first.id in {member.id for member in members}
    if is_turn and not members[1:]:
        return None
    text = f"‹ All {len(members):,}" if is_turn else "Go on with the round ›"
    return Key(text, Resume(round=at.id, near=first))


def _not_in_sent(shown: Card) -> Key | None:
    """When the mailbox was searched and has no trace of it, this is the likeliest answer."""
    is_missing = shown.evidence and shown.thread.mail.state is None and not shown.reply
    if not (is_missing and shown.entry.is_open):
        return None
    return Key(words.answer_name(Void.NEVER_SENT), shown.judge(Choice.NEVER_SENT))


def _more_keys(shown: Card) -> list[Row]:
    """What reads or corrects it, and then what answers or erases it."""
    entry, notes, round_id = shown.entry, len(shown.thread.notes), shown.where["round"]
    has_words = not entry.forgotten_at
    looking = [
        shown.key_to(View.FULL, "📄 Full text"),
        shown.key_to(View.NOTES, f"📝 Notes ({notes})") if notes else Key("📝 Note", shown.note),
        shown.key_to(View.THREAD, "🧵 Thread"),
        shown.key_to(View.TUNE, "⚙️ Adjust"),
        Key("✉️ What I sent", WhatISent(entry=shown.message.id)) if has_words else None,
        shown.key_to(View.WORTH, "💰 Worth") if entry.outcome is Outcome.POSITIVE else None,
        Key("🗂 Its batch", Batch(entry=entry.id)) if entry.batch and not shown.at else None,
        skip_key(shown.judge) if shown.at else None,
    ]
    forget = Key("🧽 Forget", Forget(entry=entry.id, round=round_id)) if has_words else None
    return [*_in_pairs(looking), *_in_pairs([*void_keys(shown.judge), forget]), _unsent(shown)]


def _in_pairs(keys: Row) -> list[Row]:
    return in_rows([key for key in keys if key], 2)


def _unsent(shown: Card) -> Row:
    """Never sent is the thread's answer, and would wipe out a first message that did go."""
    message = shown.message
    part = Part(entry=message.thread, round=shown.where["round"], message=message.id, unsent=True)
    return [Key("🚫 Only this follow-up is unsent", part)] if message.id != message.thread else []
