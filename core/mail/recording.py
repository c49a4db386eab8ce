"""Keeping evidence: masked, cut to size, and once however often it is found."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace

import sqlalchemy as sa

from core.app import App
from core.entries import loading
from core.entries.evidence import Evidence, EvidenceKind, MailState, Witness
from core.entries.model import Entry
from core.errors import OutcomeError
from core.redaction import redact
from core.store.tables.mail_tables import evidence

MAX_TEXT = 20_000  # Characters of a message.
_MAX_HEADER = 1_000
_KINDS = {
    MailState.SENT: EvidenceKind.SENT,
    MailState.REPLIED: EvidenceKind.REPLY,
    MailState.BOUNCED: EvidenceKind.BOUNCE,
}


def suggest(app: App, entry_id: int, state: MailState, text: str = "") -> Entry:
    """An agent's word on a mailbox or channel that only it can reach."""
    return _tell(app, entry_id, _KINDS[state], Witness.AGENT, text)


def what_i_sent(app: App, entry_id: int, text: str) -> Entry:
    if not text.strip():
        raise OutcomeError("That message has no text. Paste what you sent.")
    return _tell(app, entry_id, EvidenceKind.SENT, Witness.PERSON, text)


def file_was_edited(app: App, entry_id: int, text: str) -> Entry:
    return _tell(app, entry_id, EvidenceKind.EDIT, Witness.FILE, text)


def key_of(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:24]


def made_safe(found: Evidence) -> Evidence:
    """Masking is slow, so it is done before the transaction."""
    return replace(
        found,
        text=redact(found.text.strip(), MAX_TEXT),
        person=redact(found.person, _MAX_HEADER),
        subject=redact(found.subject, _MAX_HEADER),
    )


def record(db: sa.Connection, found: Iterable[Evidence]) -> list[Evidence]:
    """Returns what was not known yet."""
    return [one for one in found if _insert(db, one)]


def _tell(app: App, entry_id: int, kind: EvidenceKind, witness: Witness, text: str) -> Entry:
    told = made_safe(
        Evidence(entry_id=entry_id, key="", kind=kind, witness=witness, at=app.now(), text=text)
    )
    with app.ledger.write() as db:
        loading.get(db, entry_id, app.viewer)
        record(db, [replace(told, key=key_of(witness, kind, told.text))])
        return loading.get(db, entry_id)


def _insert(db: sa.Connection, found: Evidence) -> bool:
    if db.scalar(sa.select(evidence.c.id).filter_by(entry_id=found.entry_id, key=found.key)):
        return False
    db.execute(evidence.insert(), vars(found) | {"is_news": found.kind is EvidenceKind.REPLY})
    return True
