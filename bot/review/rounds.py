"""A batch's card, what flashes up after an answer, and clearing a backlog."""

from collections.abc import Sequence
from datetime import datetime

from rapidfuzz import fuzz

from bot.finding.buttons import Among
from bot.mail.wording import NOT_FOUND
from bot.review import card
from bot.review.buttons import Choice, Judge, JudgeBatch, MarkOld, Resume, Show, StartReview, View
from bot.screens import markdown, words
from bot.screens.screen import Key, Row, Screen, dotted, in_rows, inline, label, lines, screen
from core.entries.history import Act, Thread
from core.entries.model import Entry, Void, gist
from core.entries.queries import OLD_AFTER
from core.review.rounds import Member, Round
from core.text import counted

PAGE = 6  # With more, a phone's screen no longer shows the heading above the keys.
OUT_OF_DATE = "That card was out of date, so nothing changed."

_ALIKE = 70  # Per cent of two summaries' characters.
_SHORT_NAME = 12  # Three of these fit a row of keys.


def batch(
    at: Round, thread: Thread, now: datetime, near: int | None, view: View, is_unsent: bool
) -> Screen:
    """It lists its threads by recipient, and opens at `near`, or else at `thread`."""
    first = thread.first
    members = at.card_of(first.id)
    ids = [member.id for member in members]
    start = ids.index(near if near in ids else first.id) // PAGE * PAGE
    here = Resume(round=at.id, near=ids[start])
    heading = dotted(f"<b>{card.QUESTION}</b> {card.progress(at)}", _size(members))
    is_asking = view is View.CARD
    return screen(
        lines(heading, card.facts(thread, now)),
        _listing(first, members[start : start + PAGE]),
        lines(
            NOT_FOUND if is_unsent else _replied(members),
            _reach(members),
            card.legend(first.surface) if is_asking else None,
        ),
        keys=[
            *(_choosers(here, members, start) if is_asking else ()),
            *_answers(at, here, view, is_unsent),
        ],
        on_reply=Among(entry=first.id),
    )


def sign(member: Member) -> str:
    if member.answer:
        return words.SIGNS[member.answer]
    if member.act:
        return words.act_sign(member.act)
    if member.is_left:
        return "💬" if member.has_reply else ""
    return words.PUT_OFF


def saved(button: Judge | JudgeBatch, changed: int = 1) -> str:
    is_named = changed == 1 and isinstance(button, Judge)
    what = f"#{button.entry}" if is_named else words.messages(changed)
    if button.choice in card.DELAYS:
        return f"{what}: put off by {card.DELAYS[button.choice]}."
    if button.choice in words.SIGNS:
        return f"{what}: {words.answer_name(button.choice)}"
    return f"{what}: {'answer taken back' if button.choice is Choice.UNDO else 'skipped for now'}."


def not_saved(button: Judge, thread: Thread, now: datetime) -> str:
    first = thread.first
    if not first.is_open:
        return "Already answered. Nothing changed."
    since = {act.action for act in thread.history if act.revision > button.revision}
    when = f" It is due again on {words.day(first.due_at, now)}." if first.due_at > now else ""
    if Act.REWORDED in since:
        return f"Not saved: your agent has reworded #{button.entry} since that card.{when}"
    if Act.REGROUPED in since:
        return f"Not saved: the thread of #{button.entry} has changed since that card.{when}"
    return OUT_OF_DATE


def mark_old_key(old: int, now: datetime) -> Row:
    text = f"🧹 Mark {counted(old, 'old one')} unknown"
    return [Key(text, MarkOld(offered=int(now.timestamp() * 1000)))] if old else []


def marked_old(number: int, button: MarkOld) -> Screen:
    entries = counted(number, "entry", "entries")
    if button.undo:
        return screen(f"Reopened {entries}.", keys=[[Key("▶️ Review", StartReview())]])
    return screen(
        f"Marked {entries} unknown, each over {OLD_AFTER.days} days overdue. No score moved.",
        keys=[
            [Key("↩️ Undo", MarkOld(offered=button.offered, undo=True)) if number else None],
            [Key("▶️ Review the rest", StartReview())],
        ],
    )


