"""The buttons of lists, searches and replies that arrive."""

from bot.buttons import Button, Count, Id


class Pending(Button):
    """Without a `page`, it opens in a message of its own."""

    tag = "pending"
    page: Count | None = None


class Find(Button):
    """Without `words` it asks for some. `reply` is the text whose entry is being looked for."""

    tag = "find"
    words: Id | None = None
    page: Count = 0
    reply: Id | None = None


class Batch(Button):
    """Lists the entry's batch. Without a `page`, in a message of its own."""

    tag = "batch"
    entry: Id
    page: Count | None = None


class Voided(Button):
    tag = "voided"


class Track(Button):
    """Without a `text` it asks for one."""

    tag = "track"
    text: Id | None = None


class Offer(Button):
    """The entries that a reply may answer."""

    tag = "offer"
    reply: Id
