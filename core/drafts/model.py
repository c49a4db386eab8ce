"""A message as it is found in a turn. Every worker imports this, so these are named tuples."""

from enum import StrEnum
from typing import NamedTuple
from zlib import crc32

from core.classifier.classify import Assessment
from core.surfaces import Surface
from core.transcripts.jsonl import Row

MAX_DRAFTS = 500  # In one turn.
COMPARED_CHARS = 4_000  # Of a body.


class DraftId(NamedTuple):
    turn: str
    position: int = 0

    @property
    def key(self) -> str:
        """Of the entry that it starts. The first is the turn's, as when a turn made one entry."""
        return f"{self.turn}:{self.position}" if self.position else self.turn


class Place(StrEnum):
    SHOWN = "shown"
    FILE = "file"
    TOOL = "tool"  # Saved by a tool, as in a mailbox's drafts.
    SENT = "sent"


class Message(NamedTuple):
    text: str  # What is stored.
    body: str  # What it says, without the agent's talk, its headers, greeting and signature.
    name: str = ""  # The recipient's.
    address: str = ""
    subject: str = ""
    label: str = ""  # The heading that it stood under, or its file's name.
    channel: str = ""  # Such as email or linkedin, where that is known.
    is_letter: bool = False  # It has a greeting, or a subject and a body.
    is_greeted: bool = False
    place: Place = Place.SHOWN
    line: int = -1  # Where it begins in the reply, if it is there.
    prediction: str | None = None
    probability: float | None = None
    path: str = ""  # Of its file, as the turn names it.

    @property
    def recipient(self) -> str | None:
        if self.name and self.address:
            return f"{self.name} <{self.address}>"
        return self.name or self.address or None

    def like(self, other: "Message") -> "Message":
        """For the same person as `other`, though it may not say so."""
        return self._replace(name=self.name or other.name, address=self.address or other.address)


class Earlier(NamedTuple):
    """A message of this session, as its latest draft left it."""

    id: DraftId
    message: Message  # Without its text.
    digest: int  # Of its text.
    request: str
    surface: Surface
    first_body: str = ""  # Of its first draft, to which a later one may go back.
    is_recent: bool = True  # A bare "shorter" would mean this one.
    follows_up: bool = False
    begun_in: str = ""  # The turn of its first draft.


class Draft(NamedTuple):
    message: Message
    assessment: Assessment
    rewords: Earlier | None = None
    follows: Earlier | None = None  # The message whose credit carries on to it.
    stake: Row | None = None  # The row of the outside classifier that called it a draft.
    correction: str = ""  # What was asked of the draft that it rewords, if its words changed.
    follows_up: bool = False  # On a message of any session.
    step_of: int | None = None  # The index, in its turn, of the step before it in a sequence.

    @property
    def digest(self) -> int:
        return crc32(" ".join(self.message.text.split()).encode(errors="replace"))

    @property
    def is_a_repeat(self) -> bool:
        """As the rest of a batch is, when it is shown again with one message changed."""
        if self.rewords is None or self.rewords.digest != self.digest:
            return False
        return self.message.place in (self.rewords.message.place, Place.SHOWN)