def _size(members: Sequence[Member]) -> str:
    has_follow_ups = any(member.messages > 1 for member in members)
    return counted(len(members), "thread" if has_follow_ups else "message")


def _listing(first: Entry, page: Sequence[Member]) -> str:
    """Of messages from one template, one stands for all."""
    if all(
        m.recipient and fuzz.ratio(gist(m.summary), gist(first.summary)) >= _ALIKE for m in page
    ):
        sample = card.quote(markdown.render(first.output or first.summary, 1_000), folded=True)
        return lines(f"<b>To:</b> {', '.join(map(_name, page))}", sample)
    return lines(*(f"{sign(m) or '•'} <b>{_name(m)}</b> · {_about(m)}" for m in page))


def _name(member: Member) -> str:
    name = inline(words.name_of(member.recipient, f"#{member.id}"), 24)
    return name if member.messages == 1 else f"{name} ({member.messages})"


def _about(member: Member) -> str:
    """What the name leaves of one line."""
    return inline(gist(member.summary), max(12, 36 - len(_name(member))))


def _replied(members: Sequence[Member]) -> str | None:
    """Of any page, so that one answer for all does not pass over a reply."""
    names = [_name(member) for member in members if member.is_left and member.has_reply]
    others = " and others" if names[PAGE:] else ""
    return f"💬 <b>Replied:</b> {', '.join(names[:PAGE])}{others}" if names else None


def _reach(members: Sequence[Member]) -> str:
    left = sum(member.is_left for member in members)
    if left == len(members):
        whom = "both" if left == 2 else f"all {left:,}"
    else:
        whom = f"the {'one' if left == 1 else f'{left:,}'} still open"
    return f"Tap a name, or answer for <b>{whom}</b>."


def _choosers(here: Resume, members: Sequence[Member], start: int) -> list[Row]:
    def opener(member: Member) -> Key:
        name = words.name_of(member.recipient, member.summary)
        show = Show(entry=member.id, round=here.round, view=View.CARD)
        return Key(label(f"{sign(member)} {name}", 22), show)

    def turner(text: str, first: int) -> Key | None:
        if not 0 <= first < len(members):
            return None
        span = f"{first + 1}–{min(first + PAGE, len(members))}"
        return Key(text.format(span), Resume(round=here.round, near=members[first].id))

    openers = [opener(member) for member in members[start : start + PAGE]]
    return [
        *in_rows(openers, 3 if all(len(key.text) <= _SHORT_NAME for key in openers) else 2),
        [turner("‹ Previous {}", start - PAGE), turner("Next {} ›", start + PAGE)],
    ]


def _answers(at: Round, here: Resume, view: View, is_unsent: bool) -> list[Row]:
    revision = max(member.revision for member in at.card_of(here.near) if member.is_left)

    def judge(choice: str) -> JudgeBatch:
        return JudgeBatch(entry=here.near, revision=revision, round=at.id, choice=Choice(choice))

    def key_to(other: View, text: str) -> Key:
        return Key(text, here.model_copy(update={"view": other}))

    back = [key_to(View.CARD, "‹ Back"), card.undo_key(at)]
    if view is View.LATER:
        return [card.later_keys(judge), back]
    if view is View.MORE:
        return [*in_rows([*card.void_keys(judge), card.skip_key(judge)], 2), back]
    later, more = key_to(View.LATER, f"{words.PUT_OFF} Later"), key_to(View.MORE, "More")
    unsent = Key(words.answer_name(Void.NEVER_SENT), judge(Void.NEVER_SENT)) if is_unsent else None
    return [[unsent], *card.outcome_keys(judge), [later, more, card.undo_key(at)]]
