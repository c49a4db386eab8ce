"""A message as it is found in a turn. Every worker imports this, so these are named tuples."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple
from zlib import crc32

from core.classifier.classify import Assessment
from core.surfaces import Surface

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

    @property
    def recipient(self) -> str | None:
        if self.name and self.address:
            return f"{self.name} <{self.address}>"
        return self.name or self.address or None


class Work(NamedTuple):
    """What a turn asked for, and every place where a draft may be."""

    prompt: str  # The turn's own words.
    request: str  # With the earlier prompts that those depend on.
    reply: str
    written: Sequence[tuple[str, str]] = ()  # Path and content, oldest first.
    calls: Sequence[tuple[str, Mapping[str, object]]] = ()  # Name and arguments, oldest first.
    asides: Sequence[str] = ()  # What was said before the reply or by subagents, newest first.
    offer: str = ""  # The question with which the agent ended the turn before.


class Earlier(NamedTuple):
    """A message of this session, as its latest draft left it."""

    id: DraftId
    message: Message  # Without its text.
    digest: int  # Of its text.
    request: str
    surface: Surface
    first_body: str = ""  # Of its first draft, to which a later one may go back.
    is_recent: bool = True  # A bare "shorter" would mean this one.


class Draft(NamedTuple):
    message: Message
    assessment: Assessment
    rewords: Earlier | None = None
    follows: Earlier | None = None  # The message whose credit carries on to it.

    @property
    def digest(self) -> int:
        return crc32(" ".join(self.message.text.split()).encode(errors="replace"))

    @property
    def is_a_repeat(self) -> bool:
        """As the rest of a batch is, when it is shown again with one message changed."""
        if self.rewords is None or self.rewords.digest != self.digest:
            return False
        return self.message.place in (self.rewords.message.place, Place.SHOWN)
