"""The buttons that erase a thread's words."""

from bot.buttons import Button, Id


class Forget(Button):
    """It only asks."""

    tag = "forget"
    entry: Id
    round: Id | None = None


class Erase(Button):
    """`messages` is how many the question named. One that has joined since is asked about anew."""

    tag = "erase"
    entry: Id
    round: Id | None
    messages: Id
