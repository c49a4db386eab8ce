"""What the mailbox, an agent or the person says became of an entry. It is never a label."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from core.store.tables import evidence


class EvidenceKind(StrEnum):
    SENT = "sent"  # The entry's own message, as it went out.
    FOLLOW_UP = "follow_up"  # A later message of the user's, which no entry drafted.
    REPLY = "reply"
    BOUNCE = "bounce"
    AUTO_REPLY = "auto_reply"
    EDIT = "edit"  # The draft as its saved file has it now. It may never have been sent.


class Witness(StrEnum):
    """Who says so, from the least trusted on what was sent to the most."""

    FILE = "file"
    AGENT = "agent"
    MAILBOX = "mailbox"
    PERSON = "person"


class MailState(StrEnum):
    SENT = "sent"
    REPLIED = "replied"
    BOUNCED = "bounced"


@dataclass(frozen=True, kw_only=True)
class Evidence:
    entry_id: int
    key: str  # The same for the same message, so that it is kept once.
    kind: EvidenceKind
    witness: Witness
    at: datetime  # When it happened, if the mailbox says so. Otherwise when we were told.
    text: str = ""  # Without quotes.
    person: str = ""  # The other side: to whom it went, or from whom it came.
    subject: str = ""
    message_ids: tuple[str, ...] = ()
    is_guess: bool = False  # Only its subject or a quote ties it to the thread.
    mailbox: str | None = None  # The key of the one that holds it.


@dataclass(frozen=True)
class Mail:
    """The evidence on an entry, or on all the entries of a thread, oldest first."""

    evidence: tuple[Evidence, ...] = ()

    @classmethod
    def of(cls, found: Iterable[Evidence]) -> "Mail":
        return cls(tuple(sorted(found, key=lambda one: one.at)))

    @classmethod
    def joined(cls, parts: Iterable["Mail"]) -> "Mail":
        return cls.of(one for part in parts for one in part.evidence)

    def all(self, *kinds: EvidenceKind) -> list[Evidence]:
        return [one for one in self.evidence if one.kind in kinds]

    def latest(self, *kinds: EvidenceKind) -> Evidence | None:
        return next(reversed(self.all(*kinds)), None)

    def according_to(self, witness: Witness) -> "Mail":
        return Mail(tuple(one for one in self.evidence if one.witness is witness))

    @property
    def state(self) -> MailState | None:
        """A bounce stands until the user writes again, as to a corrected address."""
        if self.reply:
            return MailState.REPLIED
        if last := self.latest(EvidenceKind.SENT, EvidenceKind.FOLLOW_UP, EvidenceKind.BOUNCE):
            return MailState.BOUNCED if last.kind is EvidenceKind.BOUNCE else MailState.SENT
        return None

    @property
    def reply(self) -> Evidence | None:
        return self.latest(EvidenceKind.REPLY)

    @property
    def follow_ups(self) -> list[Evidence]:
        return self.all(EvidenceKind.FOLLOW_UP)

    @property
    def sent_at(self) -> datetime | None:
        """Only the mailbox knows."""
        sent = self.according_to(Witness.MAILBOX).all(EvidenceKind.SENT)
        return sent[0].at if sent else None

    @property
    def sent_text(self) -> str | None:
        return self._best_text(EvidenceKind.SENT)

    @property
    def final_text(self) -> str | None:
        """What the person made of the draft: as it was sent, or else as its file was edited."""
        return self._best_text(EvidenceKind.SENT, EvidenceKind.EDIT)

    def as_json(self) -> dict[str, object] | None:
        if self.state is None:
            return None
        return {
            "state": self.state,
            "sent_at": self.sent_at,
            "sent_text": self.sent_text,
            "reply": self.reply.text if self.reply else None,
        }

    def _best_text(self, *kinds: EvidenceKind) -> str | None:
        told = [one for one in self.all(*kinds) if one.text]
        best = max(told, key=lambda one: (list(Witness).index(one.witness), one.at), default=None)
        return best.text if best else None


_OF_ENTRIES = (
    sa.select(*(evidence.c[field.name] for field in fields(Evidence)))
    .where(evidence.c.entry_id.in_(sa.bindparam("ids", expanding=True)))
    .order_by(evidence.c.at, evidence.c.id)
)


def mail_of(db: sa.Connection, ids: Collection[int]) -> dict[int, Mail]:
    """An entry without evidence has an empty `Mail`."""
    found = defaultdict(list)
    for row in db.execute(_OF_ENTRIES, {"ids": list(ids)}) if ids else ():
        typed: dict[str, Any] = {
            "kind": EvidenceKind(row.kind),
            "witness": Witness(row.witness),
            "message_ids": tuple(row.message_ids),
        }
        found[row.entry_id].append(Evidence(**row._asdict() | typed))
    return defaultdict(Mail, {entry: Mail(tuple(all_of_it)) for entry, all_of_it in found.items()})
