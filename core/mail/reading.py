"""From some messages of a folder to evidence. Only those that may concern an entry are fetched."""

import email
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from email.message import Message
from functools import cached_property

from core.entries.evidence import Evidence, EvidenceKind, Mail, Witness
from core.entries.model import Entry
from core.mail.bookmark import Bookmark, key_of
from core.mail.following import USERS_OWN, Sequel, Trails
from core.mail.headers import Headers
from core.mail.matching import LONGEST_WAIT, Drafted, Matcher, Outgoing
from core.mail.recording import made_safe
from core.mail.source import FolderRole, MailFolder, Source
from core.mail.text import own_text

log = logging.getLogger(__name__)


class Reader:
    """It remembers what it has found, since a later message may answer an earlier one."""

    def __init__(
        self,
        source: Source,
        mailbox: str,
        bookmark: Bookmark,
        watched: Sequence[tuple[Entry, datetime]],
        now: datetime,
    ) -> None:
        """`watched` has each entry with the time of its first draft."""
        self._source, self._mailbox, self._bookmark = source, mailbox, bookmark
        self._watched, self._now = watched, now
        self._mail: dict[int, Mail] = defaultdict(Mail)
        self._trails = Trails({entry.id: entry.thread for entry, _ in watched}, bookmark.is_own)
        self._sent: dict[str, Evidence] = {}
        self.unreadable: set[tuple[str, int]] = set()
        self.bytes_fetched = 0
        for entry, _ in watched:
            for known in entry.mail.according_to(Witness.MAILBOX).evidence:
                self._remember(known)

    def read(self, folder: MailFolder, numbers: Sequence[int]) -> Iterator[Evidence]:
        """The user's own messages come first, so that their answers are recognised."""
        messages = list(self._source.headers(folder, numbers))
        self.unreadable.update((folder.name, one.number) for one in messages if "from" not in one)
        messages = [one for one in messages if "from" in one]
        if folder.role is FolderRole.SENT:
            self._learn_aliases(messages)
        if folder.role is not FolderRole.DISCARDED:
            # In a lone mbox, only a draft can show which address is the user's.
            own = [one for one in messages if self._is_own(one)] if self._bookmark.own else messages
            yield from self._sent_drafts(folder, own)
            yield from self._follow_ups(folder, [one for one in own if self._is_own(one)])
        yield from self._answers(folder, [one for one in messages if not self._is_own(one)])

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(
            (Drafted(*one) for one in self._watched), self._mail, self._trails.threads_to
        )

    def _is_own(self, headers: Headers) -> bool:
        """An invitation that the user passed on lies in Sent under its organiser's address."""
        sender = headers.sender
        return self._bookmark.is_own(sender) and not self._trails.has_been_written_to(sender)

    def _is_to_self(self, headers: Headers) -> bool:
        return all(map(self._bookmark.is_own, headers.recipients))

    def _learn_aliases(self, sent: list[Headers]) -> None:
        """Some people also file there what they received."""
        for headers in sent:
            if not (self._is_own(headers) or any(map(self._bookmark.is_own, headers.recipients))):
                self._bookmark.learn(headers.sender)

    def _sent_drafts(self, folder: MailFolder, own: list[Headers]) -> Iterator[Evidence]:
        wanted = {}
        for headers in own:
            key = key_of(headers.identity)
            if key in self._sent and self._sent[key].mailbox != self._mailbox:
                self._sent[key] = replace(self._sent[key], mailbox=self._mailbox)
                yield self._sent[key]
            if key in self._sent or not headers.date or self._is_to_self(headers):
                continue
            with self._surviving(folder, headers.number):
                if self._matcher.may_match(message := Outgoing(headers, headers.date)):
                    wanted[key] = message
        by_number = {message.headers.number: message for message in wanted.values()}
        for number, raw in self._fetch(folder, by_number):
            with self._surviving(folder, number):
                by_number[number].own_text = own_text(email.message_from_bytes(raw))
        for _, draft, sent in self._matcher.match(wanted.values()) if wanted else ():
            self._bookmark.learn(sent.headers.sender)
            yield self._keep(
                draft.entry.id, EvidenceKind.SENT, sent.headers, sent.at, sent.own_text
            )

    def _follow_ups(self, folder: MailFolder, own: list[Headers]) -> Iterator[Evidence]:
        wanted = {h.number: h for h in own if self._trails.followed_up(h) and self._is_new(h)}
        return self._sequels(folder, wanted, self._trails.follow_up)

    def _answers(self, folder: MailFolder, others: list[Headers]) -> Iterator[Evidence]:
        wanted = {h.number: h for h in others if self._trails.may_answer(h) and self._is_new(h)}
        return self._sequels(folder, wanted, self._trails.answer)

    def _sequels(
        self,
        folder: MailFolder,
        wanted: Mapping[int, Headers],
        place: Callable[[Headers, Message], Sequel | None],
    ) -> Iterator[Evidence]:
        for number, raw in self._fetch(folder, wanted):
            headers, sequel = wanted[number], None
            with self._surviving(folder, number):
                sequel = place(headers, email.message_from_bytes(raw))
            if sequel and self._is_new(headers):
                entry_id, at = sequel.parent.entry_id, self._time_of(sequel, headers)
                yield self._keep(entry_id, sequel.kind, headers, at, sequel.text, sequel.is_guess)

    def _time_of(self, sequel: Sequel, headers: Headers) -> datetime:
        """A stranger's clock may be wrong. The user's dates count as they do for a sent draft."""
        since = sequel.parent.at
        until = max(self._now, since + LONGEST_WAIT) if sequel.kind in USERS_OWN else self._now
        return max(min(headers.date or self._now, until), since)

    def _is_new(self, headers: Headers) -> bool:
        key = key_of(headers.identity)
        return key not in self._sent and not self._trails.holds(key, headers)

    def _fetch(self, folder: MailFolder, numbers: Iterable[int]) -> Iterator[tuple[int, bytes]]:
        for number, raw in self._source.messages(folder, list(numbers)):
            self.bytes_fetched += len(raw)
            if raw:
                yield number, raw
            else:
                self.unreadable.add((folder.name, number))

    @contextmanager
    def _surviving(self, folder: MailFolder, number: int) -> Iterator[None]:
        """A stranger's message can trip the parsers in any way, and must not stop the sync."""
        try:
            yield
        except Exception as error:  # noqa: BLE001
            log.info("Skipped a message that cannot be parsed (%s).", type(error).__name__)
            self.unreadable.add((folder.name, number))

    def _keep(
        self,
        entry_id: int,
        kind: EvidenceKind,
        headers: Headers,
        at: datetime,
        text: str,
        is_guess: bool = False,
    ) -> Evidence:
        found = Evidence(
            entry_id=entry_id,
            key=key_of(headers.identity),
            kind=kind,
            witness=Witness.MAILBOX,
            at=at,
            text=text,
            person=headers.people("to" if kind in USERS_OWN else "from"),
            subject=headers.subject,
            message_ids=headers.ids,
            is_guess=is_guess,
            mailbox=self._mailbox,
        )
        return self._remember(made_safe(found))

    def _remember(self, found: Evidence) -> Evidence:
        self._mail[found.entry_id] = Mail.of([*self._mail[found.entry_id].evidence, found])
        self._trails.add(found)
        if found.kind is EvidenceKind.SENT:
            self._sent[found.key] = found
        return found
