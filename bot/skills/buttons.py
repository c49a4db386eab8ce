"""The buttons of rankings, explanations, edits and decisions.

A version goes by its id, since its number moves when an earlier edit is marked minor.
"""

from typing import Annotated

from pydantic import Field

from bot.buttons import Button, Count, Id
from core.reports.ranking import MAX_HALF_LIFE_DAYS

Seal = Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")]


class OpenRanking(Button):
    """The ranking, in a message of its own."""

    tag = "ranking"


class Rank(Button):
    tag = "rank"
    page: Count = 0
    by_capability: bool = False
    half_life_days: Annotated[float, Field(ge=0, le=MAX_HALF_LIFE_DAYS)] | None = None


class Explain(Button):
    """The answer in a message of its own, or with a `page`, the trail of signals in its place."""

    tag = "explain"
    artifact: Id
    page: Count | None = None


class BackToAnswer(Button):
    tag = "standing"
    artifact: Id


class Versions(Button):
    tag = "versions"
    artifact: Id
    page: Count = 0


class Written(Button):
    """The entries that one version wrote."""

    tag = "written"
    artifact: Id
    version: Id
    page: Count = 0


class Changes(Button):
    """By default, from the version before to the current one."""

    tag = "diff"
    artifact: Id
    old: Id | None = None
    new: Id | None = None


class Minor(Button):
    tag = "minor"
    artifact: Id
    edit: Id
    undo: bool = False


class Preview(Button):
    """Of all decisions or one skill's, of going back to a version, or of what was undone."""

    tag = "preview"
    former_tags = ("propose",)
    artifact: Id | None = None
    restore: Id | None = None
    redo: bool = False


class Apply(Button):
    """Applies what a `Preview` with the same fields showed."""

    tag = "apply"
    former_tags = ("approve",)
    seal: Seal
    artifact: Id | None = None
    restore: Id | None = None
    redo: bool = False


class Revert(Button):
    """Undoes all that one preview applied."""

    tag = "revert"
    seal: Seal


class TakeBack(Button):
    """Undoes a skill's latest decision, if that is still the one with this seal."""

    tag = "takeback"
    artifact: Id
    seal: Seal
