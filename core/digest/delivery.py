"""A digest each for the latest slot now past. The ledger, not a timer, says who is owed."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

import sqlalchemy as sa

from core.app import App
from core.digest import audience
from core.digest.audience import Chat, Recipient
from core.digest.schedule import latest_slot, next_slot
from core.errors import OutcomeError
from core.review import rounds
from core.review.rounds import Round
from core.store import state
from core.store.columns import Row
from core.store.engines import upsert
from core.store.tables import digests, owners
from core.team import Viewer

# A row dated further ahead than this was written by a wrong clock, and must not mute the bot.
_CLOCK_SLACK = timedelta(days=8)
_LONGEST_BACKOFF_SECONDS = 1800
# After each send that may have arrived, the user has this long to show it by a tap.
_TIME_TO_TAP = (timedelta(minutes=10), timedelta(hours=6))
_SHARED = Recipient(Chat(0), Viewer(None))  # For a caller that knows the chat itself.


class Delivery(StrEnum):
    UNCONFIRMED = "unconfirmed"  # On its way, or no answer came: it may have arrived.
    UNSENT = "unsent"  # Known not to have arrived.
    SENT = "sent"
    REFUSED = "refused"  # Trying again cannot help until the user acts.
    PAUSED = "paused"
    NEEDLESS = "needless"  # A group with nothing due, whose members have digests of their own.


@dataclass(frozen=True)
class Digest:
    id: int
    attempt: int
    round: Round | None  # None if nothing is due.
    is_repeat: bool  # Of one that may have arrived, so it must not ring the phone again.


@dataclass(frozen=True)
class Agenda:
    owed: list[Recipient]
    next_at: datetime  # When a digest or a retry is next owed. It is now, if one is owed already.


def agenda(app: App) -> Agenda:
    now = app.now()
    with app.ledger.read() as db:
        covering = _covering(db, app)
        rows = {to: covering.get(to.owner) for to in audience.recipients(db, app)}
    retries = [row.retry_at for row in rows.values() if row and row.retry_at]
    owed = [to for to, row in rows.items() if _is_owed(row, now)]
    slot = next_slot(app.settings.digest_cron, app.settings.zone, now)
    return Agenda(owed, now if owed else min([slot, *retries]))


def is_owed(app: App) -> bool:
    """Whether the shared digest is. A running bot would have sent it."""
    with app.ledger.read() as db:
        return _is_owed(_covering(db, app).get(None), app.now())


def claim(app: App, to: Recipient = _SHARED) -> Digest | None:
    """Begin an attempt at a digest, by default the shared one, if it is owed.

    The attempt is unconfirmed until it is settled, so a crash cannot make the phone ring twice.
    """
    now = app.now()
    with app.ledger.write() as db:
        row = _covering(db, app).get(to.owner)
        if not _is_owed(row, now):
            return None
        row = row or _open(db, app, to.owner)
        first, ending = _opening(db, app, row, to)
        if ending:
            db.execute(digests.update().filter_by(id=row.id).values(state=ending, retry_at=None))
            return None
        _attempt(db, row, first, now)
        return Digest(row.id, row.attempts + 1, first, is_repeat=row.unconfirmed > 0)


def settle(
    app: App, digest: Digest, delivery: Delivery, detail: str = "", flood_wait: float = 0
) -> None:
    """Record what is now known of an attempt."""
    wait = max(flood_wait, min(2 ** (digest.attempt - 1), _LONGEST_BACKOFF_SECONDS))
    known = {
        "state": delivery,
        "detail": detail,
        "unconfirmed": digests.c.unconfirmed - 1,
        "retry_at": app.now() + timedelta(seconds=wait) if delivery is Delivery.UNSENT else None,
    }
    with app.ledger.write() as db:
        db.execute(digests.update().filter_by(id=digest.id).values(known))


def retry_refused(app: App) -> None:
    """The user has started or unblocked the bot, so a digest that was refused can now arrive.

    With no viewer, the bot has started, and tries everyone again.
    """
    with app.ledger.write() as db:
        for owner, row in _covering(db, app).items():
            is_theirs = app.viewer is None or owner in {None, app.viewer.owner}
            if is_theirs and row.state == Delivery.REFUSED:
                this = digests.update().filter_by(id=row.id)
                db.execute(this.values(state=Delivery.UNSENT, retry_at=app.now(), detail=""))


def refusals(db: sa.Connection) -> dict[int | None, str]:
    """Telegram's reason for each latest digest that it refused, by owner."""
    latest = sa.select(sa.func.max(digests.c.id)).group_by(digests.c.owner)
    refused = digests.select().where(digests.c.id.in_(latest), digests.c.state == Delivery.REFUSED)
    return {row.owner: row.detail for row in db.execute(refused)}


