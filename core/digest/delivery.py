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
_LONGEST_BACKOFF_SECONDS = 1800
# After each send that may have arrived, the user has this long to show it by a tap.
_TIME_TO_TAP = (timedelta(minutes=10), timedelta(hours=6))


class Delivery(StrEnum):
    UNCONFIRMED = "unconfirmed"  # On its way, or no answer came: it may have arrived.
    UNSENT = "unsent"  # Known not to have arrived.
    SENT = "sent"
    REFUSED = "refused"  # Trying again cannot help until the user acts.
    PAUSED = "paused"


@dataclass(frozen=True)
class Digest:
    id: int
    attempt: int
    round: Round | None  # None if nothing is due.
    last_capture: datetime | None
    silent: bool  # A repeat of one that may have arrived must not ring the phone again.


def is_owed(app: App) -> bool:
    with app.ledger.read() as db:
        return _is_owed(_covering(db, app), app.now())


def claim(app: App) -> Digest | None:
    """Begin an attempt at the digest that is owed, if one is.

    The attempt is unconfirmed until it is settled, so a crash cannot make the phone ring twice.
    """
    now = app.now()
    with app.ledger.write() as db:
        row = _covering(db, app)
        if not _is_owed(row, now):
            return None
        row = row or _open(db, app)
        this = digests.update().filter_by(id=row.id)
        begun = rounds.load(db, row.round_id, now) if row.round_id else None
        is_tapped = bool(begun and begun.last)  # Then it did arrive.
        if is_tapped or paused_until(db, now):
            ending = Delivery.SENT if is_tapped else Delivery.PAUSED
            db.execute(this.values(state=ending, retry_at=None))
            return None
        first = begun if begun and begun.card else rounds.start(db, now)
        db.execute(
            this.values(
                state=Delivery.UNCONFIRMED,
                at=now,
                attempts=row.attempts + 1,
                unconfirmed=row.unconfirmed + 1,
                retry_at=next((now + wait for wait in _TIME_TO_TAP[row.unconfirmed :]), None),
                round_id=first and first.id,
            )
        )
        silent = row.unconfirmed > 0 or not first
        return Digest(row.id, row.attempts + 1, first, queries.last_capture(db), silent)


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
    """The user has started or unblocked the bot, so a digest that was refused can now arrive."""
    with app.ledger.write() as db:
        if (row := _covering(db, app)) and row.state == Delivery.REFUSED:
            this = digests.update().filter_by(id=row.id)
            db.execute(this.values(state=Delivery.UNSENT, retry_at=app.now(), detail=""))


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
    return row is None or (row.retry_at is not None and row.retry_at <= now)


def _open(db: sa.Connection, app: App) -> Row:
    blank = {"state": Delivery.UNSENT, "attempts": 0, "unconfirmed": 0, "detail": ""}
    insert = digests.insert().values(slot=_slot(app), at=app.now(), **blank)
    return db.execute(insert.returning(digests)).one()
