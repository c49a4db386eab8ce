"""A round: up to ten cards, shown one after another. A card is a due thread, or a batch's."""

import uuid
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from datetime import datetime, timedelta
from functools import cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from core.app import App
from core.entries import loading, queries
from core.entries.evidence import MailState
from core.entries.history import Act, Review, Thread, standing
from core.entries.loading import IDS
from core.entries.model import Outcome, Void
from core.entries.visibility import visible
from core.errors import OutcomeError
from core.review import answers, predictions
from core.review.answers import Answer
from core.scoring.comparison import WinRate
from core.store.columns import Row
from core.store.tables import entries, reviews, rounds
from core.surfaces import Surface
from core.team import Viewer

ROUND_SIZE = 10
_ENOUGH_ENTRIES = 500  # Each tap reads a round's entries, so no card is added past this many.
_SUMMARIES_KEPT_TRUE = 20
_FRESH = timedelta(days=7)
_SITTING = timedelta(hours=12)  # A skipped entry waits this long behind the others.

_ROUND = rounds.select().where(rounds.c.id == sa.bindparam("round"))


class LastAct(NamedTuple):
    entry_id: int
    revision: int
    review: Review


@dataclass(frozen=True)
class Member:
    """As much of a thread as its batch's card lists."""

    id: int
    revision: int
    recipient: str | None
    summary: str
    messages: int
    has_reply: bool
    answer: Outcome | Void | None
    act: Review | None  # What this round has said about it, if that stands.
    is_left: bool


@dataclass(frozen=True)
class Round:
    id: int
    entry_ids: list[int]  # The first entry of each thread.
    due_total: int  # When the round began.
    last: LastAct | None  # What Undo would take back.
    card: Thread | None  # The first that is left, or None when the round is over.
    cards: Sequence[Sequence[Member]]
    usual: Mapping[str, WinRate]  # By surface.
    won: Thread | None  # The last answer's, if that made it a win by itself.
    mail_read_until: datetime | None  # Read along with the rest, to spare each tap a transaction.

    @property
    def size(self) -> int:
        """Without the cards that were settled elsewhere, as by the mailbox's Confirm."""
        return sum(any(member.is_left or member.act for member in card) for card in self.cards)

    @property
    def position(self) -> int:
        return self.size - sum(any(member.is_left for member in card) for card in self.cards) + 1

    def answered_with(self, entry_id: int) -> list[Member]:
        """The entry and any others that the same tap answered."""
        card = self.card_of(entry_id)
        step = next((m.act.step for m in card if m.id == entry_id and m.act), None)
        return [m for m in card if m.id == entry_id or (step and m.act and m.act.step == step)]

    def card_of(self, entry_id: int) -> Sequence[Member]:
        return next((card for card in self.cards if entry_id in {m.id for m in card}), ())


class Shown(NamedTuple):
    message_id: int
    round: Round


def resume_or_start(app: App) -> Round | None:
    """None if nothing is due."""
    now, owner = app.now(), app.viewer and app.viewer.owner
    with app.ledger.write() as db:
        for whose in dict.fromkeys([owner, None]):
            latest = db.scalar(sa.select(sa.func.max(rounds.c.id)).filter_by(owner=whose))
            if latest and (unfinished := load(db, latest, now, app.viewer)).card:
                return unfinished
        return start(db, now, app.viewer)


def start(
    db: sa.Connection, now: datetime, viewer: Viewer | None = None, *, only_own: bool = False
) -> Round | None:
    """`only_own` leaves out the entries without an owner, which the shared digest asks about."""
    due = queries.is_due(now) & visible(viewer)
    if only_own:
        due &= entries.c.owner.is_not(None)
    skipped = sa.select(reviews.c.entry_id).where(
        reviews.c.action == Act.SKIP, reviews.c.at > now - _SITTING
    )
    chosen = _first_cards(db, due & entries.c.id.not_in(skipped), now) or _first_cards(db, due, now)
    if not chosen:
        return None
    surfaces = {Surface(row.surface) for row in chosen}
    insert = rounds.insert().values(
        started_at=now,
        entry_ids=[row.id for row in chosen],
        due_total=queries.count(db, due),
        owner=viewer.owner if viewer and any(row.owner for row in chosen) else None,
        usual={
            s: astuple(rate) for s in surfaces if (rate := predictions.usual(db, s, now, viewer))
        },
    )
    return _as_it_stands(db, db.execute(insert.returning(rounds)).one(), now, viewer)


def show(app: App, round_id: int) -> Round:
    with app.ledger.read() as db:
        return load(db, round_id, app.now(), app.viewer)


def load(db: sa.Connection, round_id: int, now: datetime, viewer: Viewer | None = None) -> Round:
    return _as_it_stands(db, _row(db, round_id, viewer), now, viewer)


def answer(app: App, round_id: int, given: Answer, reviewer: str) -> tuple[int, Round]:
    """Returns how many entries it changed, and the round after it. Undo takes a whole step."""
    now = app.now()
    with app.ledger.write() as db:
        row = _row(db, round_id, app.viewer)
        steps = [replace(given, round_id=round_id)]
        if given.action is Act.UNDO:
            step = _as_it_stands(db, row, now, app.viewer).answered_with(given.entry_id)
            if (given.entry_id, given.revision) in {(m.id, m.revision) for m in step}:
                steps = [Answer(m.id, Act.UNDO, "", m.revision, round_id) for m in step]
        changed = sum(answers.apply(db, one, reviewer, now, app.viewer) for one in steps)
        return changed, _as_it_stands(db, row, now, app.viewer)


