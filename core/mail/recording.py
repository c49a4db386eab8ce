"""Keeping evidence: masked, cut to size, and once however often it is found."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from itertools import dropwhile

import sqlalchemy as sa

from core.app import App
from core.drafts.find.lines import Role, read_line
from core.entries import loading
from core.entries.evidence import Evidence, EvidenceKind, MailState, Witness
from core.entries.model import Entry
from core.errors import OutcomeError
from core.mail.bookmark import key_of
from core.mail.text import without_quotes
from core.redaction import redact
from core.store.tables import entries, evidence
from core.threads import derived

MAX_TEXT = 20_000  # Characters of a message.
_MAX_HEADER = 1_000
_KINDS = {
    MailState.SENT: EvidenceKind.SENT,
    MailState.REPLIED: EvidenceKind.REPLY,
    MailState.BOUNCED: EvidenceKind.BOUNCE,
}
_IS_WANTED = sa.select(entries.c.id).where(
    entries.c.id == sa.bindparam("entry"),
    entries.c.forgotten_at.is_(None),
    ~sa.exists().where(evidence.c.entry_id == entries.c.id, evidence.c.key == sa.bindparam("key")),
)


def suggest(app: App, entry_id: int, state: MailState, text: str = "") -> Entry:
    """An agent's word on a mailbox or channel that only it can reach."""
    return _tell(app, entry_id, _KINDS[state], Witness.AGENT, text)


def what_i_sent(app: App, entry_id: int, text: str) -> Entry:
    if not text.strip():
        raise OutcomeError("That message has no text. Paste what you sent.")
    return _tell(app, entry_id, EvidenceKind.SENT, Witness.PERSON, text)


def file_was_edited(app: App, entry_id: int, text: str) -> Entry:
    return _tell(app, entry_id, EvidenceKind.EDIT, Witness.FILE, text)


def made_safe(found: Evidence) -> Evidence:
    """Masking is slow, so it is done before the transaction."""
    return replace(
        found,
        text=redact(found.text.strip(), MAX_TEXT),
        person=redact(found.person, _MAX_HEADER),
        subject=redact(found.subject, _MAX_HEADER),
    )


def record(db: sa.Connection, found: Iterable[Evidence], now: datetime) -> list[Evidence]:
    """Returns what was not known yet. A thread's due date follows its messages."""
    new = [one for one in found if _insert(db, one, now)]
    for entry_id in {one.entry_id for one in new}:
        derived.refresh(db, entry_id)
    return new


def _tell(app: App, entry_id: int, kind: EvidenceKind, witness: Witness, text: str) -> Entry:
    """What a witness now says was sent replaces what it said before."""
    now = app.now()
    told = Evidence(entry_id=entry_id, key="", kind=kind, witness=witness, at=now)
    told = made_safe(replace(told, text=_as_in_a_mailbox(text)))
    told = replace(told, key=key_of(witness, kind, told.text))
    with app.ledger.write() as db:
        if loading.get(db, entry_id, app.viewer).forgotten_at:
            raise OutcomeError(f"Entry #{entry_id} was forgotten, so it keeps no words.")
        if told.text and kind in {EvidenceKind.SENT, EvidenceKind.EDIT}:
            before = evidence.delete().filter_by(entry_id=entry_id, kind=kind, witness=witness)
            db.execute(before.where(evidence.c.key != told.key))
        record(db, [told], now)
        return loading.get(db, entry_id)


def _as_in_a_mailbox(text: str) -> str:
    """Without the To and Subject lines above it, and the quotes below. A lone quote is the text."""
    lines = text[: 2 * MAX_TEXT].splitlines()
    body = dropwhile(lambda line: read_line(line).kind in {Role.FIELD, Role.BLANK}, lines)
    return without_quotes("\n".join(body)) or text


def _insert(db: sa.Connection, found: Evidence, now: datetime) -> bool:
    if found.kind is EvidenceKind.SENT:
        _drop_as_follow_up(db, found.key)
    # The entry may have been forgotten while the mailbox was being read.
    if db.scalar(_IS_WANTED, {"entry": found.entry_id, "key": found.key}) is None:
        same = evidence.update().filter_by(key=found.key, entry_id=found.entry_id)
        db.execute(same.values(mailbox=found.mailbox))
        return False
    is_reply = found.kind is EvidenceKind.REPLY
    db.execute(evidence.insert(), vars(found) | {"news_since": now if is_reply else None})
    return True


def _drop_as_follow_up(db: sa.Connection, key: str) -> None:
    """A message passes for one written by hand until its draft arrives, as by a backfill."""
    dropped = evidence.delete().filter_by(key=key, kind=EvidenceKind.FOLLOW_UP)
    for entry_id in db.scalars(dropped.returning(evidence.c.entry_id)).all():
        derived.refresh(db, entry_id)
