"""What reading a mailbox takes, whether it is on a server or in files."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple, Protocol

from core.errors import OutcomeError
from core.mail.headers import Headers

MAX_MESSAGE_BYTES = 256 * 1024  # What is read of a message. Its text precedes its attachments.


class MailboxError(OutcomeError):
    """`pause` is how long an unattended sync must leave the server alone, at least."""

    def __init__(self, complaint: str, pause: timedelta = timedelta()) -> None:
        super().__init__(complaint)
        self.pause = pause


class ClosedFolderError(MailboxError):
    """The other folders can still be read."""

    def __init__(self) -> None:
        super().__init__("The server would not open one of the folders. Check its permissions.")


class FolderRole(Enum):
    """In the order in which folders are read."""

    SENT = auto()
    ORDINARY = auto()
    DISCARDED = auto()  # It may hold an answer, but a message of the user's there may be a draft.
    UNSENT = auto()  # Drafts, which is never read.


class MailFolder(NamedTuple):
    name: str
    role: FolderRole
    edition: str  # While this stays the same, so do the numbers of its messages.
    end: int  # Above the number of its latest message.


class Source(Protocol):
    gaps: list[str]  # Why `folders` left out some that may hold an answer.
    updated_at: datetime | None  # Of a copy of a mailbox. It says nothing of any later time.

    def folders(self) -> list[MailFolder]: ...

    def numbers(self, folder: MailFolder, start: int, since: datetime) -> Sequence[int]:
        """In order, from `start` to the folder's end. Some may be older than `since`."""

    def headers(self, folder: MailFolder, numbers: Sequence[int]) -> Iterator[Headers]:
        """Without drafts, and without messages that have gone meanwhile."""

    def messages(self, folder: MailFolder, numbers: Sequence[int]) -> Iterator[tuple[int, bytes]]:
        """The first MAX_MESSAGE_BYTES of each. One that is damaged is empty."""


_NAMES = {
    FolderRole.SENT: r"sent(?: items| mail| messages)?|gesendet\w*(?: objekte| elemente)?"
    r"|(?:éléments |messages )?envoyés|(?:elementos |itens )?enviad[oa]s|posta inviata|inviat[ia]"
    r"|verzonden(?: items)?|skicka(?:t|de objekt)|sendte?(?: elementer| post)?"
    r"|(?:elementy )?wysłane|отправленные|надіслані"
    r"|已发送(?:邮件)?|寄件備份|送信済み\w*|보낸 ?편지함",
    FolderRole.UNSENT: r"drafts?|entwürfe|brouillons?|borradores|rascunhos|bozze|concepten"
    r"|utkast|kladder|(?:wersje |kopie )robocze|черновики|чернетки|草稿箱?|下書き|임시 ?보관함",
    FolderRole.DISCARDED: r"trash|bin|deleted(?: items| messages)?|junk(?: e-?mail)?|spam"
    r"|papierkorb|gelöschte \w+|corbeille|éléments supprimés|papelera|elementos eliminados|lixeira"
    r"|cestino|prullenbak|корзина|удаленные|спам|已删除\w*|垃圾\w+|ゴミ箱|削除済み\w*|휴지통"
    r"|outbox|postausgang|templates|scheduled|send later|unsent messages",
}


def role_by_name(path: str) -> FolderRole:
    """For a mailbox that does not mark its folders."""
    name = re.split(r"[/.]", path.removesuffix(".mbox"))[-1].strip().lower()
    roles = (role for role, names in _NAMES.items() if re.fullmatch(names, name))
    return next(roles, FolderRole.ORDINARY)
