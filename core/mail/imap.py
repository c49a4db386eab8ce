"""A mailbox on an IMAP server.

The credential would let us write, so the client is private to this module, and all that it is ever
asked is LIST, STATUS, EXAMINE, SEARCH and FETCH with PEEK. None of those changes even a flag.
"""

import logging
import re
import ssl
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from core.mail.account import Account, Credential
from core.mail.headers import FIELDS, Headers
from core.mail.source import (
    MAX_MESSAGE_BYTES,
    ClosedFolderError,
    FolderRole,
    MailboxError,
    MailFolder,
    role_by_name,
)
from core.settings import variable
from core.text import one_line

logging.getLogger("imapclient").setLevel(logging.WARNING)  # Below, it quotes tokens and mail.

PAUSE_AFTER_REFUSAL = timedelta(days=1)  # Providers lock an account after repeated refusals.
_TIMEOUT_SECONDS = 60
_SEARCHED_AT_ONCE = 20_000  # imaplib refuses an answer of more than a megabyte.
_HEADERS_AT_ONCE, _MESSAGES_AT_ONCE = 500, 25
_HEADER_FIELDS = f"BODY.PEEK[HEADER.FIELDS ({' '.join(FIELDS)})]"
_ROLES = {
    rb"\sent": FolderRole.SENT,
    rb"\drafts": FolderRole.UNSENT,
    rb"\trash": FolderRole.DISCARDED,
    rb"\junk": FolderRole.DISCARDED,
}
_EVERYTHING = rb"\all"
_NO_FOLDER = {rb"\noselect", rb"\nonexistent"}
_BUSY = re.compile(
    r"throttl|\[(?:unavailable|limit|inuse|overquota|serverbug)\]|too many|bandwidth"
    r"|but not connected|try again|temporar",
    re.IGNORECASE,
)
_REFUSED = re.compile(
    r"authenticationfailed|password|credentials|too many (?:\w+ )?(?:fail|attempts)", re.IGNORECASE
)
_BACKOFF = re.compile(r"backoff time: (\d{1,8}) milliseconds", re.IGNORECASE)
_UID = re.compile(rb"[( ]UID (\d+)")
_DRAFT_LABEL = re.compile(rb'[( "]\\+Draft\b')


class _Fetched(NamedTuple):
    attributes: bytes = b""
    content: bytes = b""


class _Client(IMAPClient):  # type: ignore[misc]
    def peek(self, uids: Sequence[int], wanted: str) -> dict[int, _Fetched]:
        """`fetch` without its general parser, which would take half the time of a first sync."""
        status, parts = self._imap.uid("FETCH", ",".join(map(str, uids)), f"({wanted})")
        if status != "OK":
            raise IMAPClientError(parts[-1].decode(errors="replace"))
        answer, attributes, content = {}, b"", b""
        # An answer is a pair for each literal, with the text before it, and then its last text.
        for part in filter(None, parts):
            text, literal = part if isinstance(part, tuple) else (part, None)
            attributes += text
            if literal is None:
                if b"BODY[" in attributes and (uid := _UID.search(attributes)):
                    answer[int(uid[1])] = _Fetched(attributes, content)
                attributes = content = b""
            elif b"BODY[" in text:
                content = literal
        return {uid: answer[uid] for uid in uids if uid in answer}


@contextmanager
def connected(account: Account, credential: Credential) -> Iterator["ImapSource"]:
    context = ssl.create_default_context()
    with _explained(account):
        client = _Client(
            account.host,
            account.port,
            ssl=account.has_tls,
            ssl_context=context,
            timeout=_TIMEOUT_SECONDS,
        )
    with client:
        with _explained(account):
            if not (account.has_tls or account.is_on_loopback):
                _start_tls(client, account, context)
            _log_in(client, account, credential)
            source = ImapSource(client, account)
        yield source


