"""What a button carries. All of a tap's meaning is in its data, so the bot needs no memory.

Buttons stay in a chat for years: a tag, and the order and meaning of its fields, never change.
"""

from enum import StrEnum
from typing import Annotated, ClassVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from core.entries.model import Outcome
from core.entries.surfaces import MAX_WINDOW_DAYS, Surface
from core.scoring.ranking import MAX_HALF_LIFE_DAYS

# These bounds keep every button within Telegram's 64 bytes.
Id = Annotated[int, Field(ge=1, lt=10**15)]
Count = Annotated[int, Field(ge=0, lt=10**9)]
Days = Annotated[int, Field(ge=0, le=MAX_WINDOW_DAYS)]
Seal = Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")]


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


class Button(BaseModel):
    model_config = ConfigDict(frozen=True)
    tag: ClassVar[str]

    def encode(self) -> str:
        values = ("" if value is None else str(value) for value in vars(self).values())
        return ":".join([self.tag, *values])


def decode(data: str) -> Button | None:
    """None for data that no button of ours carries."""
    tag, *values = data.split(":")
    kind = next((kind for kind in Button.__subclasses__() if kind.tag == tag), None)
    if kind is None or len(values) != len(kind.model_fields):
        return None
    try:
        return kind(**{k: v or None for k, v in zip(kind.model_fields, values, strict=True)})
    except ValidationError:
        return None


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


class Practice(Button):
    tag = "practice"
    outcome: Outcome | None = None


class Pause(Button):
    """0 days resumes."""

    tag = "pause"
    days: Days


class Window(Button):
    tag = "window"
    surface: Surface
    days: Days


class Rank(Button):
    tag = "rank"
    page: Count = 0
    by_capability: bool = False
    half_life_days: Annotated[float, Field(ge=0, le=MAX_HALF_LIFE_DAYS)] | None = None


class Explain(Button):
    """Without a `page` of the trail, it opens in a message of its own."""

    tag = "explain"
    artifact: Id
    page: Count | None = None


class Preview(Button):
    tag = "preview"


class Apply(Button):
    tag = "apply"
    seal: Seal


class Revert(Button):
    tag = "revert"
    seal: Seal
