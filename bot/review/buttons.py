"""The buttons of cards and rounds."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from bot.buttons import Button, Count, Days, Id
from core.surfaces import Surface


class Choice(StrEnum):
    POSITIVE = "positive"
    NEGATIVE = "negative"
    NEUTRAL = "neutral"
    UNKNOWN = "unknown"
    NEVER_SENT = "never_sent"
    NOT_HIGH_STAKES = "not_high_stakes"
    BOUNCED = "bounced"
    WEEK = "week"
    FORTNIGHT = "fortnight"
    MONTH = "month"
    SKIP = "skip"
    UNDO = "undo"


class View(StrEnum):
    CARD = "card"
    LATER = "later"
    MORE = "more"
    FULL = "full"
    TUNE = "tune"
    SKILL = "skill"
    NOTES = "notes"
    THREAD = "thread"
    WORTH = "worth"


class Judge(Button):
    """It counts only while the entry is still at `revision`. Then `reply` becomes a note."""

    tag = "judge"
    entry: Id
    revision: Count
    round: Id | None
    choice: Choice
    reply: Id | None = None  # Never with a round, as both would not fit.


class JudgeBatch(Button):
    """For all that are left on the card of `entry`, unless they are past `revision`."""

    tag = "all"
    entry: Id
    revision: Count
    round: Id
    choice: Choice


class Show(Button):
    tag = "show"
    entry: Id
    round: Id | None
    view: View
    reply: Id | None = None
    page: Count = 0


class Resume(Button):
    """The round's present card. A batch's opens at the page that lists `near`."""

    tag = "resume"
    round: Id
    near: Id
    view: View = View.CARD


class Open(Button):
    """An entry's card, in a message of its own."""

    tag = "open"
    entry: Id
    reply: Id | None = None


class Note(Button):
    tag = "note"
    entry: Id
    round: Id | None
    reply: Id | None = None


class Unnote(Button):
    tag = "unnote"
    entry: Id
    round: Id | None
    note: Id
    on_card: bool = True  # Or else on the message that confirmed the note.
    reply: Id | None = None


class Tune(Button):
    tag = "tune"
    entry: Id
    surface: Surface | None = None
    days: Days | None = None
    round: Id | None = None
    reply: Id | None = None


class GiveCredit(Button):
    """Credits this skill, or none, in place of the entry's skills or `beside` them."""

    tag = "credit"
    entry: Id
    round: Id | None
    skill: Id | None
    beside: bool = False
    reply: Id | None = None


class StartReview(Button):
    tag = "review"
    past_mail: bool = False  # The mailbox's card has been seen.


class MarkOld(Button):
    """`offered` is when it was drawn, in Unix milliseconds. It marks what was old then, once."""

    tag = "old"
    offered: Annotated[int, Field(ge=0, lt=10**13)]
    undo: bool = False
