"""Giving this machine a mailbox, and reading what is new in it, a part at a time.

Evidence is stored in short transactions, each with the bookmark, and none waits for the network. So
a sync may be cut off anywhere, and the next goes on from there.
"""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import islice
from pathlib import Path

import sqlalchemy as sa
from pydantic import SecretStr

from core.app import App
from core.entries.evidence import Evidence, EvidenceKind
from core.entries.model import Entry
from core.files import locked
from core.home import Home
from core.mail import imap, recording, schedule, watching
from core.mail.account import MAIL_SETTINGS, Account, credential, location
from core.mail.bookmark import Bookmark, key_of
from core.mail.local import LocalSource
from core.mail.matching import LONGEST_LEAD
from core.mail.reading import Reader
from core.mail.source import ClosedFolderError, MailboxError, MailFolder, Source
from core.settings import Settings, load_settings, remove_setting, save_setting
from core.store.columns import UtcTime
from core.store.engines import upsert
from core.store.tables import mailboxes

MAX_MESSAGES = 250_000  # Whose headers one sync reads.
MAX_BYTES = 200 * 2**20  # Of whole messages. Gmail allows 2,500 MB a day.
_PART = 2_000  # Messages.
_KEPT_AT_ONCE = 20  # A tap must wait while they are written.
# After these, mail that was passed over may belong to a thread, or be a draft that was sent again.
_LEADS = {EvidenceKind.SENT, EvidenceKind.FOLLOW_UP, EvidenceKind.BOUNCE}

Progress = Callable[[int, int], object]  # Is told the messages read, and those known to be there.

log = logging.getLogger(__name__)


@dataclass
class MailReport:
    found: Counter[EvidenceKind] = field(default_factory=Counter)
    messages: int = 0
    unreadable: int = 0
    shortfall: str | None = None  # Why some mail was not read.


def connect(home: Home, url: str, **credential: str) -> list[str]:
    """Saves the settings once they have opened the mailbox. Returns what it will not show."""
    given = {"mail_url": url, **credential}
    tried: dict[str, object] = dict.fromkeys(MAIL_SETTINGS) | given
    if "mail_password" in given:
        tried["mail_password"] = SecretStr(given["mail_password"])
    with _opened(location(url), load_settings(home).model_copy(update=tried)) as source:
        source.folders()
    _remove_settings(home)
    for name, value in given.items():
        save_setting(home, name, value)
    schedule.resume(home)
    return source.gaps


def disconnect(app: App) -> None:
    """The evidence stays with its entries, until those are forgotten."""
    with locked(app.home.lock_file("mail")):
        _remove_settings(app.home)
        schedule.stop(app.home)
        with app.ledger.write() as db:
            db.execute(mailboxes.delete().filter_by(machine_id=app.home.machine_id))


def sync(app: App, progress: Progress = max) -> MailReport:
    """Raises MailboxError, having kept what it had read."""
    with locked(app.home.lock_file("mail")):
        return _sync(app, progress)


def sync_if_due(app: App) -> None:
    """For the bot and the worker. A failure is kept for `status`, `doctor` and the digest."""
    # A bot outlives `connect` and `disconnect`.
    app = replace(app, settings=load_settings(app.home))
    if not app.settings.mail_url:
        schedule.stop(app.home)
        return
    with locked(app.home.lock_file("mail"), wait=False) as is_free:
        if is_free and not schedule.is_resting(app.home, app.now().timestamp()):
            try:
                _sync(app, max)
            except MailboxError as error:
                log.warning("The mailbox was not read: %s", error)


def _remove_settings(home: Home) -> None:
    for name in MAIL_SETTINGS:
        remove_setting(home, name)


def _opened(place: Account | Path, settings: Settings) -> AbstractContextManager[Source]:
    if isinstance(place, Path):
        return nullcontext(LocalSource(place))
    return imap.connected(place, credential(settings))


def _sync(app: App, progress: Progress) -> MailReport:
    if not app.settings.mail_url:
        raise MailboxError("No mailbox is connected. Run: outcome mail connect")
    schedule.rest(app.home, app.now().timestamp())
    run = _MailSync(app, app.settings.mail_url, progress)
    try:
        with _opened(location(app.settings.mail_url), app.settings) as source:
            return run.through(source)
    except MailboxError as error:
        schedule.rest(app.home, app.now().timestamp(), error.pause.total_seconds())
        run.fail(str(error))
        raise


