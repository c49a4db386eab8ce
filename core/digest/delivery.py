"""One digest for the latest slot that has passed. The ledger, not a timer, says if it is owed."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

import sqlalchemy as sa

from core.app import App
from core.digest.schedule import latest_slot, next_slot
from core.entries import queries, rounds
from core.entries.rounds import Round
from core.store import state
from core.store.columns import Row
from core.store.tables import digests

# A row dated further ahead than this was written by a wrong clock, and must not mute the bot.
_CLOCK_SLACK = timedelta(days=8)
_FIRST_RETRY = timedelta(seconds=5)
_LONGEST_RETRY = timedelta(minutes=30)
_TIME_TO_TAP = timedelta(minutes=10)


class Delivery(StrEnum):
    UNSENT = "unsent"  # Being sent, or to be tried again.
    UNCONFIRMED = "unconfirmed"  # Telegram went quiet after taking it, so it may have arrived.
    SENT = "sent"
    REFUSED = "refused"  # Trying again cannot help until the user acts.
    PAUSED = "paused"


@dataclass(frozen=True)
class Digest:
    id: int
    round: Round | None  # None if nothing is due.
    last_capture: datetime | None
    silent: bool  # A repeat of one that may have arrived must not ring the phone again.


def is_owed(app: App) -> bool:
    with app.ledger.read() as db:
        return _is_owed(_covering(db, app), app.now())


def claim(app: App) -> Digest | None:
    """Begin an attempt at the digest that is owed, if one is."""
    now = app.now()
    with app.ledger.write() as db:
        earlier = _covering(db, app)
        if not _is_owed(earlier, now):
            return None
        digest_id = earlier.id if earlier else _open(db, app)
        this = digests.update().filter_by(id=digest_id)
        if paused_until(db, now):
            db.execute(this.values(state=Delivery.PAUSED))
            return None
        begun = rounds.load(db, earlier.round_id, now) if earlier and earlier.round_id else None
        if begun and begun.last:  # Someone has tapped it, so it did arrive.
            db.execute(this.values(state=Delivery.SENT))
            return None
        first = begun if begun and begun.card else rounds.start(db, now)
        db.execute(
            this.values(at=now, attempts=digests.c.attempts + 1, round_id=first and first.id)
        )
        repeat = bool(earlier and earlier.state == Delivery.UNCONFIRMED)
        return Digest(digest_id, first, queries.last_capture(db), silent=repeat or not first)


def settle(app: App, digest: Digest, delivery: Delivery, detail: str = "") -> None:
    with app.ledger.write() as db:
        db.execute(digests.update().filter_by(id=digest.id).values(state=delivery, detail=detail))


def retry_refused(app: App) -> None:
    """The user has started or unblocked the bot, so a digest that was refused can now arrive."""
    with app.ledger.write() as db:
        if (row := _covering(db, app)) and row.state == Delivery.REFUSED:
            this = digests.update().filter_by(id=row.id)
            db.execute(this.values(state=Delivery.UNSENT, attempts=0, detail=""))


def last_refusal(db: sa.Connection) -> str | None:
    row = db.execute(digests.select().order_by(digests.c.id.desc()).limit(1)).one_or_none()
    return row.detail if row and row.state == Delivery.REFUSED else None


def pause(app: App, until: datetime | None) -> datetime:
    """None resumes. Returns the time of the next digest."""
    with app.ledger.write() as db:
        state.put(db, state.Name.PAUSED_UNTIL, until and until.astimezone(UTC).isoformat())
        return next_digest(db, app)


def paused_until(db: sa.Connection, now: datetime) -> datetime | None:
    stored = state.get(db, state.Name.PAUSED_UNTIL)
    until = datetime.fromisoformat(stored) if stored else now
    return until if until > now else None


def next_digest(db: sa.Connection, app: App) -> datetime:
    until = paused_until(db, app.now())
    start = until - timedelta(seconds=1) if until else app.now()
    return next_slot(app.settings.digest_cron, app.settings.zone, start)


def _slot(app: App) -> datetime:
    return latest_slot(app.settings.digest_cron, app.settings.zone, app.now())


def _covering(db: sa.Connection, app: App) -> Row | None:
    """Any digest since the slot covers it, so a new time zone or a clock set back adds none."""
    since_slot = digests.c.at.between(_slot(app), app.now() + _CLOCK_SLACK)
    query = digests.select().where(since_slot).order_by(digests.c.id.desc()).limit(1)
    return db.execute(query).one_or_none()


def _is_owed(row: Row | None, now: datetime) -> bool:
    if row is None:
        return True
    if row.state == Delivery.UNCONFIRMED:
        return bool(abs(now - row.at) >= _TIME_TO_TAP)
    wait = min(_FIRST_RETRY * (2 ** min(row.attempts, 10) // 2), _LONGEST_RETRY)
    return bool(row.state == Delivery.UNSENT and abs(now - row.at) >= wait)


def _open(db: sa.Connection, app: App) -> int:
    blank = {"state": Delivery.UNSENT, "attempts": 0, "detail": ""}
    insert = digests.insert().values(slot=_slot(app), at=app.now(), **blank)
    return int(db.execute(insert.returning(digests.c.id)).scalar_one())
