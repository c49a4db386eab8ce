"""The buttons of cards, rounds and lists."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from bot.buttons import Button, Count, Days, Id
from core.stakes.surfaces import Surface


class Choice(StrEnum):
    POSITIVE = "positive"
    NEGATIVE = "negative"
    NEUTRAL = "neutral"
    UNKNOWN = "unknown"
    NEVER_SENT = "never_sent"
    NOT_HIGH_STAKES = "not_high_stakes"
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


class Judge(Button):
    """It counts only while the entry is still at `revision`."""

    tag = "judge"
    entry: Id
    revision: Count
    round: Id | None
    choice: Choice


class Show(Button):
    tag = "show"
    entry: Id
    round: Id | None
    view: View


class Open(Button):
    """An entry's card, in a message of its own."""

    tag = "open"
    entry: Id


class Note(Button):
    tag = "note"
    entry: Id
    round: Id | None


class Tune(Button):
    tag = "tune"
    entry: Id
    surface: Surface | None = None
    days: Days | None = None


class Review(Button):
    tag = "review"


class MarkOld(Button):
    """`offered` is when it was drawn, in Unix milliseconds. It marks what was old then, once."""

    tag = "old"
    offered: Annotated[int, Field(ge=0, lt=10**13)]
    undo: bool = False
