"""How far a mailbox has been read. It is stored with the evidence, so that the two always agree."""

import hashlib
from datetime import datetime

from pydantic import BaseModel

from core.mail.account import firm_of
from core.mail.source import MailFolder


def key_of(*parts: str) -> str:
    """Stands for words that the ledger need only recognise."""
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:24]


class Position(BaseModel):
    edition: str
    start: int = 1  # The first number that has not been read.
    again_since: datetime | None = None  # Mail from then on must be read once more.


class Bookmark(BaseModel):
    """Mail that concerned nobody when it was read may concern a draft or a sent message that
    turns up later, so each of those sends the bookmark back to its own time.
    """

    owner: int | None = None  # Of the machine. Another one has other entries to look for.
    last_draft: int = 0
    positions: dict[str, Position] = {}
    own: set[str] = set()  # The user's addresses and their firms.

    def open_at(self, folders: list[MailFolder]) -> None:
        """A folder that is new, or whose messages have new numbers, is read from its start."""
        known, self.positions = self.positions, {}
        for folder in folders:
            key = key_of(folder.name)
            is_same = key in known and known[key].edition == folder.edition
            self.positions[key] = known[key] if is_same else Position(edition=folder.edition)

    def position(self, folder: MailFolder) -> Position:
        return self.positions[key_of(folder.name)]

    def is_behind(self, folder: MailFolder) -> bool:
        position = self.position(folder)
        return position.start < folder.end or position.again_since is not None

    def go_back(self, to: datetime) -> None:
        for position in self.positions.values():
            position.again_since = min(position.again_since or to, to)

    def learn(self, address: str) -> None:
        """That it is one of the user's."""
        self.own.update(map(key_of, filter(None, (address, firm_of(address)))))

    def is_own(self, address_or_firm: str) -> bool:
        return key_of(address_or_firm) in self.own