class ImapSource:
    updated_at: datetime | None = None

    def __init__(self, client: _Client, account: Account) -> None:
        self._client, self._account = client, account
        self._is_gmail = client.has_capability("X-GM-EXT-1")
        self.gaps: list[str] = []

    def folders(self) -> list[MailFolder]:
        with _explained(self._account):
            listed = {
                name: {flag.lower() for flag in flags}
                for flags, _, name in self._client.list_folders()
            }
            found = (self._status(name, role) for name, role in self._worth_reading(listed))
            return [folder for folder in found if folder]

    def numbers(self, folder: MailFolder, start: int, since: datetime) -> Sequence[int]:
        """It opens the folder, for the other methods too."""
        # A server counts in days of its own time zone.
        wanted = ["UID", f"{start}:*", "SINCE", (since - timedelta(days=1)).date(), "UNDRAFT"]
        found = array("L")
        with _explained(self._account):
            # Backwards, since a deletion meanwhile moves the later messages down.
            for last in range(self._examine(folder), 0, -_SEARCHED_AT_ONCE):
                part = f"{max(1, last - _SEARCHED_AT_ONCE + 1)}:{last}"
                found.extend(self._client.search([part, *wanted]))
        return array("L", sorted({uid for uid in found if start <= uid < folder.end}))

    def headers(self, folder: MailFolder, numbers: Sequence[int]) -> Iterator[Headers]:
        wanted = _HEADER_FIELDS + " X-GM-LABELS" * self._is_gmail
        for uid, fetched in self._fetch(numbers, wanted, _HEADERS_AT_ONCE):
            if not _DRAFT_LABEL.search(fetched.attributes):  # All Mail omits a draft's flag.
                yield Headers(fetched.content, uid)

    def messages(self, folder: MailFolder, numbers: Sequence[int]) -> Iterator[tuple[int, bytes]]:
        found = self._fetch(numbers, f"BODY.PEEK[]<0.{MAX_MESSAGE_BYTES}>", _MESSAGES_AT_ONCE)
        return ((uid, fetched.content) for uid, fetched in found)

    def _fetch(
        self, uids: Sequence[int], wanted: str, at_once: int
    ) -> Iterator[tuple[int, _Fetched]]:
        for start in range(0, len(uids), at_once):
            with _explained(self._account):
                answer = self._sound_ones(uids[start : start + at_once], wanted)
            yield from answer.items()

    def _sound_ones(self, uids: Sequence[int], wanted: str) -> dict[int, _Fetched]:
        """A server refuses them all if one is damaged. If each fails, the server is at fault."""
        answer = dict.fromkeys(uids, _Fetched())
        with _UnlessDenied():
            return self._client.peek(uids, wanted)
        for uid in uids:
            with _UnlessDenied():
                answer |= self._client.peek([uid], wanted)
        if not any(fetched.content for fetched in answer.values()):
            raise IMAPClientError("it would give no message")
        return answer

    def _worth_reading(self, listed: dict[str, set[bytes]]) -> Iterator[tuple[str, FolderRole]]:
        """Gmail's folders are labels on All Mail. Elsewhere such a folder repeats the others."""
        has_everything = any(_EVERYTHING in flags for flags in listed.values())
        if self._is_gmail and not has_everything:
            self.gaps.append(
                "Gmail hides All Mail. In its settings, under Labels, show it in IMAP."
            )
        for name, flags in listed.items():
            marked = next((role for flag, role in _ROLES.items() if flag in flags), None)
            if self._is_gmail and has_everything:
                is_a_repeat = not (marked or _EVERYTHING in flags)
            else:
                is_a_repeat = _EVERYTHING in flags
            role = marked or role_by_name(name)
            if not (is_a_repeat or flags & _NO_FOLDER or role is FolderRole.UNSENT):
                yield name, role

    def _status(self, name: str, role: FolderRole) -> MailFolder | None:
        with _UnlessDenied():
            status = self._client.folder_status(name, ["UIDVALIDITY", "UIDNEXT"])
            return MailFolder(name, role, str(status[b"UIDVALIDITY"]), status[b"UIDNEXT"])
        self.gaps.append(str(ClosedFolderError()))
        return None

    def _examine(self, folder: MailFolder) -> int:
        """Returns how many messages it holds."""
        with _UnlessDenied():
            opened = self._client.select_folder(folder.name, readonly=True)
            if str(opened[b"UIDVALIDITY"]) != folder.edition:
                raise MailboxError("A folder was renumbered just now. Run: outcome mail sync")
            return int(opened[b"EXISTS"])
        raise ClosedFolderError


class _UnlessDenied:
    """Ends its block if the server says no to this one request, and is neither busy nor gone."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        is_said = isinstance(error, IMAPClientError) and not isinstance(error, IMAPClientAbortError)
        return is_said and not _BUSY.search(str(error))


def _start_tls(client: IMAPClient, account: Account, context: ssl.SSLContext) -> None:
    if not client.has_capability("STARTTLS"):
        raise MailboxError(
            f"{account.host} offers no STARTTLS, so the password was not sent. Begin"
            " OUTCOME_MAIL_URL with imaps://"
        )
    client.starttls(context)


def _log_in(client: IMAPClient, account: Account, credential: Credential) -> None:
    if credential.is_token:
        log_in = client.oauth2_login
    else:  # LOGIN can carry only ASCII.
        log_in = (
            client.login if (account.user + credential.secret).isascii() else client.plain_login
        )
    try:
        log_in(account.user, credential.secret)
    except LoginError as error:
        # The client calls any failure at this point a refusal, even a dropped connection.
        is_passing = isinstance(error.__context__, IMAPClientAbortError) or _BUSY.search(str(error))
        if is_passing and not _REFUSED.search(str(error)):
            raise IMAPClientAbortError(str(error).replace(credential.secret, "…")) from None
        if credential.is_token:
            raise MailboxError(
                f"{account.host} refused the token, which may have expired. Sign in again with the"
                f" program in {variable(credential.setting)}."
            ) from None
        raise MailboxError(
            f"{account.host} refused the password. Make a new app password, then run:"
            " outcome mail connect",
            PAUSE_AFTER_REFUSAL,
        ) from None


@contextmanager
def _explained(account: Account) -> Iterator[None]:
    try:
        yield
    except ssl.SSLCertVerificationError as error:
        raise MailboxError(
            f"The certificate of {account.host} is not trusted ({error.verify_message}). If it is"
            " your own, set SSL_CERT_FILE to its file."
        ) from None
    except (OSError, IMAPClientError, KeyError, ValueError) as error:  # The last two: bad answers.
        said = one_line(str(error), 120)
        if _BUSY.search(str(error)) and not isinstance(error, OSError):
            asked = _BACKOFF.search(str(error))
            pause = timedelta(milliseconds=int(asked[1]) if asked else 0)
            complaint = f"{account.host} is busy ({said}). Wait: the next sync goes on from here."
            raise MailboxError(complaint, pause) from None
        raise MailboxError(
            f"{account.host}:{account.port} cannot be read ({said}). Check the network and"
            " OUTCOME_MAIL_URL. The next sync goes on from here."
        ) from None
