"""The buttons of rankings, explanations and decisions."""

from typing import Annotated

from pydantic import Field

from bot.buttons import Button, Count, Id
from core.reports.ranking import MAX_HALF_LIFE_DAYS

Seal = Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")]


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
