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
    """Takes a reply off the entry that keeps it, and lists those that it may answer."""

    tag = "offer"
    reply: Id


class KeepReply(Button):
    """Keeps the reply with this entry, and shows its card."""

    tag = "place"
    entry: Id
    reply: Id


class Among(Button):
    """No key carries it. A reply to a screen with it belongs to one of the entry's batch."""

    tag = "among"
    entry: Id