def last_refusal(db: sa.Connection, owner: int | None = None) -> str | None:
    return refusals(db).get(owner)


def whose(db: sa.Connection, app: App) -> int | None:
    """The owner of the digest that this chat or terminal means. None is the shared digest."""
    person = app.viewer.owner if app.viewer else app.settings.owner
    return person if person and audience.has_own_digest(db, app, person) else None


def pause(app: App, until: datetime | None) -> datetime:
    """Of one's own digest only. None resumes. Returns the time of the next digest."""
    with app.ledger.write() as db:
        if owner := whose(db, app):
            upsert(db, owners, {"user_id": owner, "paused_until": until})
        else:
            state.put(db, state.Name.PAUSED_UNTIL, until and until.astimezone(UTC).isoformat())
        return next_digest(db, app)


def paused_until(db: sa.Connection, now: datetime, owner: int | None = None) -> datetime | None:
    if owner:
        until = db.scalar(sa.select(owners.c.paused_until).filter_by(user_id=owner))
    else:
        stored = state.get(db, state.Name.PAUSED_UNTIL)
        until = stored and datetime.fromisoformat(stored)
    return until if until and until > now else None


def paused_chats(app: App) -> set[Chat]:
    with app.ledger.read() as db:
        everyone = audience.recipients(db, app)
        return {to.chat for to in everyone if paused_until(db, app.now(), to.owner)}


def next_digest(db: sa.Connection, app: App) -> datetime:
    until = paused_until(db, app.now(), whose(db, app))
    start = until - timedelta(seconds=1) if until else app.now()
    return next_slot(app.settings.digest_cron, app.settings.zone, start)


def _slot(app: App) -> datetime:
    return latest_slot(app.settings.digest_cron, app.settings.zone, app.now())


def _covering(db: sa.Connection, app: App) -> dict[int | None, Row]:
    """Any digest since the slot covers it, so a new time zone or a clock set back adds none."""
    since_slot = digests.c.at.between(_slot(app), app.now() + _CLOCK_SLACK)
    rows = db.execute(digests.select().where(since_slot).order_by(digests.c.id))
    return {row.owner: row for row in rows}


def _is_owed(row: Row | None, now: datetime) -> bool:
    return row is None or (row.retry_at is not None and row.retry_at <= now)


def _open(db: sa.Connection, app: App, owner: int | None) -> Row:
    blank = {"state": Delivery.UNSENT, "attempts": 0, "unconfirmed": 0, "detail": ""}
    insert = digests.insert().values(slot=_slot(app), at=app.now(), owner=owner, **blank)
    return db.execute(insert.returning(digests)).one()


def _opening(
    db: sa.Connection, app: App, row: Row, to: Recipient
) -> tuple[Round | None, Delivery | None]:
    """The round to show, if anything is due, or else why this digest is not to be sent."""
    now = app.now()
    begun = _begun(db, row, now, to.viewer)
    if begun and begun.last:  # It has been tapped, so it did arrive.
        return None, Delivery.SENT
    if paused_until(db, now, to.owner):
        return None, Delivery.PAUSED
    if begun and begun.card:
        return begun, None
    first = rounds.start(db, now, to.viewer, only_own=to.owner is not None)
    is_needless = not first and to.chat.is_group and audience.recipients(db, app) != [to]
    return first, Delivery.NEEDLESS if is_needless else None


def _begun(db: sa.Connection, row: Row, now: datetime, viewer: Viewer) -> Round | None:
    """The round of an earlier attempt, unless the digest has since moved to another's chat."""
    try:
        return rounds.load(db, row.round_id, now, viewer) if row.round_id else None
    except OutcomeError:
        return None


def _attempt(db: sa.Connection, row: Row, first: Round | None, now: datetime) -> None:
    attempt = {
        "state": Delivery.UNCONFIRMED,
        "at": now,
        "attempts": row.attempts + 1,
        "unconfirmed": row.unconfirmed + 1,
        "retry_at": next((now + wait for wait in _TIME_TO_TAP[row.unconfirmed :]), None),
        "round_id": first and first.id,
    }
    db.execute(digests.update().filter_by(id=row.id).values(attempt))
