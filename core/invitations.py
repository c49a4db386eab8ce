"""One-time links that admit a person, and make them the owner of the machine that printed it."""

import hashlib
import secrets
from contextlib import suppress
from datetime import datetime, timedelta
from enum import Enum, auto

import sqlalchemy as sa

from core import team
from core.files import write_atomically
from core.home import Home
from core.settings import save_setting
from core.store.ledger import Ledger
from core.store.tables import invitations

LIFE = timedelta(hours=1)


class Flaw(Enum):
    """Why a link admits nobody."""

    USED = auto()
    EXPIRED = auto()
    WRONG = auto()


def issue(home: Home, ledger: Ledger, now: datetime) -> str:
    """The code for a new link. It cancels this machine's earlier one, if that is still open."""
    code = secrets.token_urlsafe(18)
    with ledger.write() as db:
        db.execute(invitations.delete().filter_by(code_hash=_awaited(home), used_by=None))
        terms = {"expires_at": now + LIFE, "machine_id": home.machine_id}
        db.execute(invitations.insert().values(code_hash=_hash(code), **terms))
        write_atomically(home.invitation, _hash(code).encode())
    return code


def use(db: sa.Connection, code: str, user_id: int, now: datetime) -> Flaw | None:
    row = db.execute(invitations.select().filter_by(code_hash=_hash(code))).one_or_none()
    if row is None:
        return Flaw.WRONG
    if row.used_by is not None:
        return Flaw.USED
    if row.expires_at <= now:
        return Flaw.EXPIRED
    db.execute(invitations.update().filter_by(code_hash=row.code_hash).values(used_by=user_id))
    if row.machine_id:
        team.hand_over(db, row.machine_id, user_id)
    return None


def adopt_owner(home: Home, ledger: Ledger, now: datetime) -> int | None:
    """Once this machine's link has been opened, save who opened it as the owner, and say who."""
    if not (awaited := _awaited(home)):
        return None
    with ledger.read() as db:
        row = db.execute(invitations.select().filter_by(code_hash=awaited)).one_or_none()
    owner: int | None = row.used_by if row else None
    # With a settings file that can't be written, the next run finds the same owner here.
    with suppress(OSError):
        if owner:
            save_setting(home, "owner", str(owner))
        if owner or (row and row.expires_at + LIFE < now):  # The bot's clock may be behind ours.
            home.invitation.unlink()
    return owner


def opener(ledger: Ledger, code: str) -> int | None:
    with ledger.read() as db:
        user: int | None = db.scalar(
            sa.select(invitations.c.used_by).filter_by(code_hash=_hash(code))
        )
    return user


def _awaited(home: Home) -> str:
    try:
        return home.invitation.read_text(errors="replace").strip()
    except FileNotFoundError:
        return ""


def _hash(code: str) -> str:
    """A backup holds no link that works."""
    return hashlib.sha256(code.encode()).hexdigest()
