"""What an entry is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import Any

from core.entries.evidence import Mail
from core.surfaces import Surface

Json = Mapping[str, Any]

CURRENCY_SIGNS = {"EUR": "€", "USD": "$", "GBP": "£", "INR": "₹", "KRW": "₩"}

_SUBJECT = re.compile(
    r"(?:subject|betreff|objet|asunto|assunto|oggetto|тема|件名|主题|제목) ?[:：] ?"
    r"(.+?)(?: — |(?<=[?!]) |$)",
    re.IGNORECASE,
)


class Outcome(StrEnum):
    POSITIVE = "positive"
    NEGATIVE = "negative"
    NEUTRAL = "neutral"
    UNKNOWN = "unknown"


class Void(StrEnum):
    """Why an entry will never have an outcome."""

    NEVER_SENT = "never_sent"
    NOT_HIGH_STAKES = "not_high_stakes"
    BOUNCED = "bounced"
    FORGOTTEN = "forgotten"  # Its words were erased before it had an answer.


class Origin(StrEnum):
    HOOK = "hook"
    MANUAL = "manual"
    IMPORT = "import"


@dataclass(frozen=True)
class Worth:
    """What a win was worth."""

    amount: Decimal
    currency: str  # Its ISO 4217 code.

    @classmethod
    def from_stored(cls, text: str) -> "Worth":
        amount, currency = text.split()
        return cls(Decimal(amount), currency)

    @property
    def stored(self) -> str:
        return f"{self.amount.normalize():f} {self.currency}"

    def as_json(self) -> Json:
        amount = float(self.amount) if self.amount % 1 else int(self.amount)
        return {"amount": amount, "currency": self.currency}

    def __str__(self) -> str:
        figure = f"{self.amount:,.2f}".removesuffix(".00")
        return f"{CURRENCY_SIGNS.get(self.currency, f'{self.currency} ')}{figure}"


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One message. Its answer, its due date and the fields from `thread` on are its thread's."""

    id: int
    ref: str
    key: str
    revision: int  # Goes up with each review, so that a button can tell that it is out of date.
    origin: Origin
    timestamp: datetime
    project: str | None
    surface: Surface
    summary: str
    request: str
    output: str
    prediction: str | None
    verdict: str | None
    window_days: int
    due_at: datetime
    outcome: Outcome | None
    outcome_marked_at: datetime | None
    void: Void | None
    skills: tuple[str, ...]
    notes: tuple[str, ...]
    session_id: str | None
    stake_signals: tuple[str, ...]
    classifier_metadata: Json | None
    critic_verdict: Json | None
    context: Json | None
    extra: Json
    recipient: str | None
    batch: str | None
    probability: float | None
    owner: int | None
    machine_id: str | None
    forgotten_at: datetime | None
    drafts: int
    instructions: str | None  # What it credits in place of a skill, such as CLAUDE.md:post.
    mail: Mail
    thread: int  # The id of the first entry.
    messages: int  # With the follow-ups that only the mailbox knows.
    started_at: datetime  # When the first was sent, or else written.
    last_message_at: datetime
    worth: Worth | None

    @property
    def is_open(self) -> bool:
        return self.answer is None

    @property
    def answer(self) -> Outcome | Void | None:
        return self.outcome or self.void


def gist(summary: str) -> str:
    """For a line that has room for a few words. A letter's summary begins with its subject."""
    return subject[1] if (subject := _SUBJECT.match(summary)) else summary
