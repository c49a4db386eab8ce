"""A round's present card. A batch is one card, which lists its messages by recipient."""

from collections.abc import Sequence
from datetime import datetime

from rapidfuzz import fuzz

from bot.review import card
from bot.review.buttons import Choice, JudgeBatch, Resume, Show, View
from bot.review.card import Card
from bot.screens import words
from bot.screens.screen import Key, Row, Screen, dotted, in_rows, inline, label, lines, screen
from core.entries.model import Entry
from core.review.rounds import Member, Round

PAGE = 8

_ALIKE = 70  # Per cent of two summaries' characters.


def current(at: Round, now: datetime, near: int | None = None, view: View = View.CARD) -> Screen:
    """Of a round that is not over. A batch opens at `near`, or else at the first that is left."""
    assert at.card
    members = at.card_of(at.card.id)
    if not members[1:]:
        return card.card(Card(at.card, now, at, at.usual.get(at.card.surface)))
    ids = [member.id for member in members]
    start = ids.index(near if near in ids else at.card.id) // PAGE * PAGE
    here = Resume(round=at.id, near=ids[start])
    choosers = _choosers(here, members, start) if view is View.CARD else []
    return screen(
        lines(_heading(at, members), card.facts(at.card, now)),
        _listing(at.card, members, start),
        card.usually(at.card, at.usual.get(at.card.surface)),
        _reach(members),
        card.LEGEND if at.position == 1 and view is View.CARD else None,
        keys=[*choosers, *_answers(at, here, view)],
    )


def _heading(at: Round, members: Sequence[Member]) -> str:
    return dotted(f"<b>{card.QUESTION}</b> {card.progress(at)}", words.messages(len(members)))


def _listing(first: Entry, members: Sequence[Member], start: int) -> str:
    """Of messages from one template, one stands for all."""
    page = members[start : start + PAGE]
    are_alike = all(m.recipient and fuzz.ratio(m.summary, first.summary) >= _ALIKE for m in page)
    place = (
        f"<i>{start + 1}–{start + len(page)} of {len(members):,}</i>" if members[PAGE:] else None
    )
    if are_alike:
        names = ", ".join(map(_name, page))
        return lines(f"<b>To:</b> {names}", place, card.excerpt(first, folded=True))
    return lines(
        f"<b>Asked:</b> {inline(first.request, 300)}" if first.request else None,
        *(f"{_sign(m) or '•'} <b>{_name(m)}</b> · {inline(m.summary, 50)}" for m in page),
        place,
    )


def _name(member: Member) -> str:
    return inline(words.name_of(member.recipient, f"#{member.id}"), 40)


def _sign(member: Member) -> str:
    if member.answer:
        return words.SIGNS[member.answer]
    if member.act:
        return words.act_sign(member.act)
    return "" if member.is_left else words.PUT_OFF


def _reach(members: Sequence[Member]) -> str:
    left = sum(member.is_left for member in members)
    if left == len(members):
        whom = "both" if left == 2 else f"all {left:,}"
    else:
        whom = f"the {'one' if left == 1 else f'{left:,}'} still open"
    return f"Tap a name to answer it alone. An answer below goes to <b>{whom}</b>."


def _choosers(here: Resume, members: Sequence[Member], start: int) -> list[Row]:
    def opener(member: Member) -> Key:
        name = words.name_of(member.recipient, member.summary)
        show = Show(entry=member.id, round=here.round, view=View.CARD)
        return Key(label(f"{_sign(member)} {name}", 22), show)

    def turner(text: str, first: int) -> Key | None:
        is_there = 0 <= first < len(members)
        return Key(text, Resume(round=here.round, near=members[first].id)) if is_there else None

    return [
        *in_rows([opener(member) for member in members[start : start + PAGE]], 2),
        [turner("‹ Previous", start - PAGE), turner("Next ›", start + PAGE)],
    ]


def _answers(at: Round, here: Resume, view: View) -> list[Row]:
    revision = max(member.revision for member in at.card_of(here.near) if member.is_left)

    def judge(choice: str) -> JudgeBatch:
        return JudgeBatch(entry=here.near, revision=revision, round=at.id, choice=Choice(choice))

    def key_to(other: View, text: str) -> Key:
        return Key(text, here.model_copy(update={"view": other}))

    back = [key_to(View.CARD, "‹ Back"), card.undo_key(at)]
    if view is View.LATER:
        return [card.later_keys(judge), back]
    if view is View.MORE:
        return [[card.skip_key(judge)], card.void_keys(judge), back]
    later, more = key_to(View.LATER, f"{words.PUT_OFF} Later"), key_to(View.MORE, "More")
    return [*card.outcome_keys(judge), [later, more, card.undo_key(at)]]