def answer_batch(app: App, round_id: int, given: Answer, reviewer: str) -> tuple[int, Round]:
    """The same, for all that are left on the entry's card.

    `given.revision` is the highest that the card showed. An entry past it has changed since.
    """
    now, step = app.now(), f"batch:{uuid.uuid4().hex}"
    with app.ledger.write() as db:
        row = _row(db, round_id, app.viewer)
        members = _as_it_stands(db, row, now, app.viewer).card_of(given.entry_id)
        seen = [m for m in members if m.is_left and m.revision <= (given.revision or 0)]
        each = (Answer(m.id, given.action, given.value, round_id=round_id) for m in seen)
        answers.apply_all(db, each, step, reviewer, now)
        return len(seen), _as_it_stands(db, row, now, app.viewer)


def keep_place(app: App, round_id: int, chat_id: int, message_id: int) -> None:
    """Remember which message shows the round's summary, so that it can be kept true."""
    with app.ledger.write() as db:
        this = rounds.update().filter_by(id=round_id)
        db.execute(this.values(chat_id=chat_id, message_id=message_id))


def summarised(app: App, entry_id: int, chat_id: int) -> list[Shown]:
    """The recent rounds whose summaries, in this chat, count the entry."""
    recent = rounds.select().filter_by(chat_id=chat_id).order_by(rounds.c.id.desc())
    with app.ledger.read() as db:
        return [
            Shown(row.message_id, _as_it_stands(db, row, app.now(), app.viewer))
            for row in db.execute(recent.limit(_SUMMARIES_KEPT_TRUE)).all()
            if entry_id in row.entry_ids
        ]


def _first_cards(db: sa.Connection, which: sa.ColumnElement[bool], now: datetime) -> list[Row]:
    """Card by card, the oldest first. But this week's do not wait behind a backlog."""
    columns = entries.c["id", "batch", "owner", "surface"]
    oldest = sa.select(*columns).where(which).order_by(*queries.OLDEST_FIRST).limit(_ENOUGH_ENTRIES)
    rows = db.execute(oldest).all()
    if _by_card(rows)[ROUND_SIZE:]:
        fresh = db.execute(oldest.where(entries.c.due_at > now - _FRESH)).all()
        rows = list(dict.fromkeys([*fresh, *rows]))
    cards = _by_card(rows)[:ROUND_SIZE]
    chosen: list[Row] = []
    for first, *_ in cards:
        mates = sa.select(*columns).where(which).filter_by(batch=first.batch).order_by(entries.c.id)
        if len(chosen) < _ENOUGH_ENTRIES:
            chosen += db.execute(mates).all() if first.batch else [first]
    return chosen


def _by_card(rows: Sequence[Row]) -> list[list[Row]]:
    cards = defaultdict(list)
    for row in rows:
        cards[row.batch or row.id].append(row)
    return list(cards.values())


def _row(db: sa.Connection, round_id: int, viewer: Viewer | None) -> Row:
    row = db.execute(_ROUND, {"round": round_id}).one_or_none()
    if row is None or (viewer and row.owner not in {None, viewer.owner}):
        raise OutcomeError("That round is not in the ledger. Send /review for a new one.")
    return row


def _as_it_stands(db: sa.Connection, row: Row, now: datetime, viewer: Viewer | None) -> Round:
    found = {one.id: one for one in db.execute(_states(viewer), {"ids": row.entry_ids, "now": now})}
    states = [found[entry] for entry in row.entry_ids if entry in found]
    history = loading.reviews_of(db, [state.id for state in states if state.revision])
    cards = [[_member(s, history[s.id], row.id) for s in card] for card in _by_card(states)]
    members = [member for card in cards for member in card]
    turn = next((member.id for member in members if member.is_left), 0)
    acts = [LastAct(member.id, member.revision, member.act) for member in members if member.act]
    last = max(acts, key=lambda act: act.review.id, default=None)
    is_won = last and last.review.value == Outcome.POSITIVE and not last.review.step
    won = last.entry_id if last and is_won else 0
    shown = {one.first.id: one for one in loading.threads(db, [turn, won])}
    return Round(
        id=row.id,
        entry_ids=[member.id for member in members],
        due_total=row.due_total,
        last=last,
        card=shown.get(turn),
        cards=cards,
        won=shown.get(won),
        mail_read_until=states[0].mail_read_until if states else None,
        usual={surface: WinRate(*rate) for surface, rate in (row.usual or {}).items()},
    )


@cache
def _states(viewer: Viewer | None) -> sa.Select[*tuple[Any, ...]]:
    return sa.select(
        *entries.c["id", "revision", "batch", "recipient", "summary", "messages"],
        *entries.c["heard", "outcome", "void"],
        queries.is_due(sa.bindparam("now")).label("is_due"),
        queries.mail_read_until(viewer).label("mail_read_until"),
    ).where(entries.c.id.in_(IDS), loading.IS_FIRST, visible(viewer))


def _member(state: Row, history: list[Review], round_id: int) -> Member:
    act = next((act for act in standing(history)[-1:] if act.round_id == round_id), None)
    said = Outcome(state.outcome) if state.outcome else state.void and Void(state.void)
    return Member(
        id=state.id,
        revision=state.revision,
        recipient=state.recipient,
        summary=state.summary,
        messages=state.messages,
        has_reply=state.heard == MailState.REPLIED,
        answer=said,
        act=act,
        is_left=bool(state.is_due) and act is None,
    )