class _MailSync:
    def __init__(self, app: App, url: str, progress: Progress) -> None:
        self._app, self._url, self._progress = app, url, progress
        self._began, self._report = app.now(), MailReport()
        self._key, self._this = key_of(url), mailboxes.c.machine_id == app.home.machine_id
        with app.ledger.read() as db:
            stored = db.scalar(
                sa.select(mailboxes.c.bookmark).where(self._this).filter_by(key=self._key)
            )
            self._bookmark = Bookmark.model_validate(stored or {})
            if self._bookmark.owner != app.settings.owner:
                self._bookmark = Bookmark(owner=app.settings.owner)
            self._new_drafts = watching.drafted_after(db, self._bookmark.last_draft)
        if stored is None:
            self._begin_afresh()

    def through(self, source: Source) -> MailReport:
        self._source = source
        folders = sorted(source.folders(), key=lambda folder: folder.role.value)
        self._prepare(folders)
        gaps = source.gaps.copy()
        while folder := next(filter(self._bookmark.is_behind, folders), None):
            try:
                self._read(folder)
            except ClosedFolderError as error:
                gaps.append(str(error))
                folders.remove(folder)
            if self._is_at_a_limit:
                gaps.append("There was more mail than one sync reads. The next goes on from here.")
                break
        self._finish(next(iter(gaps), None))
        return self._report

    def fail(self, complaint: str) -> None:
        with self._app.ledger.write() as db:
            self._update(db, failure=complaint)

    @cached_property
    def _watched(self) -> list[tuple[Entry, datetime]]:
        with self._app.ledger.read() as db:
            return watching.watched(db, self._app.home.machine_id, self._began)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._source, self._key, self._bookmark, self._watched, self._began)

    def _begin_afresh(self) -> None:
        row: dict[str, object] = {"machine_id": self._app.home.machine_id, "key": self._key}
        row |= {"connected_at": self._began, "read_at": None, "is_midway": False, "bookmark": {}}
        with self._app.ledger.write() as db:
            upsert(db, mailboxes, row)

    def _prepare(self, folders: list[MailFolder]) -> None:
        self._bookmark.open_at(folders)
        if isinstance(account := location(self._url), Account) and "@" in account.user:
            self._bookmark.learn(account.user.lower())
        last_draft, earliest = self._new_drafts
        if last_draft and earliest:
            self._bookmark.last_draft = last_draft
            self._bookmark.go_back(earliest - LONGEST_LEAD)

    @property
    def _is_at_a_limit(self) -> bool:
        read = self._report.messages
        return read > 0 and (read >= MAX_MESSAGES or self._reader.bytes_fetched >= MAX_BYTES)

    def _read(self, folder: MailFolder) -> None:
        position, report = self._bookmark.position(folder), self._report
        numbers = self._unread(folder)
        total = report.messages + len(numbers)
        for start in range(0, len(numbers), _PART):
            if self._is_at_a_limit:
                return
            part = numbers[start : start + _PART]
            found = self._reader.read(folder, part)
            while len(some := list(islice(found, _KEPT_AT_ONCE))) == _KEPT_AT_ONCE:
                self._keep(some)
            position.start = part[-1] + 1
            self._keep(some)
            report.messages += len(part)
            report.unreadable = len(self._reader.unreadable)
            self._progress(report.messages, total)
        position.start = folder.end

    def _unread(self, folder: MailFolder) -> Sequence[int]:
        position = self._bookmark.position(folder)
        times = (drafted - LONGEST_LEAD for _, drafted in self._watched)
        since = min(times, default=None)
        if since and position.again_since and position.start > 1:
            passed = self._source.numbers(folder, 1, max(position.again_since, since))
            position.start = min([position.start, *passed[:1]])
        position.again_since = None
        if since is None or position.start >= folder.end:
            return ()
        return self._source.numbers(folder, position.start, since)

    def _keep(self, found: list[Evidence]) -> None:
        with self._app.ledger.write() as db:
            new = recording.record(db, found, self._app.now())
            if leads := [one.at for one in new if one.kind in _LEADS]:
                self._bookmark.go_back(min(leads))
            self._update(db, bookmark=self._bookmark.model_dump(mode="json"), is_midway=True)
        self._report.found.update(one.kind for one in new)

    def _finish(self, shortfall: str | None) -> None:
        self._report.shortfall = shortfall
        read_at = min(self._began, self._source.updated_at or self._began)
        # What has been read stays read, even if this process's clock or copy is behind.
        latest = sa.case(
            (mailboxes.c.read_at > read_at, mailboxes.c.read_at), else_=sa.literal(read_at, UtcTime)
        )
        whole = {} if shortfall else {"read_at": latest, "is_midway": False}
        with self._app.ledger.write() as db:
            bookmark = self._bookmark.model_dump(mode="json")
            self._update(db, bookmark=bookmark, failure=shortfall, **whole)

    def _update(self, db: sa.Connection, **values: object) -> None:
        db.execute(mailboxes.update().where(self._this).values(values))
