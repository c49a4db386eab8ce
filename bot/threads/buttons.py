"""The buttons of /quiet, of a win's worth and of a thread's messages."""

from typing import Annotated

from pydantic import Field

from bot.buttons import Button, Count, Id


class Chase(Button):
    """Lists the quiet threads. Without a `page`, in a message of its own."""

    tag = "quiet"
    page: Count | None = None


class LetGo(Button):
    """Answers Neutral, or takes that back, while the thread is still at `revision`."""

    tag = "letgo"
    entry: Id
    revision: Count
    page: Count
    undo: bool = False


class SetWorth(Button):
    """Without a `worth`, it says that the win has no amount."""

    tag = "worth"
    entry: Id
    round: Id | None
    worth: Annotated[str, Field(pattern=r"^\d{1,12}(\.\d\d?)? [A-Z]{3}$")] | None


class AskWorth(Button):
    tag = "amount"
    entry: Id
    round: Id | None = None


class Join(Button):
    """Without an `other` entry, it asks for one's number."""

    tag = "join"
    entry: Id
    round: Id | None
    other: Id | None


class Part(Button):
    """Takes `message` out of the thread whose card shows `entry`."""

    tag = "part"
    entry: Id
    round: Id | None
    message: Id
    unsent: bool = False
